// Makes meshes of a PLY file's faces, triangle strips, edges or bare vertices.
#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats/mesh_builder.h"
#include "formats/ply/vertices.h"
#include "formats/text.h"
#include "geometry/character.h"
#include "geometry/vertices.h"
#include "geometry/weld.h"

namespace halation::ply {
namespace {

Table take_table(std::vector<Table>& tables, std::string_view name) {
    const auto found = std::ranges::find_if(
        tables, [&](const Table& table) { return equal_ignoring_case(table.name, name); });
    return found == tables.end() ? Table{} : std::exchange(*found, {});
}

size_t row_holding(const Column& lists, size_t item) {
    size_t row = 0;
    while (item >= lists.length(row)) item -= lists.length(row++);
    return row;
}

constexpr uint32_t restart = UINT32_MAX;

// `row_name` is "face", "edge" or "strip". In strips, -1 begins a new one.
void read_indices(const Source& source, const Column& lists, std::string_view row_name, size_t vertex_count,
                  std::span<uint32_t> indices) {
    const bool are_strips = row_name == "strip";
    const auto refuse = [&](size_t i, double index) {
        throw FileError(
            source.file(), fmt::format("{} {}", row_name, row_holding(lists, i)),
            fmt::format("uses vertex {}, but the file has {} vertices, counted from 0", index, vertex_count));
    };
    lists.for_each([&, limit = double(vertex_count)](size_t i, double index) {
        const bool valid = index >= 0 && index < limit && double(uint32_t(index)) == index;
        const bool restarts = are_strips && index == -1;
        if (!valid && !restarts) refuse(i, index);
        indices[i] = valid ? uint32_t(index) : restart;
    });
}

// Empty if they are all triangles.
std::vector<uint32_t> face_sizes(const Column& lists, size_t rows) {
    if (!lists.lengths.empty() || lists.width == 3) return lists.lengths;
    std::vector<uint32_t> sizes(rows, uint32_t(lists.width));
    return sizes;
}

Column take_index_lists(const Source& source, Table& table) {
    std::optional<Column> lists =
        table.take_list({"vertex_indices", "vertex_index", "vertex_ids", "indices"});
    if (!lists)
        throw FileError(source.file(), "header",
                        fmt::format("{} has no list \"vertex_indices\"", in_quotes(table.name)));
    check_counts(source, 1, std::max(lists->size, 2 * table.rows) - 2 * table.rows);
    return std::move(*lists);
}

Mesh read_strips(const Source& source, Table& strips, Mesh mesh) {
    const Column lists = take_index_lists(source, strips);
    std::vector<uint32_t> indices(lists.size);
    read_indices(source, lists, "strip", mesh.positions.size(), indices);
    size_t end = 0;
    for (size_t row = 0; row < strips.rows; ++row) {
        size_t start = end;
        end += lists.length(row);
        for (size_t i = start; i < end; ++i) {
            if (indices[i] == restart) start = i + 1;
            if (i < start + 2) continue;
            Triangle triangle{indices[i - 2], indices[i - 1], indices[i]};
            if ((i - start) % 2 == 1) std::swap(triangle[0], triangle[1]);
            // Repeated indices only join one strip to the next.
            if (triangle[0] != triangle[1] && triangle[1] != triangle[2] && triangle[2] != triangle[0])
                mesh.triangles.push_back(triangle);
        }
    }
    return mesh;
}

Mesh read_edges(const Source& source, Table& edges, const Mesh& vertices) {
    std::vector<uint32_t> ends(2 * edges.rows);
    std::vector<uint32_t> indices(edges.rows);
    for (size_t end = 0; const std::string_view name : {"vertex1", "vertex2"}) {
        read_indices(source, *edges.take_scalar({name}), "edge", vertices.positions.size(), indices);
        for (size_t edge = 0; edge < edges.rows; ++edge) ends[2 * edge + end] = indices[edge];
        ++end;
    }
    Mesh mesh;
    mesh.lines.resize(edges.rows);
    const std::vector<Vec4f> edge_colors = read_colors(edges);
    if (edge_colors.empty()) {
        std::ranges::copy(ends, ends_of(mesh.lines).begin());
        std::vector<uint32_t> used;
        for (const WeldKey& key : split_vertices(ends_of(mesh.lines), {}, {})) used.push_back(key[0]);
        return with_vertices(std::move(mesh), vertices, used);
    }
    std::vector<Vec4f> colors;
    for (uint32_t edge = 0; edge < edges.rows; ++edge) {
        mesh.lines[edge] = {2 * edge, 2 * edge + 1};
        colors.insert(colors.end(), 2, edge_colors[edge]);
    }
    mesh = with_vertices(std::move(mesh), vertices, ends);
    set_colors(mesh, std::move(colors));
    return mesh;
}

// Faces, with what the file gives each of them rather than each vertex.
struct Faces {
    std::vector<uint32_t> starts;   // Face f has the corners from starts[f] up to starts[f + 1].
    std::vector<uint32_t> corners;  // Their vertices.
    std::vector<Vec2f> uvs;         // For each corner, or none.
    std::vector<Vec4f> colors;      // For each face, or none.
};

std::vector<Vec2f> read_corner_uvs(const Column& lists, std::span<const uint32_t> starts) {
    std::vector<float> values(lists.size);
    lists.for_each([&](size_t i, double value) { values[i] = float(value); });
    std::vector<Vec2f> uvs(starts.back(), Vec2f(0));
    size_t first = 0;
    for (size_t face = 0; face + 1 < starts.size(); ++face) {
        const size_t length = lists.length(face);
        for (size_t k = 0; k < std::min<size_t>(length / 2, starts[face + 1] - starts[face]); ++k) {
            uvs[starts[face] + k] = from_bottom_left(values[first + 2 * k], values[first + 2 * k + 1]);
        }
        first += length;
    }
    return uvs;
}

// Splits a vertex wherever the faces around it differ in UV or colour.
Mesh mesh_of_faces(const Mesh& vertices, const Faces& faces, std::span<const uint32_t> chosen) {
    std::vector<uint32_t> sizes;
    std::vector<WeldKey> keys;
    std::vector<Vec2f> uvs;
    std::vector<Vec4f> colors;
    for (const uint32_t face : chosen) {
        sizes.push_back(faces.starts[face + 1] - faces.starts[face]);
        for (uint32_t corner = faces.starts[face]; corner < faces.starts[face + 1]; ++corner) {
            WeldKey key = faces.colors.empty() ? weld_key({0, faces.uvs[corner]}) : WeldKey{0, corner, 0};
            key[0] = faces.corners[corner];
            keys.push_back(key);
            if (!faces.uvs.empty()) uvs.push_back(faces.uvs[corner]);
            if (!faces.colors.empty()) colors.push_back(faces.colors[face]);
        }
    }
    Mesh mesh;
    const std::span corners = allocate_faces(mesh, std::move(sizes), keys.size());
    std::vector<uint32_t> sources;
    for (const WeldKey& key : weld(corners, keys.size() / 5, [&](size_t i) { return keys[i]; }))
        sources.push_back(key[0]);
    mesh = with_vertices(std::move(mesh), vertices, sources);
    if (!uvs.empty()) mesh.uv_sets.assign(1, std::vector<Vec2f>(sources.size()));
    for (size_t i = 0; i < uvs.size(); ++i) mesh.uv_sets[0][corners[i]] = uvs[i];
    if (!colors.empty()) set_colors(mesh, std::move(colors));  // Each corner is a vertex of its own.
    return mesh;
}

void add_textured_mesh(Source& source, const Header& header, size_t texture, Mesh mesh) {
    Material material = default_material(mesh);
    if (texture < header.texture_files.size() && !mesh.uv_sets.empty()) {
        if (const auto image = source.add_image(header.texture_files[texture], source.file().parent_path())) {
            material.color = Vec3f(1);
            material.color_texture = Texture{.image = *image};
        }
    }
    prefer_texture_to_colors(material, mesh);
    mesh.material = uint32_t(source.scene.materials.size());
    source.scene.materials.push_back(std::move(material));
    add_mesh(source, std::move(mesh));
}

// The faces that use each texture, then those that use none.
std::vector<std::vector<uint32_t>> sort_by_texture(Table& table, size_t texture_count) {
    std::vector<size_t> textures(table.rows);
    if (const std::optional<Column> numbers = table.take_scalar({"texnumber"})) {
        numbers->for_each([&](size_t i, double n) {
            textures[i] = n >= 0 && n < double(texture_count) ? size_t(n) : texture_count;
        });
    }
    std::vector<std::vector<uint32_t>> groups(texture_count + 1);
    for (uint32_t face = 0; face < table.rows; ++face) groups[textures[face]].push_back(face);
    return groups;
}

bool is_uniform(std::span<const Vec4f> colors) {
    return std::ranges::adjacent_find(colors, std::not_equal_to()) == colors.end();
}

void add_faces(Source& source, const Header& header, Table table, Mesh mesh) {
    const Column lists = take_index_lists(source, table);
    const size_t vertex_count = mesh.positions.size();
    std::optional<Column> uv_lists = table.take_list({"texcoord"});
    if (uv_lists && uv_lists->size == 0) uv_lists.reset();
    Faces faces;
    // MeshLab saves both kinds of colour, and leaves the kind that was never set all one colour.
    if (is_uniform(mesh.colors)) faces.colors = read_colors(table);
    if (!mesh.colors.empty() && is_uniform(faces.colors)) faces.colors.clear();
    if (!uv_lists && faces.colors.empty()) {
        read_indices(source, lists, "face", vertex_count,
                     allocate_faces(mesh, face_sizes(lists, table.rows), lists.size));
        add_textured_mesh(source, header, 0, std::move(mesh));
        return;
    }
    faces.corners.resize(lists.size);
    read_indices(source, lists, "face", vertex_count, faces.corners);
    faces.starts.resize(table.rows + 1);
    for (size_t face = 0; face < table.rows; ++face)
        faces.starts[face + 1] = faces.starts[face] + uint32_t(lists.length(face));
    if (uv_lists) faces.uvs = read_corner_uvs(*uv_lists, faces.starts);
    const std::vector<std::vector<uint32_t>> groups = sort_by_texture(table, header.texture_files.size());
    for (size_t texture = 0; texture < groups.size(); ++texture) {
        if (!groups[texture].empty())
            add_textured_mesh(source, header, texture, mesh_of_faces(mesh, faces, groups[texture]));
    }
}

void add_meshes(Source& source, const Header& header, std::vector<Table>& tables) {
    Table vertices = take_table(tables, "vertex");
    Table faces = take_table(tables, "face");
    Table strips = take_table(tables, "tristrips");
    if (faces.rows == 0 && vertices.has_scalar("f_dc_0")) {
        add_textured_mesh(source, header, 0, read_splats(source, std::move(vertices)));
        source.scene.materials.back().unlit = true;  // Their colours hold the light of the photographs.
        return;
    }
    Mesh mesh = read_vertices(source, std::move(vertices));
    Table edges = take_table(tables, "edge");
    const bool has_edges = edges.rows > 0 && edges.has_scalar("vertex1") && edges.has_scalar("vertex2");
    Mesh lines = has_edges ? read_edges(source, edges, mesh) : Mesh();
    if (strips.rows > 0) add_textured_mesh(source, header, 0, read_strips(source, strips, mesh));
    if (faces.rows > 0) {
        add_faces(source, header, std::move(faces), std::move(mesh));
    } else if (strips.rows == 0 && !has_edges) {
        make_point_cloud(mesh);
        add_textured_mesh(source, header, 0, std::move(mesh));
    }
    if (has_edges) {
        add_textured_mesh(source, header, 0, std::move(lines));
    } else {
        tables.push_back(std::move(edges));
    }
}

// PLY has no up axis. Most scans use Y; Blender uses Z, unless it was given a model that rests on y = 0.
bool has_z_up(const Header& header, std::span<const Mesh> meshes) {
    if (header.up) return header.up == Axis::z;
    if (meshes.empty()) return false;
    if (header.from_blender) return !rests_on_xz_plane(meshes.front());
    return meshes.size() == 1 && stands_on_xy_plane(meshes.front());
}

}  // namespace
}  // namespace halation::ply

void halation::read_ply(Source& source) {
    const ply::Header header = ply::parse_header(source);
    std::vector<ply::Table> tables = header.encoding == ply::Encoding::ascii
                                         ? ply::read_ascii(source, header)
                                         : ply::read_binary(source, header);
    add_object(source, "");
    ply::add_meshes(source, header, tables);
    for (const ply::Table& table : tables) {
        // Many point clouds carry a "camera", which is the scanner's pose and nothing to draw.
        if (table.rows > 0 && table.name != "camera")
            source.warn(fmt::format("element {} is left out", in_quotes(table.name)));
    }
    if (ply::has_z_up(header, source.scene.meshes)) source.scene.up = Axis::z;
}
