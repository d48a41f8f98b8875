#include "jobs/snapshot.h"

#include "animate/pose.h"

namespace halation {

Snapshot snapshot_of(const Scene& scene, SceneState state, std::span<Snapshot::Positions> stored) {
    for (NodeState& node : state.nodes) node.visible = true;
    const Pose pose = pose_of(scene, std::move(state));

    Snapshot snapshot;
    snapshot.of_node.resize(scene.nodes.size());
    std::vector<Snapshot::Positions> deformed(pose.deformed.size());
    for (const auto& [node, mesh, to_world] : pose.instances) {
        Snapshot::Positions& positions = mesh < stored.size() ? stored[mesh] : deformed[mesh - stored.size()];
        if (!positions) positions = std::make_shared<std::vector<Vec3f>>(pose.meshes[mesh]->positions);
        snapshot.of_node[node].push_back({to_world, positions});
    }
    return snapshot;
}

}  // namespace halation
