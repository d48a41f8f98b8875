#include "stage/media/grids.h"

#include <algorithm>

#include "core/parallel.h"

namespace halation {

PairedGrid::PairedGrid(std::shared_ptr<const VoxelGrid> source)
    : source_(std::move(source)), pairs_(2 * source_->values.size() + 2) {
    const VoxelGrid& grid = *source_;
    const size_t width = grid.size[0], height = grid.size[1], rows = height * grid.size[2],
                 channels = grid.channels;
    parallel_ranges(rows * channels, 256, [&](size_t begin, size_t end) {
        for (size_t row = begin; row < end; ++row) {
            const float* own = &grid.values[row % rows * width * channels + row / rows];
            const float* above = row % height + 1 < height ? own + width * channels : own;
            float* to = &pairs_[2 * row * width];
            for (size_t x = 0; x < width; ++x)
                to[2 * x] = own[x * channels], to[2 * x + 1] = above[x * channels];
        }
    });
    // The last cell's Gather reads these, and gives them no weight.
    pairs_[pairs_.size() - 2] = pairs_[pairs_.size() - 1] = 0;
}

StageGrid PairedGrid::data() const {
    const auto [x, y, z] = source_->size;
    return {pairs_.data(), {x, y, z}, source_->channels};
}

void bound_blocks(const VoxelGrid& grid, const glm::ivec3& counts, std::span<MediumBlock> blocks) {
    const glm::ivec3 size(grid.size[0], grid.size[1], grid.size[2]);
    const Vec3d cells_per_block = Vec3d(size) / Vec3d(counts);
    parallel_ranges(blocks.size(), 256, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            if (blocks[i].high == 0) continue;
            // All the cells that blending can bring into it.
            const Vec3d block = glm::ivec3(i % counts.x, i / counts.x % counts.y, i / counts.x / counts.y);
            const glm::ivec3 first = max(glm::ivec3(floor(block * cells_per_block - 0.5)), 0),
                             last = min(glm::ivec3(ceil((block + 1.0) * cells_per_block - 0.5)), size - 1);
            float low = INFINITY, high = 0;
            for (int z = first.z; z <= last.z; ++z) {
                for (int y = first.y; y <= last.y; ++y) {
                    const float* row = &grid.values[(size_t(z) * size.y + y) * size.x];
                    for (int x = first.x; x <= last.x; ++x)
                        low = std::min(low, row[x]), high = std::max(high, row[x]);
                }
            }
            blocks[i].low *= low, blocks[i].high *= high;
        }
    });
}

}  // namespace halation
