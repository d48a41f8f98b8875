// Adding to a scene, and reading and changing its nodes.
#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>

#include "editing.h"
#include "formats/mesh_builder.h"
#include "material.h"
#include "medium.h"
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

// In the place of `spare`, or else at the end.
uint32_t place(Scene& scene, Node node, std::optional<uint32_t> spare) {
    if (!spare) scene.nodes.emplace_back();
    const uint32_t index = spare.value_or(scene.nodes.size() - 1);
    scene.nodes.at(index) = std::move(node);
    return index;
}

uint32_t add_part(SharedScene& self, Mesh& mesh, const nb::dict& material, const std::string& name,
                  const Mat4d& transform, std::optional<uint32_t> spare) {
    Scene& scene = self.live().edit();
    mesh.material = add_material(scene, material);
    scene.meshes.push_back(std::move(mesh));
    return place(scene, {.name = name, .transform = transform, .meshes = {uint32_t(scene.meshes.size() - 1)}},
                 spare);
}

// Moves the last node, which holds only the last light, to the place of one that was removed.
void reseat_light(SharedScene& self, uint32_t spare) {
    Scene& scene = self.live().edit();
    scene.lights.back().node = place(scene, scene.nodes.back(), spare);
    scene.nodes.pop_back();
}

// The last node has only the last mesh, and gives it up for the equal one of an earlier object.
void share_last_mesh(SharedScene& self, uint32_t earlier) {
    Scene& scene = self.live().edit();
    scene.nodes.back().meshes = {pieces_of(scene, earlier).at(0).mesh};
    scene.meshes.pop_back();
}

// It empties `other`.
uint32_t add_model(SharedScene& self, SharedScene& other, const std::string& name, const Mat4d& transform) {
    Scene& scene = self.live().edit();
    const uint32_t group = append(scene, std::exchange(other.live().edit(), {}));
    scene.nodes[group] = {.name = name, .transform = transform};
    return group;
}

// An object keeps an empty mesh, so that later ones keep their ids.
void clear_object(SharedScene& self, uint32_t index) {
    Scene& scene = self.live().edit();
    remove_decals(scene, [index](uint32_t node) { return node == index; });
    for (uint32_t i = index, end = end_of_object(scene, index); i < end; ++i) {
        Node& node = scene.nodes[i];
        node = {.parent = node.parent,
                .transform = node.transform,
                .visible = node.visible,
                .one_object = node.one_object};
    }
    for (Clip& clip : scene.clips) {
        std::erase_if(clip.tracks, [&](const Track& track) {
            return track.property == "morph_weights" && scene.nodes[track.index].meshes.empty();
        });
    }
    scene.nodes[index].meshes = {uint32_t(scene.meshes.size())};
    scene.meshes.push_back({.material = uint32_t(scene.materials.size())});
    scene.materials.emplace_back();
}

void keep_nodes(SharedScene& self, uint32_t count) {
    Scene& scene = self.live().edit();
    const auto goes = [count](uint32_t node) { return node >= count; };
    remove_fixtures(scene, goes);
    remove_motions(scene, goes);
    scene.nodes.resize(count);
}

const Mesh& first_mesh(SharedScene& self, uint32_t node) {
    return self.scene().meshes[pieces_of(self.scene(), node).at(0).mesh];
}

// Whether an object's first mesh has vertex colours, and whether they have alpha.
std::array<bool, 2> coloring(SharedScene& self, uint32_t node) {
    const Mesh& mesh = first_mesh(self, node);
    return {!mesh.colors.empty(), default_material(mesh).alpha_mode == AlphaMode::blend};
}

void set_material(SharedScene& self, uint32_t node, const nb::dict& members) {
    Scene& scene = self.live().edit();
    const uint32_t material = add_material(scene, members);
    for (const Piece& piece : pieces_of(scene, node)) scene.meshes[piece.mesh].material = material;
}

