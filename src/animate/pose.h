#pragma once

#include <halation/scene.h>

#include <vector>

namespace halation {

// Where everything in a scene is at one moment.
struct Pose {
    std::vector<Mat4d> node_to_world;
};

[[nodiscard]] Pose rest_pose(const Scene& scene);

// From a mesh's stored positions to the world.
[[nodiscard]] Mat4d mesh_to_world(const Pose& pose, size_t node, const Mesh& mesh);

}  // namespace halation
