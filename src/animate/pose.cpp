#include "animate/pose.h"

#include <halation/transform.h>

namespace halation {

Pose rest_pose(const Scene& scene) {
    Pose pose;
    pose.node_to_world.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) {
        pose.node_to_world.push_back(node.parent ? pose.node_to_world[*node.parent] * node.transform
                                                 : node.transform);
    }
    return pose;
}

Mat4d mesh_to_world(const Pose& pose, size_t node, const Mesh& mesh) {
    return pose.node_to_world[node] * translation(mesh.origin);
}

}  // namespace halation
