// Meshes from arrays, and an object's vertices.
#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>

#include "editing.h"
#include "formats/mesh_builder.h"
#include "scene/scan.h"
#include "shared_scene.h"

namespace halation::python {
namespace {

using Numbers = nb::ndarray<nb::ro, nb::shape<-1, 3>, nb::c_contig, nb::device::cpu>;  // Floats or doubles.
using Normals = std::optional<Array<float, -1, 3>>;

// The origin, positions and normals of each of a node's meshes.
struct NodeShape {
    std::vector<Mesh> meshes;
};

// A few vertices usually show that floats will do, which saves a pass over them all in each frame.
bool may_be_far(std::span<const Vec3d> positions) {
    Box3d sample;
    for (size_t i = 0; i < positions.size(); i += positions.size() / 16 + 1) sample.add(positions[i]);
    return choose_origin({&sample, 1}) != Vec3d(0) || sample.size() == Vec3d(0);
}

// From `count` of the rows, starting at `first`.
Mesh vertices_of(const Numbers& vertices, const Normals& normals, size_t first, size_t count) {
    Mesh mesh;
    if (vertices.dtype() == nb::dtype<double>()) {
        const auto rows = span_of<Vec3d>(vertices).subspan(first, count);
        if (may_be_far(rows)) {
            set_positions(mesh, rows);
        } else {
            mesh.positions.resize(count);
            const auto components = span_of<double>(vertices).subspan(3 * first, 3 * count);
            std::ranges::copy(components, components_of(mesh.positions).begin());
        }
    } else {
        const auto rows = span_of<Vec3f>(vertices).subspan(first, count);
        mesh.positions.assign(rows.begin(), rows.end());
    }
    if (const auto at = find_non_finite(components_of(mesh.positions)))
        throw std::invalid_argument(fmt::format("vertices[{}] is not finite, or too large", first + *at / 3));
    if (normals) {
        const auto rows = span_of<Vec3f>(*normals).subspan(first, count);
        mesh.normals.assign(rows.begin(), rows.end());
    }
    return mesh;
}

size_t vertex_count(const Scene& scene, std::span<const Piece> pieces) {
    size_t count = 0;
    for (const Piece& piece : pieces) count += scene.meshes[piece.mesh].positions.size();
    return count;
}

void take_to_piece(Mesh& mesh, const Piece& piece) {
    if (piece.to_object == Mat4d(1)) return;
    if (determinant(piece.to_object) == 0)
        throw std::invalid_argument("vertices cannot be set, since a piece of the part has a scale of 0");
    const Mat4d map = inverse(piece.to_object);
    const glm::mat3 turn = normal_matrix(map), linear = Mat3d(map);
    mesh.origin = transform_point(map, mesh.origin);
    for (Vec3f& position : mesh.positions) position = linear * position;
    for (Vec3f& normal : mesh.normals) {
        if (normal != Vec3f(0)) normal = normalize(turn * normal);
    }
}

NodeShape make_shape(SharedScene& self, uint32_t node, const Numbers& vertices, const Normals& normals) {
    const std::vector<Piece> pieces = pieces_of(self.scene(), node);
    if (const size_t count = vertex_count(self.scene(), pieces); count != vertices.shape(0)) {
        throw std::invalid_argument(
            fmt::format("vertices must have {} rows, as before, not {}", count, vertices.shape(0)));
    }
    NodeShape shape;
    size_t first = 0;
    for (const Piece& piece : pieces) {
        const size_t count = self.scene().meshes[piece.mesh].positions.size();
        take_to_piece(shape.meshes.emplace_back(vertices_of(vertices, normals, first, count)), piece);
        first += count;
    }
    return shape;
}

NodeShape shape_of(SharedScene& self, uint32_t node) {
    NodeShape shape;
    for (const Piece& piece : pieces_of(self.scene(), node)) {
        const Mesh& mesh = self.scene().meshes[piece.mesh];
        shape.meshes.push_back({.origin = mesh.origin, .positions = mesh.positions, .normals = mesh.normals});
    }
    return shape;
}

void set_shape(SharedScene& self, uint32_t node, const NodeShape& shape) {
    const std::vector<Piece> pieces = pieces_of(self.scene(), node);
    for (size_t i = 0; i < shape.meshes.size(); ++i) {
        const Mesh& mesh = shape.meshes[i];
        self.live().set_vertices(pieces.at(i).mesh, mesh.positions, mesh.normals, mesh.origin);
    }
}

Output all_vertices(SharedScene& self, uint32_t node) {
    std::vector<Vec3d> all;
    for (const Piece& piece : pieces_of(self.scene(), node)) {
        const Mesh& mesh = self.scene().meshes[piece.mesh];
        for (const Vec3f& position : mesh.positions)
            all.emplace_back(piece.to_object * Vec4d(mesh.origin + Vec3d(position), 1));
    }
    return rows_of<double>(std::move(all));
}

Output all_faces(SharedScene& self, uint32_t node) {
    std::vector<std::array<int64_t, 3>> all;
    int64_t first = 0;
    for (const Piece& piece : pieces_of(self.scene(), node)) {
        const Mesh& mesh = self.scene().meshes[piece.mesh];
        for (const auto& [a, b, c] : mesh.triangles) all.push_back({first + a, first + b, first + c});
        first += std::ssize(mesh.positions);
    }
    return rows_of<int64_t>(std::move(all));
}

// Each row of `indices` is a point, a line or a triangle.
Mesh make_mesh(const Numbers& vertices, const Array<uint32_t, -1, -1>& indices, const Normals& normals,
               const std::optional<Array<float, -1, 4>>& colors, const std::optional<Array<float, -1, 2>>& uv,
               bool flat) {
    Mesh mesh = vertices_of(vertices, normals, 0, vertices.shape(0));
    if (indices.shape(1) == 1) mesh.points = copy_of<std::vector<uint32_t>>(indices);
    if (indices.shape(1) == 2) mesh.lines = copy_of<std::vector<Line>>(indices);
    if (indices.shape(1) == 3) mesh.triangles = copy_of<std::vector<Triangle>>(indices);
    if (colors) mesh.colors = copy_of<std::vector<Vec4f>>(*colors);
    if (uv) mesh.uv_sets.push_back(copy_of<std::vector<Vec2f>>(*uv));
    mesh.flat = flat;
    return mesh;
}

}  // namespace

void bind_vertices(nb::module_& module, nb::class_<SharedScene>& scene) {
    const nb::class_<NodeShape> shape(module, "Shape");
    nb::class_<Mesh>(module, "Mesh")
        .def(nb::new_(&make_mesh))
        .def("add_attribute",
             [](Mesh& mesh, const std::string& name, const Array<float, -1, -1>& values, bool discrete) {
                 mesh.attributes.push_back(
                     {name, int(values.shape(1)), copy_of<std::vector<float>>(values), discrete});
             });
    scene.def("make_shape", &make_shape)
        .def("shape", &shape_of)
        .def("set_shape", &set_shape)
        .def("vertices", &all_vertices)
        .def("faces", &all_faces);
}

}  // namespace halation::python
