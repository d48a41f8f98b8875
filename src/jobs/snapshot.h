#pragma once

#include <halation/live_scene.h>

#include "animate/state.h"

namespace halation {

struct Snapshot {
    using Positions = std::shared_ptr<const std::vector<Vec3f>>;

    struct Part {
        Mat4d to_world;
        Positions positions;
    };

    std::vector<std::vector<Part>> of_node;  // In the order of a pose's instances, whether it shows or not.

    // Null unless it has such a part.
    [[nodiscard]] const Part* find(size_t node, size_t in_node, size_t vertex_count) const {
        const bool has = node < of_node.size() && in_node < of_node[node].size() &&
                         of_node[node][in_node].positions->size() == vertex_count;
        return has ? &of_node[node][in_node] : nullptr;
    }
};

// `stored` has a place for each of the scene's meshes; those that are null are filled, to be shared with
// later snapshots.
[[nodiscard]] Snapshot snapshot_of(const Scene& scene, SceneState state,
                                   std::span<Snapshot::Positions> stored);

}  // namespace halation
