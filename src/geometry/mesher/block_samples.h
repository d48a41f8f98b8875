#pragma once

#include <bit>
#include <cmath>

#include "geometry/mesher/cell_patterns.h"

namespace halation::mesher {

// The samples at the corners of one block's cells, numbered from 0 to block_cells. If the source has no
// `probe`, there is one more layer all round, for gradients. Those beyond the lattice are NaN.
class BlockSamples {
public:
    BlockSamples(const SurfaceSource& source, const Int3& block);

    [[nodiscard]] const float* values_from(const Int3& at) const {
        return &values_[at.x + 1 + (at.y + 1) * strides[1] + (at.z + 1) * strides[2]];
    }
    [[nodiscard]] float plane(int axis, int at) const { return planes_[axis][at + 1]; }
    [[nodiscard]] Vec3f point(const Int3& at) const {
        return {plane(0, at.x), plane(1, at.y), plane(2, at.z)};
    }

    // By central differences, or one-sided ones beside a sample that is not finite.
    [[nodiscard]] Vec3f gradient(const Int3& at) const {
        const float* here = values_from(at);
        const auto slope = [&](int axis, int i) {
            return (here[strides[axis]] - here[-strides[axis]]) * per_two_cells_[axis][i];
        };
        const Vec3f central(slope(0, at.x), slope(1, at.y), slope(2, at.z));
        return std::isfinite(central.x + central.y + central.z) ? central : one_sided_gradient(at);
    }

    // A bit for each of the cell's corners that is inside.
    [[nodiscard]] unsigned inside_corners(const Int3& cell) const {
        const auto pair = [&](int y, int z) { return row(cell.y + y, cell.z + z) >> cell.x & 3; };
        return pair(0, 0) | pair(1, 0) << 2 | pair(0, 1) << 4 | pair(1, 1) << 6;
    }

    // The same for any cell, in the block or not, from the source itself.
    [[nodiscard]] unsigned fetch_inside_corners(const SurfaceSource& source, const Int3& cell) const;

    // Bit 2 axis + high is set if the surface passes through that side of the block.
    [[nodiscard]] unsigned cut_sides() const;

    // Calls visit(cell) for each cell that the surface passes through, with X changing fastest.
    template <class Visit>
    void for_each_cut_cell(const Visit& visit) const {
        for (int z = 0; z < block_cells; ++z) {
            for (int y = 0; y < block_cells; ++y) {
                const uint32_t a = row(y, z), b = row(y + 1, z), c = row(y, z + 1), d = row(y + 1, z + 1);
                const uint32_t any = a | b | c | d, all = a & b & c & d;
                for_each_bit((any | any >> 1) & ~(all & all >> 1), block_cells, y, z, visit);
            }
        }
    }

    // Calls visit(start) for each edge along `axis` that the surface crosses and that starts below `end`.
    template <class Visit>
    void for_each_cut_edge(int axis, const Int3& end, const Visit& visit) const {
        const Int3 step = unit_step(axis);
        for (int z = 0; z < end.z; ++z) {
            for (int y = 0; y < end.y; ++y) {
                for_each_bit(row(y, z) ^ row(y + step.y, z + step.z) >> step.x, end.x, y, z, visit);
            }
        }
    }

    static constexpr std::array strides{1, SampleWindow::row_stride, SampleWindow::layer_stride};

private:
    static constexpr int side = block_cells + 3;

    [[nodiscard]] uint32_t row(int y, int z) const { return inside_[z][y]; }

    template <class Visit>
    static void for_each_bit(uint32_t bits, int count, int y, int z, const Visit& visit) {
        for (bits &= (1U << count) - 1; bits; bits &= bits - 1) visit(Int3(std::countr_zero(bits), y, z));
    }

    [[nodiscard]] Vec3f one_sided_gradient(const Int3& at) const;
    void find_signs();

    Int3 first_;  // In the lattice.
    float values_[side * strides[2]];
    float planes_[3][side];
    float per_two_cells_[3][block_cells + 1];
    uint32_t inside_[block_cells + 1][block_cells + 1];  // A bit for each sample of a row.
};

}  // namespace halation::mesher
