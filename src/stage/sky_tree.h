#pragma once

#include <vector>

#include "stage/data.h"

namespace halation {

// The environment's light in a square grid over its (u, v), and in ever coarser ones: a quadtree, stored a
// level at a time in Morton order. Each level sums to 1.
struct SkyTree {
    std::vector<float> cells;  // Empty if there is no light.
    int depth = 0;
};

[[nodiscard]] SkyTree build_sky_tree(const StageEnvironment& environment);

// Level 0 has four cells.
constexpr int sky_level_start(int level) { return ((4 << 2 * level) - 4) / 3; }

}  // namespace halation
