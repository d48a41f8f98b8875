#include "editing.h"

#include <glm/gtc/matrix_inverse.hpp>

#include <algorithm>

namespace halation::python {
namespace {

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

}  // namespace halation::python
