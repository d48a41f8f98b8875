#pragma once

#include "animate/state.h"

namespace halation {

// From a node's space to that of an ancestor, or of the world. No node at all stands for the world, too.
[[nodiscard]] Mat4d map_between(const Scene& scene, std::span<const NodeState> nodes,
                                std::optional<uint32_t> from, std::optional<uint32_t> ancestor);

// Turns the chain's nodes until its tip is as near as it can be to `target`, and returns the hinges' angles.
std::vector<double> turn_towards(const Scene& scene, const IkChain& chain, const Vec3d& target,
                                 std::span<NodeState> nodes);

}  // namespace halation
