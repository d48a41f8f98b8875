// Point clouds as columns of text. No standard says what follows x, y and z, so the header decides, or else
// the file's extension, or else the values themselves.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/files.h"
#include "formats/mesh_builder.h"
#include "formats/xyz/table.h"

namespace halation::xyz {
namespace {

using Triple = std::array<size_t, 3>;  // Of columns.
using Sample = std::vector<std::pair<size_t, Row>>;

struct Roles {
    Triple position{0, 1, 2};
    std::optional<Triple> normal;
    std::optional<Triple> color;

    [[nodiscard]] bool uses(size_t column) const {
        const auto has = [&](const std::optional<Triple>& t) {
            return t && std::ranges::count(*t, column) > 0;
        };
        return has(position) || has(normal) || has(color);
    }
};

Vec3d pick(Row row, const Triple& columns) { return {row[columns[0]], row[columns[1]], row[columns[2]]}; }

Triple three_from(size_t first) { return {first, first + 1, first + 2}; }

// The columns of the first of `spellings` that the header has. A unit may follow a name, as in "x [m]".
std::optional<Triple> find_named(const Table& table,
                                 std::initializer_list<std::array<std::string_view, 3>> spellings) {
    const auto column_of = [&](std::string_view wanted) {
        const auto bare = [](std::string_view name) { return name.substr(0, name.find_first_of(" [(")); };
        return size_t(std::ranges::find(table.names, wanted, bare) - table.names.begin());
    };
    for (const auto& [a, b, c] : spellings) {
        const Triple found{column_of(a), column_of(b), column_of(c)};
        if (std::ranges::max(found) < table.names.size()) return found;
    }
    return std::nullopt;
}

std::optional<Roles> roles_by_name(const Table& table) {
    const auto position = find_named(
        table, {{"x", "y", "z"}, {"easting", "northing", "elevation"}, {"easting", "northing", "height"}});
    if (!position) return std::nullopt;
    return Roles{*position,
                 find_named(table, {{"nx", "ny", "nz"},
                                    {"normal_x", "normal_y", "normal_z"},
                                    {"normalx", "normaly", "normalz"}}),
                 find_named(table, {{"r", "g", "b"}, {"red", "green", "blue"}, {"rf", "gf", "bf"}})};
}

bool counts_rows(const Sample& sample) {
    const double first = sample.front().second[0];
    return sample.size() >= 4 && first == std::floor(first) &&
           std::ranges::all_of(sample,
                               [&](const auto& row) { return row.second[0] == first + double(row.first); });
}

// Zero and NaN stand for a normal that could not be estimated.
bool holds_normals(const Sample& sample, const Triple& columns) {
    size_t known = 0;
    for (const auto& [index, row] : sample) {
        const double size = length(pick(row, columns));
        if (!(size > 0)) continue;
        if (std::abs(size - 1) > 0.02) return false;
        ++known;
    }
    return known > 0;
}

// Either whole numbers up to 255 or fractions up to 1, and not all black.
bool holds_colors(const Sample& sample, const Triple& columns) {
    double highest = 0;
    bool whole = true;
    for (const auto& [index, row] : sample) {
        for (const size_t column : columns) {
            if (!(row[column] >= 0)) return false;
            highest = std::max(highest, row[column]);
            whole = whole && row[column] == std::floor(row[column]);
        }
    }
    return highest > 0 && highest <= (whole ? 255 : 1);
}

// A real scene's red, green and blue are nearer to each other than to an intensity or an alpha beside them.
double channel_spread(const Sample& sample, const Triple& columns) {
    double sum = 0;
    for (const auto& [index, row] : sample) {
        const Vec3d c = pick(row, columns);
        sum += std::abs(c.r - c.g) + std::abs(c.g - c.b);
    }
    return sum;
}

// Each three adjacent columns that have no role yet, and that `fits` accepts.
std::vector<Triple> candidates(const Table& table, const Sample& sample, const Roles& roles,
                               bool (*fits)(const Sample&, const Triple&)) {
    std::vector<Triple> found;
    for (size_t first = roles.position[2] + 1; first + 3 <= table.columns; ++first) {
        const Triple columns = three_from(first);
        if (std::ranges::none_of(columns, [&](size_t c) { return roles.uses(c); }) && fits(sample, columns))
            found.push_back(columns);
    }
    return found;
}

Roles roles_by_value(Source& source, const Table& table) {
    const Sample sample = table.sample();
    const std::string extension = extension_of(source.file());
    Roles roles;
    if (table.columns == 6 && extension == ".xyzn") return {.normal = three_from(3)};
    if (table.columns == 6 && extension == ".xyzrgb") return {.color = three_from(3)};
    if (table.columns == 7 && extension == ".pts" && holds_colors(sample, three_from(4)))
        return {.color = three_from(4)};  // Leica's order, with the intensity first.
    if (table.columns > 3 && counts_rows(sample)) {
        roles.position = three_from(1);
        source.warn("the first column counts the points, so x, y and z are taken from the next three");
    }
    if (const auto normals = candidates(table, sample, roles, holds_normals); !normals.empty())
        roles.normal = normals.back();
    const std::vector<Triple> colors = candidates(table, sample, roles, holds_colors);
    if (!colors.empty())
        roles.color =
            std::ranges::min(colors, {}, [&](const Triple& c) { return channel_spread(sample, c); });
    if (colors.size() > 1) {
        source.warn(fmt::format(
            "columns {} to {} are taken as the colour; a header such as \"x y z i r g b\" would settle it",
            roles.color->front() + 1, roles.color->back() + 1));
    }
    return roles;
}

void read_colors(const Table& table, const Triple& columns, Mesh& mesh) {
    std::vector<Vec4f> colors = table.map<Vec4f>([&](Row row) { return Vec4f(pick(row, columns), 1); });
    // Clouds that come from LAS files have 16 bits a channel.
    if (std::ranges::any_of(colors, [](const Vec4f& c) { return std::max({c.r, c.g, c.b}) > 256; })) {
        for (Vec4f& color : colors) color = Vec4f(Vec3f(color) / 65535.0f, 1);
    }
    set_colors(mesh, std::move(colors));
}

void keep_other_columns(const Table& table, const Roles& roles, bool named, Mesh& mesh) {
    for (size_t column = 0; column < table.columns; ++column) {
        if (roles.uses(column)) continue;
        mesh.attributes.push_back({named ? table.names[column] : fmt::format("column_{}", column + 1), 1,
                                   table.map<float>([&](Row row) { return float(row[column]); })});
    }
    if (!named && mesh.attributes.size() == 1 && roles.uses(0)) mesh.attributes[0].name = "intensity";
}

Mesh read_points(Source& source) {
    const Table table = read_table(source);
    const std::optional<Roles> named = roles_by_name(table);
    const Roles roles = named ? *named : roles_by_value(source, table);
    Mesh mesh;
    set_positions(mesh, table.map<Vec3d>([&](Row row) { return pick(row, roles.position); }));
    if (roles.normal)
        mesh.normals = table.map<Vec3f>([&](Row row) { return Vec3f(pick(row, *roles.normal)); });
    if (roles.color) read_colors(table, *roles.color, mesh);
    keep_other_columns(table, roles, named.has_value(), mesh);
    make_point_cloud(mesh);
    return mesh;
}

}  // namespace
}  // namespace halation::xyz

void halation::read_xyz(Source& source) {
    Mesh mesh = xyz::read_points(source);
    source.scene.up = Axis::z;
    source.scene.materials.push_back(default_material(mesh));
    add_object(source, "");
    add_mesh(source, std::move(mesh));
}
