#pragma once

#include <halation/scene.h>

#include <memory>
#include <span>
#include <vector>

#include "animate/deform.h"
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
    std::vector<bool> node_shows, node_is_backdrop;
    std::vector<const Mesh*> meshes;  // The scene's, and then the deformed ones.
    std::vector<Instance> instances;  // Of the nodes that show, in their order.
    std::vector<std::unique_ptr<DeformedMesh>> deformed;
    std::vector<std::shared_ptr<const Standin>> standins;  // Some deformed meshes are theirs.

    std::vector<SceneCamera> cameras;  // The scene's, as they are at this moment.
    std::vector<Light> lights;
    std::span<const Material> materials;  // The scene's own, or else these:
    std::vector<Material> animated_materials;
    double seconds = 0;  // For patterns that drift.

    // Null for one of the scene's own meshes.
    [[nodiscard]] const DeformedMesh* deformed_at(size_t mesh) const {
        const size_t stored = meshes.size() - deformed.size();
        return mesh < stored ? nullptr : deformed[mesh - stored].get();
    }
};

// The meshes of the `hidden` nodes are left out, though not their children's. An `earlier` pose of the
// same scene gives up its deformed meshes and its materials' memory, to be used again where they fit.
// Throws Error if the deformed meshes would pass limits::deformed_bytes, or the range of a float.
[[nodiscard]] Pose pose_of(const Scene& scene, SceneState state, std::span<const uint32_t> hidden = {},
                           Pose earlier = {});

[[nodiscard]] inline Pose pose_at(const Scene& scene, const std::optional<Moment>& moment,
                                  std::span<const uint32_t> hidden = {}) {
    return pose_of(scene, state_at(scene, moment), hidden);
}

[[nodiscard]] inline Pose rest_pose(const Scene& scene, std::span<const uint32_t> hidden = {}) {
    return pose_at(scene, std::nullopt, hidden);
}

}  // namespace halation
