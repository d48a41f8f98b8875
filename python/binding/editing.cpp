#include "editing.h"

#include <glm/gtc/matrix_inverse.hpp>

#include <algorithm>

#include "scene/texture_slots.h"

namespace halation::python {
namespace {

// Each of these calls visit(index) for every reference to one kind of thing.
constexpr auto references_to_meshes = [](Scene& scene, const auto& visit) {
    for (Node& node : scene.nodes) std::ranges::for_each(node.meshes, visit);
};
constexpr auto references_to_skins = [](Scene& scene, const auto& visit) {
    for (Node& node : scene.nodes) {
        if (node.skin) visit(*node.skin);
    }
};
constexpr auto references_to_materials = [](Scene& scene, const auto& visit) {
    for (Mesh& mesh : scene.meshes) visit(mesh.material);
};
constexpr auto references_to_images = [](Scene& scene, const auto& visit) {
    for (Material& material : scene.materials) {
        for (const TextureSlot& slot : texture_slots) {
            if (auto& texture = material.*slot.member) visit(texture->image);
        }
    }
};

template <class T>
void append(std::vector<T>& to, std::vector<T>& from) {
    to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

template <class T>
void keep_used(Scene& scene, std::vector<T>& things, const auto& references) {
    std::vector<std::optional<uint32_t>> new_index(things.size());
    std::vector<T> kept;
    references(scene, [&](uint32_t& index) {
        if (!new_index[index]) {
            new_index[index] = kept.size();
            kept.push_back(std::move(things[index]));
        }
        index = *new_index[index];
    });
    things = std::move(kept);
}

bool is_shared(const Scene& scene, uint32_t mesh) {
    size_t users = 0;
    for (const Node& node : scene.nodes) users += std::ranges::count(node.meshes, mesh);
    return users > 1;
}

Mat4d to_world(const Scene& scene, std::optional<uint32_t> node) {
    Mat4d map(1);
    for (; node; node = scene.nodes[*node].parent) map = scene.nodes[*node].transform * map;
    return map;
}

}  // namespace

uint32_t merge(Scene& scene, Scene other) {
    const uint32_t group = scene.nodes.size();
    scene.nodes.emplace_back();
    const auto past = [](const auto& things) {
        return [&things](uint32_t& index) { index += things.size(); };
    };
    references_to_meshes(other, past(scene.meshes));
    references_to_materials(other, past(scene.materials));
    references_to_images(other, past(scene.images));
    references_to_skins(other, past(scene.skins));
    for (Node& node : other.nodes) node.parent = node.parent ? *node.parent + group + 1 : group;
    for (Skin& skin : other.skins) std::ranges::for_each(skin.joints, past(scene.nodes));
    for (Light& light : other.lights) past(scene.nodes)(light.node);

    append(scene.nodes, other.nodes);
    append(scene.meshes, other.meshes);
    append(scene.materials, other.materials);
    append(scene.images, other.images);
    append(scene.skins, other.skins);
    append(scene.lights, other.lights);
    for (const auto& file : other.files) {
        if (std::ranges::count(scene.files, file) == 0) scene.files.push_back(file);
    }
    return group;
}

bool shares_meshes(const Scene& scene, uint32_t node) {
    return std::ranges::any_of(scene.nodes.at(node).meshes,
                               [&](uint32_t mesh) { return is_shared(scene, mesh); });
}

void unshare_meshes(Scene& scene, uint32_t node) {
    for (uint32_t& mesh : scene.nodes[node].meshes) {
        if (!is_shared(scene, mesh)) continue;
        scene.meshes.push_back(scene.meshes[mesh]);
        mesh = scene.meshes.size() - 1;
    }
}

uint32_t attach_joints(Scene& scene, uint32_t node) {
    const Mat4d node_to_world = to_world(scene, node);
    if (!scene.nodes[node].skin || determinant(node_to_world) == 0) return 0;
    Skin skin = scene.skins[*scene.nodes[node].skin];
    for (uint32_t& joint : skin.joints) {
        scene.nodes.push_back({.name = scene.nodes[joint].name,
                               .parent = node,
                               .transform = affineInverse(node_to_world) * to_world(scene, joint)});
        joint = scene.nodes.size() - 1;
    }
    scene.nodes[node].skin = scene.skins.size();
    return scene.skins.emplace_back(std::move(skin)).joints.size();
}

void drop_unused(Scene& scene) {
    keep_used(scene, scene.skins, references_to_skins);
    keep_used(scene, scene.meshes, references_to_meshes);
    keep_used(scene, scene.materials, references_to_materials);
    keep_used(scene, scene.images, references_to_images);
}

}  // namespace halation::python
