#pragma once

#include "simulate/fluid/parcels.h"

namespace halation::simulate::fluid {

// Where particles are, as the cells' corners see them.
struct Crowding {
    BlockGrid grid;
    Cells weight;     // 8 in the bulk.
    Vectors offsets;  // The weighted sum of the ways to them.
    Cells extreme;    // The greatest or the least weight nearby.
    Cells scratch;
};

// What the particles near each of the points in one block of a grid that is twice as fine have in common.
struct FineBlock {
    using Values = std::array<float, cells_in_block>;

    std::array<Values, 3> to_mean;  // The way to their mean position.
    Values weight, extreme;
};

struct CrowdingKernels {
    void (*to_grid)(Bucket& bucket, Crowding& crowding);
    // Sets `extreme`, from the corners up to `reach` away along each axis.
    void (*find_extreme)(Crowding& crowding, int reach, bool is_greatest);
    // For one eighth of a block, whose point (0, 0, 0) is a quarter of a cell past the middle of `first`.
    void (*refine)(const Crowding& crowding, uint32_t block, const Int3& first, FineBlock& fine);
};

}  // namespace halation::simulate::fluid
