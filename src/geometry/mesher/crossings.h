#pragma once

#include "geometry/mesher/block_samples.h"

namespace halation::mesher {

// Where the surface crosses an edge of the lattice.
struct Crossing {
    Vec3f position;
    Vec3f normal;  // Of unit length.
    uint32_t part;
    bool rough;  // See Probe.
};

// Numbers the edges of a block's cells by the corners that they start from.
[[nodiscard]] constexpr int edge_slot(int axis, int x, int y, int z) {
    return axis + 3 * (x + (block_cells + 1) * (y + (block_cells + 1) * z));
}

// Those on all the edges of one block's cells.
class BlockCrossings {
public:
    BlockCrossings(const SurfaceSource& source, const BlockSamples& samples);

    [[nodiscard]] size_t size() const { return crossings_.size(); }

    // The surface must cross that edge.
    [[nodiscard]] const Crossing& at(const Int3& cell, int edge) const {
        static constexpr auto offsets = [] {
            std::array<int, 12> all{};
            for (int i = 0; i < 12; ++i) {
                const int corner = first_corner_of(i);
                all[i] = edge_slot(i / 4, corner & 1, corner >> 1 & 1, corner >> 2);
            }
            return all;
        }();
        return crossings_[indices_[edge_slot(0, cell.x, cell.y, cell.z) + offsets[edge]]];
    }

private:
    std::vector<Crossing> crossings_;
    uint16_t indices_[edge_slot(0, 0, 0, block_cells + 1)];
};

}  // namespace halation::mesher
