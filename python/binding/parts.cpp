// Adding to a scene, and reading and changing its nodes.
#include <fmt/format.h>

#include <algorithm>

#include "editing.h"
#include "formats/mesh_builder.h"
#include "material.h"
#include "scene/objects.h"
#include "scene/scan.h"
#include "scene/validate.h"
#include "shared_scene.h"

namespace halation::python {
namespace {

using Numbers = nb::ndarray<nb::ro, nb::shape<-1, 3>, nb::c_contig, nb::device::cpu>;  // Floats or doubles.
using Normals = std::optional<Array<float, -1, 3>>;

// The origin, positions and normals of each of a node's meshes.
struct Shape {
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

size_t vertex_count(SharedScene& self, uint32_t node) {
    size_t count = 0;
    for (const uint32_t mesh : self.node(node).meshes) count += self.scene().meshes[mesh].positions.size();
    return count;
}

Shape make_shape(SharedScene& self, uint32_t node, const Numbers& vertices, const Normals& normals) {
    if (const size_t count = vertex_count(self, node); count != vertices.shape(0)) {
        throw std::invalid_argument(
            fmt::format("vertices must have {} rows, as before, not {}", count, vertices.shape(0)));
    }
    Shape shape;
    size_t first = 0;
    for (const uint32_t mesh : self.node(node).meshes) {
        const size_t count = self.scene().meshes[mesh].positions.size();
        shape.meshes.push_back(vertices_of(vertices, normals, first, count));
        first += count;
    }
    return shape;
}

Shape shape_of(SharedScene& self, uint32_t node) {
    Shape shape;
    for (const uint32_t index : self.node(node).meshes) {
        const Mesh& mesh = self.scene().meshes[index];
        shape.meshes.push_back({.origin = mesh.origin, .positions = mesh.positions, .normals = mesh.normals});
    }
    return shape;
}

void set_shape(SharedScene& self, uint32_t node, const Shape& shape) {
    for (size_t i = 0; i < shape.meshes.size(); ++i) {
        const Mesh& mesh = shape.meshes[i];
        self.live().set_vertices(self.node(node).meshes.at(i), mesh.positions, mesh.normals, mesh.origin);
    }
}

Output all_vertices(SharedScene& self, uint32_t node) {
    std::vector<Vec3d> all;
    for (const uint32_t index : self.node(node).meshes) {
        const Mesh& mesh = self.scene().meshes[index];
        for (const Vec3f& position : mesh.positions) all.push_back(mesh.origin + Vec3d(position));
    }
    return to_numpy<double>(std::move(all), {vertex_count(self, node), 3});
}

Output all_faces(SharedScene& self, uint32_t node) {
    std::vector<int64_t> all;
    int64_t first = 0;
    for (const uint32_t index : self.node(node).meshes) {
        const Mesh& mesh = self.scene().meshes[index];
        for (const uint32_t vertex : components_of(mesh.triangles)) all.push_back(first + vertex);
        first += std::ssize(mesh.positions);
    }
    const size_t count = all.size() / 3;
    return to_numpy<int64_t>(std::move(all), {count, 3});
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

uint32_t add_light(SharedScene& self, const std::string& name, uint8_t kind, const Vec3f& color,
                   float intensity, float range, const Vec2f& angles, const Mat4d& transform,
                   std::optional<uint32_t> spare) {
    Light light{name, 0, LightKind(kind), color, intensity, range, angles.x, angles.y};
    if (const auto fault = fault_of(light)) throw std::invalid_argument(std::string(*fault));
    Scene& scene = self.live().edit();
    light.node = place(scene, {.name = name, .transform = transform}, spare);
    scene.lights.push_back(light);
    return light.node;
}

// It empties `other`.
uint32_t add_model(SharedScene& self, SharedScene& other, const std::string& name, const Mat4d& transform) {
    Scene& scene = self.live().edit();
    const uint32_t group = append(scene, std::exchange(other.live().edit(), {}));
    scene.nodes[group] = {.name = name, .transform = transform};
    return group;
}

// An object keeps an empty mesh, so that later ones keep their ids.
void clear(SharedScene& self, uint32_t index, bool lights) {
    const bool is_object = !self.node(index).meshes.empty();
    Scene& scene = self.live().edit();
    if (lights) {
        std::erase_if(scene.lights, [&](const Light& light) { return light.node == index; });
    } else if (is_object) {
        Node& node = scene.nodes[index];
        scene.meshes.push_back({.material = uint32_t(scene.materials.size())});
        scene.materials.emplace_back();
        node = {.parent = node.parent,
                .transform = node.transform,
                .meshes = {uint32_t(scene.meshes.size() - 1)},
                .visible = node.visible};
    }
}

// Whether a node's first mesh has vertex colours, and whether they have alpha.
std::array<bool, 2> coloring(SharedScene& self, uint32_t node) {
    const Mesh& mesh = self.scene().meshes[self.node(node).meshes.at(0)];
    return {!mesh.colors.empty(), default_material(mesh).alpha_mode == AlphaMode::blend};
}

void set_material(SharedScene& self, uint32_t node, const nb::dict& members) {
    const std::vector<uint32_t> meshes = self.node(node).meshes;
    Scene& scene = self.live().edit();
    const uint32_t material = add_material(scene, members);
    for (const uint32_t mesh : meshes) scene.meshes[mesh].material = material;
}

// For the nodes from `first` on: each one's name, its parent, and whether it is an object, has a light, and
// has a skin.
nb::list describe_nodes(SharedScene& self, uint32_t first) {
    const Scene& scene = self.scene();
    std::vector<bool> lit(scene.nodes.size());
    for (const Light& light : scene.lights) lit[light.node] = true;
    const std::vector<uint32_t> objects = Objects(scene).nodes;
    nb::list all;
    for (uint32_t i = first; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        all.append(nb::make_tuple(text(node.name), node.parent, std::ranges::binary_search(objects, i),
                                  bool(lit[i]), node.skin.has_value()));
    }
    return all;
}

}  // namespace

void bind_parts(nb::module_& module, nb::class_<SharedScene>& scene) {
    const nb::class_<Shape> shape(module, "Shape");
    nb::class_<Mesh>(module, "Mesh")
        .def(nb::new_(&make_mesh))
        .def("add_attribute",
             [](Mesh& mesh, const std::string& name, const Array<float, -1, -1>& values, bool discrete) {
                 mesh.attributes.push_back(
                     {name, int(values.shape(1)), copy_of<std::vector<float>>(values), discrete});
             });
    scene.def("add_part", &add_part)
        .def("add_light", &add_light)
        .def("merge", &add_model)
        .def("clear", &clear)
        .def("unshare",
             [](SharedScene& self, uint32_t node) {
                 if (shares_meshes(self.scene(), node)) unshare_meshes(self.live().edit(), node);
             })
        .def("attach_joints",
             [](SharedScene& self, uint32_t node) { return attach_joints(self.live().edit(), node); })
        .def("keep_nodes", [](SharedScene& self, uint32_t count) { self.live().edit().nodes.resize(count); })
        .def("drop_unused", [](SharedScene& self) { drop_unused(self.live().edit()); })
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
                 const Scene& all = self.scene();
                 return describe(all.materials[all.meshes[self.node(node).meshes.at(0)].material], all);
             })
        .def("set_material", &set_material);
}

}  // namespace halation::python
