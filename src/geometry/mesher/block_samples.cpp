#include "geometry/mesher/block_samples.h"

#include <algorithm>
#include <cmath>

namespace halation::mesher {
namespace {

// Beyond the lattice, planes go on at the spacing of its last two.
float plane_at(std::span<const float> planes, int at) {
    const int last = int(planes.size()) - 1;
    if (at < 0) return planes[0] + float(at) * (planes[1] - planes[0]);
    if (at > last) return planes[last] + float(at - last) * (planes[last] - planes[last - 1]);
    return planes[at];
}

// Fills a cube of samples, `side` across, as far as it is within the lattice.
void fetch(const SurfaceSource& source, const Int3& start, int side, float* values) {
    const Int3 first = max(start, 0), size = min(start + side, source.lattice.size()) - first,
               skip = first - start;
    if (any(lessThanEqual(size, Int3(0)))) return;
    source.sample(
        {first, size,
         values + skip.x + skip.y * SampleWindow::row_stride + skip.z * SampleWindow::layer_stride});
}

}  // namespace

BlockSamples::BlockSamples(const SurfaceSource& source, const Int3& block) : first_(block * block_cells) {
    for (int axis = 0; axis < 3; ++axis) {
        for (int i = 0; i < side; ++i)
            planes_[axis][i] = plane_at(source.lattice.planes[axis], first_[axis] + i - 1);
        for (int i = 0; i <= block_cells; ++i)
            per_two_cells_[axis][i] = 1 / (plane(axis, i + 1) - plane(axis, i - 1));
    }
    std::ranges::fill(values_, NAN);
    if (source.probe) {
        fetch(source, first_, block_cells + 1, values_ + strides[0] + strides[1] + strides[2]);
    } else {
        fetch(source, first_ - 1, side, values_);
    }
    find_signs();
}

unsigned BlockSamples::fetch_inside_corners(const SurfaceSource& source, const Int3& cell) const {
    std::array<float, 2 * strides[2]> values;
    values.fill(NAN);
    fetch(source, first_ + cell, 2, values.data());
    unsigned inside = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const Int3 at = corner_offset(corner);
        inside |= unsigned(values[at.x + at.y * strides[1] + at.z * strides[2]] < 0) << corner;
    }
    return inside;
}

unsigned BlockSamples::cut_sides() const {
    constexpr uint32_t whole_row = (2U << block_cells) - 1;
    // For each side, whether any of its samples is inside, and whether any is outside.
    std::array<uint32_t, 6> inside{}, outside{};
    const auto note = [&](int face, uint32_t row_bits, uint32_t among) {
        inside[face] |= row_bits & among;
        outside[face] |= ~row_bits & among;
    };
    for (int high = 0; high < 2; ++high) {
        const int end = high * block_cells;
        for (int i = 0; i <= block_cells; ++i) {
            for (int y = 0; y <= block_cells; ++y) note(high, row(y, i), 1U << end);
            note(2 + high, row(end, i), whole_row);
            note(4 + high, row(i, end), whole_row);
        }
    }
    unsigned sides = 0;
    for (int face = 0; face < 6; ++face) sides |= unsigned(inside[face] && outside[face]) << face;
    return sides;
}

void BlockSamples::find_signs() {
    // With the shifts in a table, and the loop left whole, the compiler can use SIMD.
    static constexpr auto bits = [] {
        std::array<uint32_t, block_cells> all{};
        for (int x = 0; x < block_cells; ++x) all[x] = 1U << x;
        return all;
    }();
    for (int z = 0; z <= block_cells; ++z) {
        for (int y = 0; y <= block_cells; ++y) {
            const float* values = values_from({0, y, z});
            uint32_t inside = 0;
#pragma GCC unroll 4
            for (int x = 0; x < block_cells; ++x) inside |= bits[x] & -uint32_t(values[x] < 0);
            inside_[z][y] = inside | uint32_t(values[block_cells] < 0) << block_cells;
        }
    }
}

Vec3f BlockSamples::one_sided_gradient(const Int3& at) const {
    const float* here = values_from(at);
    const auto slope = [&](int axis) {
        const int stride = strides[axis];
        const int back = std::isfinite(here[-stride]) ? -1 : 0, on = std::isfinite(here[stride]) ? 1 : 0;
        if (back == on) return 0.f;
        return (here[on * stride] - here[back * stride]) /
               (plane(axis, at[axis] + on) - plane(axis, at[axis] + back));
    };
    return {slope(0), slope(1), slope(2)};
}

}  // namespace halation::mesher
