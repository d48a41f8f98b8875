#include "formats/ply/vertices.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "formats/mesh_builder.h"
#include "geometry/large_vector.h"

namespace halation::ply {
namespace {

template <class Vector>
void fill(Vector* vectors, int axis, const Column& column) {
    using Scalar = typename Vector::value_type;
    column.for_each([=](size_t i, double value) { vectors[i][axis] = Scalar(value); });
}

void read_positions(const Source& source, Table& vertices, Mesh& mesh) {
    std::vector<Column> axes;
    for (const std::string_view name : {"x", "y", "z"}) {
        std::optional<Column> column = vertices.take_scalar({name});
        if (!column)
            throw FileError(source.file(), "header", fmt::format("vertices have no property \"{}\"", name));
        axes.push_back(std::move(*column));
    }
    const auto is_stored_as_float = [](const Column& c) {
        return c.in_file != nullptr && c.property.type == Type::float32;
    };
    if (std::ranges::all_of(axes, is_stored_as_float)) {
        mesh.positions = large_vector<Vec3f>(vertices.rows);
        for (int axis = 0; axis < 3; ++axis) fill(mesh.positions.data(), axis, axes[axis]);
        return;
    }
    Buffer<Vec3d> positions(vertices.rows);
    for (int axis = 0; axis < 3; ++axis) fill(positions.data(), axis, axes[axis]);
    set_positions(mesh, positions);
}

void read_normals(Table& vertices, Mesh& mesh) {
    const std::array axes{vertices.take_scalar({"nx", "normal_x"}), vertices.take_scalar({"ny", "normal_y"}),
                          vertices.take_scalar({"nz", "normal_z"})};
    for (int axis = 0; const std::optional<Column>& column : axes) {
        if (column && mesh.normals.empty()) mesh.normals = large_vector<Vec3f>(vertices.rows);
        if (column) fill(mesh.normals.data(), axis, *column);
        ++axis;
    }
}

void read_uvs(Table& vertices, Mesh& mesh) {
    const std::optional<Column> u = vertices.take_scalar({"s", "texture_u", "u", "texture_s"});
    const std::optional<Column> v = vertices.take_scalar({"t", "texture_v", "v", "texture_t"});
    if (u && v) {
        std::vector<Vec2f>& uvs = mesh.uv_sets.emplace_back(vertices.rows);
        fill(uvs.data(), 0, *u);
        v->for_each([&](size_t i, double value) { uvs[i] = from_bottom_left(uvs[i].x, value); });
    } else if (u || v) {
        vertices.columns.push_back(u ? *u : *v);  // Alone, "t" is more likely a time.
    }
}

}  // namespace

std::vector<Vec4f> read_colors(Table& table) {
    const std::array channels{
        table.take_scalar({"red", "diffuse_red", "r"}), table.take_scalar({"green", "diffuse_green", "g"}),
        table.take_scalar({"blue", "diffuse_blue", "b"}), table.take_scalar({"alpha", "diffuse_alpha"})};
    if (!channels[0] || !channels[1] || !channels[2]) {
        for (const std::optional<Column>& column : channels) {
            if (column) table.columns.push_back(*column);
        }
        return {};
    }
    std::vector<Vec4f> colors = large_vector<Vec4f>(table.rows);
    for (int channel = 0; const std::optional<Column>& column : channels) {
        if (column) fill(colors.data(), channel, *column);
        ++channel;
    }
    // Wide types often hold 8-bit values, so the values tell white better than the type does.
    Vec4f largest{0};
    for (const Vec4f& color : colors) largest = max(largest, color);
    const auto white_of = [](const std::optional<Column>& column, float brightest) {
        if (brightest > 256) return 65535.0f;
        return column && column->property.type < Type::float32 ? 255.0f : 1.0f;
    };
    const Vec4f white(Vec3f(white_of(channels[0], std::max({largest.r, largest.g, largest.b}))),
                      white_of(channels[3], largest.a));
    const bool is_signed_byte = channels[0]->property.type == Type::int8;
    for (Vec4f& color : colors) color = (is_signed_byte ? mod(color, 256.0f) : color) / white;
    return colors;
}

// Kerbl et al. 2023, "3D Gaussian Splatting for Real-Time Radiance Field Rendering": the colour is a half
// plus a sum of spherical harmonics, of which the first is constant, and the opacity is a logit.
Mesh read_splats(Source& source, Table splats) {
    source.warn("Gaussian splats are drawn as plain points, without the faint ones");
    check_counts(source, splats.rows, 0);
    Mesh mesh;
    read_positions(source, splats, mesh);
    const double constant_harmonic = 0.5 * std::numbers::inv_sqrtpi;
    std::vector<Vec4f> colors = large_vector<Vec4f>(splats.rows);
    for (int channel = 0; const std::string_view name : {"f_dc_0", "f_dc_1", "f_dc_2"}) {
        if (const std::optional<Column> column = splats.take_scalar({name})) {
            column->for_each([&](size_t i, double weight) {
                colors[i][channel] = float(std::min(0.5 + constant_harmonic * weight, 1.0));
            });
        }
        ++channel;
    }
    set_colors(mesh, std::move(colors));

    std::vector<float> logits(splats.rows);
    if (const std::optional<Column> column = splats.take_scalar({"opacity"}))
        column->for_each([&](size_t i, double logit) { logits[i] = float(logit); });
    constexpr float faintest = -2;  // An opacity of 12%.
    make_point_cloud(mesh);
    if (std::ranges::max(logits) >= faintest)
        std::erase_if(mesh.points, [&](uint32_t point) { return logits[point] < faintest; });
    return mesh;
}

Mesh read_vertices(const Source& source, Table vertices) {
    check_counts(source, vertices.rows, 0);
    Mesh mesh;
    read_positions(source, vertices, mesh);
    read_normals(vertices, mesh);
    read_uvs(vertices, mesh);
    set_colors(mesh, read_colors(vertices));
    for (const Column& column : vertices.columns) {
        if (column.property.length_type) continue;
        std::vector<float> values = large_vector<float>(vertices.rows);
        column.for_each([&](size_t i, double value) { values[i] = float(value); });
        mesh.attributes.push_back({std::string(column.property.name), 1, std::move(values)});
    }
    return mesh;
}

}  // namespace halation::ply
