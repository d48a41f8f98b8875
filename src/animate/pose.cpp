#include "animate/pose.h"

#include <halation/transform.h>

namespace halation {

Pose rest_pose(const Scene& scene, std::span<const uint32_t> hidden) {
    Pose pose;
    for (const Mesh& mesh : scene.meshes) pose.meshes.push_back(&mesh);
    for (const Node& node : scene.nodes) {
        pose.node_to_world.push_back(node.parent ? pose.node_to_world[*node.parent] * node.transform
                                                 : node.transform);
        pose.node_shows.push_back(node.visible && (!node.parent || pose.node_shows[*node.parent]));
    }
    std::vector<bool> drawn = pose.node_shows;
    for (const uint32_t node : hidden) drawn[node] = false;
    for (uint32_t node = 0; node < scene.nodes.size(); ++node) {
        if (!drawn[node]) continue;
        for (const uint32_t mesh : scene.nodes[node].meshes)
            pose.instances.push_back(
                {node, mesh, pose.node_to_world[node] * translation(scene.meshes[mesh].origin)});
    }
    return pose;
}

}  // namespace halation
