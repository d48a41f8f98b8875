// Adding to a scene, and reading and changing its nodes.

#include <algorithm>

#include "editing.h"
#include "formats/mesh_builder.h"
#include "material.h"
#include "medium.h"
#include "shared_scene.h"

namespace halation::python {
namespace {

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
    for (Animation& animation : scene.animations) {
        std::erase_if(animation.tracks, [&](const Track& track) {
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

void bind_parts(nb::class_<SharedScene>& scene) {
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
        .def("coloring", &coloring)
        .def("material",
             [](SharedScene& self, uint32_t node) {
                 return describe(self.scene().materials[first_mesh(self, node).material], self.scene());
             })
        .def("set_material", &set_material)
        .def("swap_medium", &swap_medium);
}

}  // namespace halation::python
