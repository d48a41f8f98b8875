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

}  // namespace

BlockSamples::BlockSamples(const SurfaceSource& source, const Int3& block) {
    const Int3 start = block * block_cells - 1;
    for (int axis = 0; axis < 3; ++axis) {
        for (int i = 0; i < side; ++i)
            planes_[axis][i] = plane_at(source.lattice.planes[axis], start[axis] + i);
    }
    std::ranges::fill(values_, NAN);
    const Int3 first = max(start, 0), size = min(start + side, source.lattice.size()) - first,
               skip = first - start;
    if (all(greaterThan(size, Int3(0)))) {
        source.sample({first, size, values_ + skip.x + skip.y * strides[1] + skip.z * strides[2]});
    }
    find_signs();
}

void BlockSamples::find_signs() {
    // With the shifts in a table, the compiler can use SIMD.
    static constexpr auto bits = [] {
        std::array<uint32_t, strides[1]> all{};
        for (int x = 0; x < side; ++x) all[x] = 1U << x;
        return all;
    }();
    for (int z = 0; z < side; ++z) {
        for (int y = 0; y < side; ++y) {
            const float* values = values_ + y * strides[1] + z * strides[2];
            uint32_t inside = 0;
#pragma GCC unroll 1
            for (size_t x = 0; x < bits.size(); ++x) inside |= bits[x] & -uint32_t(values[x] < 0);
            inside_[z][y] = inside;
        }
    }
}

Vec3f BlockSamples::gradient(const Int3& at) const {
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
