#pragma once

#include "simulate/fluid/block_cache.h"
#include "simulate/fluid/flow.h"

namespace halation::simulate::fluid {

// One block of Solids.
struct CutBlock {
    struct RigidFace {
        int cell, axis;
        uint32_t obstacle;
    };
    using Values = std::array<float, cells_in_block>;

    std::array<Values, 3> open, drift, grip;
    Values room;
    std::vector<RigidFace> rigid_faces;  // Those that a rigid body closes, wholly or in part.
};

// Finds how obstacles cut a grid's cells. Sheets and thin walls are watertight too.
class CutCells {
public:
    // Sets flow.solids, for the obstacles as they are now. Returns each block's, or null if it is all open.
    std::vector<const CutBlock*> cut(const Obstacles& obstacles, const Scale& scale, Flow& flow);

private:
    BlockCache<CutBlock> cache_;
};

}  // namespace halation::simulate::fluid
