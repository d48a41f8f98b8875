#pragma once

#include <halation/medium.h>

#include <span>

#include "core/buffer.h"
#include "stage/media/data.h"

namespace halation {

// A VoxelGrid, laid out for kernels.
class PairedGrid {
public:
    explicit PairedGrid(std::shared_ptr<const VoxelGrid> source);

    [[nodiscard]] StageGrid data() const;

private:
    std::shared_ptr<const VoxelGrid> source_;  // Kept, so that no other grid can take its address.
    Buffer<float> pairs_;
};

// Narrows each of so many blocks by the range of the grid's values within it.
void bound_blocks(const VoxelGrid& grid, const glm::ivec3& counts, std::span<MediumBlock> blocks);

}  // namespace halation
