#pragma once

#include <span>

#include "stage/emitters.h"

namespace halation {

// Builds a tree over the leaves, which are one node for each emitter, and gives each emitter its trail (Conty
// and Kulla 2018, "Importance Sampling of Many Lights with Adaptive Tree Splitting"). Few, wide nodes tell
// lights apart far better than the top of a binary tree does. Returns the number of the root's children.
int build_light_tree(std::vector<LightNode> leaves, std::span<Emitter> emitters,
                     std::vector<LightNode>& nodes);

}  // namespace halation
