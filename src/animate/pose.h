#pragma once

#include <halation/scene.h>

#include <memory>
#include <span>
#include <vector>

namespace halation {

// One mesh in one place.
struct Instance {
    uint32_t node;
    uint32_t mesh;   // An index into the pose's meshes.
    Mat4d to_world;  // From the mesh's stored positions.
};

// Where everything in a scene is at one moment. The scene must outlive it.
struct Pose {
    std::vector<Mat4d> node_to_world;
    std::vector<bool> node_shows;
    std::vector<const Mesh*> meshes;  // The scene's, and then the deformed ones.
    std::vector<Instance> instances;  // Of the nodes that show, in their order.
    std::vector<std::unique_ptr<const Mesh>> deformed;
};

// What can change about a node from one moment to the next. The members are as in Node.
struct NodeState {
    Mat4d transform;
    std::span<const float> morph_weights;
    bool visible;
};

// With one state for each node. The meshes of the `hidden` nodes are left out, though not their children's.
// Throws Error if the deformed meshes would pass limits::deformed_bytes, or the range of a float.
[[nodiscard]] Pose pose_of(const Scene& scene, std::span<const NodeState> states,
                           std::span<const uint32_t> hidden = {});

// With each node's own state.
[[nodiscard]] Pose rest_pose(const Scene& scene, std::span<const uint32_t> hidden = {});

}  // namespace halation
