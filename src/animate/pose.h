#pragma once

#include <halation/scene.h>

#include <memory>
#include <span>
#include <vector>

#include "animate/state.h"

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

    std::vector<Camera> cameras;  // The scene's, as they are at this moment.
    std::vector<Light> lights;
    std::span<const Material> materials;  // The scene's own, or else these:
    std::vector<Material> animated_materials;
};

// The meshes of the `hidden` nodes are left out, though not their children's.
// Throws Error if the deformed meshes would pass limits::deformed_bytes, or the range of a float.
[[nodiscard]] Pose pose_of(const Scene& scene, SceneState state, std::span<const uint32_t> hidden = {});

[[nodiscard]] inline Pose pose_at(const Scene& scene, const std::optional<Moment>& moment,
                                  std::span<const uint32_t> hidden = {}) {
    return pose_of(scene, state_at(scene, moment), hidden);
}

[[nodiscard]] inline Pose rest_pose(const Scene& scene, std::span<const uint32_t> hidden = {}) {
    return pose_at(scene, std::nullopt, hidden);
}

}  // namespace halation
