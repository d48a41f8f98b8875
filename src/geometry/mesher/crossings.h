#pragma once

#include "geometry/mesher/block_samples.h"

namespace halation::mesher {

// Cosines of the turn that makes a crease. A curved surface can turn far within a cell, so a slight turn
// counts only where a crease is likely: between two parts, or beside a face that is square to the axes, as
// bounds are.
inline constexpr float slight_turn = 0.985f, wide_turn = 0.866f, no_turn = -2;  // 10 and 30 degrees.

// Where the surface crosses an edge of the lattice.
struct Crossing {
    Vec3f position;
    uint32_t part;
    Vec3f normal;  // Of unit length.
    float crease;  // One of the turns above.
};

// Numbers the edges of a block's cells by the corners that they start from.
[[nodiscard]] constexpr int edge_slot(int axis, int x, int y, int z) {
    return axis + 3 * (x + (block_cells + 1) * (y + (block_cells + 1) * z));
}

struct Bracket;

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
    void interpolate_along(int axis, const BlockSamples& samples, std::vector<Bracket>* brackets);

    std::vector<Crossing> crossings_;
    uint16_t indices_[edge_slot(0, 0, 0, block_cells + 1)];
};

}  // namespace halation::mesher
