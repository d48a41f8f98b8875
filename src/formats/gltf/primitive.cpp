#include "formats/gltf/primitive.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "formats/gltf/influences.h"
#include "formats/gltf/used_vertices.h"
#include "scene/scan.h"
#include "scene/validate.h"

namespace halation::gltf {
namespace {

// A primitive has faces of only one kind.
std::span<uint32_t> corners_of(Mesh& mesh) {
    if (!mesh.points.empty()) return mesh.points;
    return mesh.lines.empty() ? components_of(mesh.triangles) : components_of(mesh.lines);
}

void read_corners(const Primitive& primitive, std::span<uint32_t> corners) {
    if (!primitive.indices) {
        std::iota(corners.begin(), corners.end(), 0);
        return;
    }
    read_indices(*primitive.indices, corners);
    if (const auto at = find_out_of_range(corners, primitive.positions.count)) {
        primitive.json["indices"].fail(fmt::format("index {} is {}, but POSITION has {} vertices", *at,
                                                   corners[*at], primitive.positions.count));
    }
}

// The glTF 2.0 specification, section 3.7.2.1.
void read_faces(const Primitive& primitive, Mesh& mesh) {
    const Mode mode = primitive.mode;
    switch (primitive.corners_per_face()) {
        case 1: mesh.points = large_vector<uint32_t>(primitive.face_count()); break;
        case 2: mesh.lines = large_vector<Line>(primitive.face_count()); break;
        default: mesh.triangles = large_vector<Triangle>(primitive.face_count());
    }
    if (mode == Mode::points || mode == Mode::lines || mode == Mode::triangles) {
        read_corners(primitive, corners_of(mesh));
        return;
    }
    std::vector<uint32_t> v(primitive.index_count());
    read_corners(primitive, v);
    for (size_t i = 0; i < mesh.lines.size(); ++i) mesh.lines[i] = {v[i], v[(i + 1) % v.size()]};
    for (size_t i = 0; i < mesh.triangles.size(); ++i) {
        mesh.triangles[i] = mode == Mode::triangle_fan ? Triangle{v[i + 1], v[i + 2], v[0]}
                                                       : Triangle{v[i], v[i + 1 + i % 2], v[i + 2 - i % 2]};
    }
}

size_t drop_non_finite_faces(Mesh& mesh) {
    const auto is_bad = [&](uint32_t vertex) { return !is_finite(mesh.positions[vertex]); };
    const auto has_bad = [&](const auto& face) { return std::ranges::any_of(face, is_bad); };
    return std::erase_if(mesh.points, is_bad) + std::erase_if(mesh.lines, has_bad) +
           std::erase_if(mesh.triangles, has_bad);
}

// Returns which of the primitive's vertices the mesh keeps.
Selection read_positions(const Primitive& primitive, BuiltMesh& built) {
    Mesh& mesh = built.mesh;
    Selection vertices = renumber_used_vertices(corners_of(mesh), primitive.positions.count);
    mesh.positions = read_vectors<Vec3f>(primitive.positions, vertices);
    if (!find_non_finite(components_of(mesh.positions))) return vertices;

    built.dropped = drop_non_finite_faces(mesh);
    for (uint32_t& corner : corners_of(mesh)) corner = uint32_t(vertices[corner]);
    vertices = renumber_used_vertices(corners_of(mesh), primitive.positions.count);
    mesh.positions = read_vectors<Vec3f>(primitive.positions, vertices);
    return vertices;
}

template <class Vector>
void read_finite(const std::optional<Accessor>& accessor, const Selection& vertices,
                 std::vector<Vector>& vectors, bool& zeroed) {
    if (!accessor) return;
    vectors = read_vectors<Vector>(*accessor, vertices);
    if (!find_non_finite(components_of(vectors))) return;
    std::ranges::replace_if(vectors, [](const Vector& vector) { return !is_finite(vector); }, Vector(0));
    zeroed = true;
}

// Into a Mesh or a MorphTarget.
void read_arrays(const VertexArrays& arrays, const Selection& vertices, auto& shape, bool& zeroed) {
    read_finite(arrays.normals, vertices, shape.normals, zeroed);
    read_finite(arrays.tangents, vertices, shape.tangents, zeroed);
    read_finite(arrays.colors, vertices, shape.colors, zeroed);
    shape.uv_sets.resize(arrays.uv_sets.size());
    for (size_t i = 0; i < arrays.uv_sets.size(); ++i)
        read_finite(arrays.uv_sets[i], vertices, shape.uv_sets[i], zeroed);
}

size_t floats_per_vertex(const VertexArrays& arrays) {
    size_t floats = (arrays.normals ? 3 : 0) + (arrays.tangents ? 4 : 0) + (arrays.colors ? 4 : 0);
    for (const auto& uvs : arrays.uv_sets) floats += uvs ? 2 : 0;
    return floats;
}

void read_morph_targets(const Primitive& primitive, const Selection& vertices, BuiltMesh& built) {
    for (const Target& target : primitive.targets) {
        MorphTarget& shape = built.mesh.morph_targets.emplace_back();
        shape.name = target.name;
        read_finite(target.positions, vertices, shape.positions, built.zeroed);
        read_arrays(target, vertices, shape, built.zeroed);
    }
}

// Returns whether any was well out of the range that the specification allows.
bool clamp_colors(std::span<Vec4f> colors) {
    bool changed = false;
    for (Vec4f& color : colors) {
        const Vec4f clamped = clamp(color, 0.f, 1.f);
        changed |= any(greaterThan(abs(color - clamped), Vec4f(0.01f)));
        color = clamped;
    }
    return changed;
}

void read_other_attributes(const Primitive& primitive, const Selection& vertices, BuiltMesh& built) {
    Mesh& mesh = built.mesh;
    read_arrays(primitive, vertices, mesh, built.zeroed);
    if (primitive.colors && primitive.colors->components == 3) {
        for (Vec4f& color : mesh.colors) color.a = 1;
    }
    built.clamped = clamp_colors(mesh.colors);
    for (const auto& [name, accessor] : primitive.custom) {
        mesh.attributes.push_back({std::string(name), accessor.components,
                                   std::vector<float>(vertices.count * accessor.components)});
        read_floats(accessor, vertices, mesh.attributes.back().values);
    }
}

}  // namespace

size_t Primitive::corners_per_face() const {
    if (mode == Mode::points) return 1;
    return mode < Mode::triangles ? 2 : 3;
}

size_t Primitive::face_count() const {
    if (index_count() < corners_per_face()) return 0;
    if (mode == Mode::lines || mode == Mode::triangles) return index_count() / corners_per_face();
    return mode == Mode::line_loop ? index_count() : index_count() - (corners_per_face() - 1);
}

std::string_view Primitive::name_of_faces() const {
    return std::array{"points", "lines", "triangles"}[corners_per_face() - 1];
}

uint64_t Primitive::size_in_bytes() const {
    size_t floats = 3 + floats_per_vertex(*this) + 8 * influence_sets.size();
    for (const Target& target : targets) floats += (target.positions ? 3 : 0) + floats_per_vertex(target);
    for (const auto& [name, accessor] : custom) floats += accessor.components;
    const size_t corners = std::max(index_count(), corners_per_face() * face_count());
    return corners * sizeof(uint32_t) + std::min(index_count(), positions.count) * floats * sizeof(float);
}

BuiltMesh build_mesh(const Primitive& primitive) {
    BuiltMesh built;
    built.mesh.material = primitive.material;
    built.mesh.flat = !primitive.normals;
    read_faces(primitive, built.mesh);
    const Selection vertices = read_positions(primitive, built);
    read_other_attributes(primitive, vertices, built);
    read_morph_targets(primitive, vertices, built);
    read_influences(primitive, vertices, built);
    return built;
}

}  // namespace halation::gltf