// Changes nothing, and returns false, unless the object alone has one material, with a medium.
bool swap_medium(SharedScene& self, uint32_t node, nb::handle medium) {
    const Scene& scene = self.scene();
    const uint32_t material = first_mesh(self, node).material;
    if (!scene.materials[material].medium || pieces_of(scene, node).size() > 1 ||
        std::ranges::count(scene.meshes, material, &Mesh::material) > 1 ||
        std::ranges::any_of(self.material_names, [&](const auto& named) { return named.second == material; }))
        return false;
    self.live().set_medium(material, medium_from_python(medium));
    return true;
}

// Which of the nodes from `first` on have one of these. The newest ones come last.
std::vector<bool> holders_of(const auto& fixtures, uint32_t first, size_t count) {
    std::vector<bool> holds(count - first);
    for (auto next = fixtures.rbegin(); next != fixtures.rend() && next->node >= first; ++next)
        holds[next->node - first] = true;
    return holds;
}

// For each node from `first` on, what halation/_roster.py calls its Facts.
nb::list describe_nodes(SharedScene& self, uint32_t first) {
    const Scene& scene = self.scene();
    const std::vector<bool> lights = holders_of(scene.lights, first, scene.nodes.size()),
                            cameras = holders_of(scene.cameras, first, scene.nodes.size());
    nb::list all;
    for (uint32_t i = first, end = first; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        const bool is_object = i >= end && (node.one_object || !node.meshes.empty());
        if (is_object) end = end_of_object(scene, i);
        all.append(nb::make_tuple(text(node.name), node.parent, is_object ? end - i : 0,
                                  bool(lights[i - first]), bool(cameras[i - first]), node.skin.has_value()));
    }
    return all;
}

}  // namespace

void bind_parts(nb::module_& module, nb::class_<SharedScene>& scene) {
    const nb::class_<NodeShape> shape(module, "Shape");
    nb::class_<Mesh>(module, "Mesh")
        .def(nb::new_(&make_mesh))
        .def("add_attribute",
             [](Mesh& mesh, const std::string& name, const Array<float, -1, -1>& values, bool discrete) {
                 mesh.attributes.push_back(
                     {name, int(values.shape(1)), copy_of<std::vector<float>>(values), discrete});
             });
    scene.def("add_part", &add_part)
        .def("reseat_light", &reseat_light)
        .def("share_last_mesh", &share_last_mesh)
        .def("merge", &add_model)
        .def("clear_object", &clear_object)
        .def("remove_fixtures",
             [](SharedScene& self, uint32_t node) {
                 remove_fixtures(self.live().edit(), [node](uint32_t other) { return other == node; });
             })
        .def("remove_motions",
             [](SharedScene& self, uint32_t node) {
                 remove_motions(self.live().edit(), [node](uint32_t other) { return other == node; });
             })
        .def("unshare",
             [](SharedScene& self, uint32_t node) {
                 if (shares_meshes(self.scene(), node)) unshare_meshes(self.live().edit(), node);
             })
        .def("attach_joints",
             [](SharedScene& self, uint32_t node) { attach_joints(self.live().edit(), node); })
        .def("keep_nodes", &keep_nodes)
        .def("drop_unused",
             [](SharedScene& self) { drop_unused_but(self.live().edit(), self.material_names); })
        .def("nodes", &describe_nodes)
        .def("transform", [](SharedScene& self, uint32_t node) { return self.node(node).transform; })
        .def("set_transform",
             [](SharedScene& self, uint32_t node, const Mat4d& map) { self.live().set_transform(node, map); })
        .def("visible", [](SharedScene& self, uint32_t node) { return self.node(node).visible; })
        .def("set_visible",
             [](SharedScene& self, uint32_t node, bool visible) { self.live().set_visible(node, visible); })
        .def("make_shape", &make_shape)
        .def("shape", &shape_of)
        .def("set_shape", &set_shape)
        .def("vertices", &all_vertices)
        .def("faces", &all_faces)
        .def("coloring", &coloring)
        .def("material",
             [](SharedScene& self, uint32_t node) {
                 return describe(self.scene().materials[first_mesh(self, node).material], self.scene());
             })
        .def("set_material", &set_material)
        .def("swap_medium", &swap_medium);
}

}  // namespace halation::python
