#include "jobs/snapshot.h"

#include "animate/pose.h"
#include "scene/bodies.h"

namespace halation {
namespace {

// A fluid is drawn anew at each moment, so none of its vertices or grains can be followed to another.
std::vector<uint32_t> flowing_nodes(const Scene& scene, std::span<const NodeState> states) {
    std::vector<uint32_t> nodes;
    std::vector<bool> flows;
    for (uint32_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        flows.push_back(node.body ? is_fluid(*node.body) : node.parent && flows[*node.parent]);
        if (flows[i] && states[i].standin) nodes.push_back(i);
    }
    return nodes;
}

}  // namespace

Snapshot snapshot_of(const Scene& scene, SceneState state, std::span<Snapshot::Positions> stored) {
    for (NodeState& node : state.nodes) node.visible = true;
    const std::vector<uint32_t> fluids = flowing_nodes(scene, state.nodes);
    const Pose pose = pose_of(scene, std::move(state), fluids);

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
