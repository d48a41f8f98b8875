#include "simulate/particles/bead_grid.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "core/parallel.h"

namespace halation::simulate {

// Cells that follow each other along X have buckets that do. The other strides are the inverse powers of the
// plastic number, which keep the cells of one bucket far apart in every direction.
BeadGrid::BeadGrid(std::span<const Vec4f> beads, float largest_radius, float skin)
    : beads_(beads),
      skin_(skin),
      cells_per_metre_(1 / (2 * largest_radius + skin)),
      size_(std::bit_ceil(uint32_t(beads.size() + 256))),
      y_stride_(uint32_t(size_ * 0.7548776662)),
      z_stride_(uint32_t(size_ * 0.5698402910)) {
    Buffer<uint32_t> homes(beads.size());
    parallel_ranges(beads.size(), 8192, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) homes[i] = bucket_of(beads[i]);
    });
    buckets_ = Buckets<int32_t>(size_ + 2, [&](const auto& put) {
        for (size_t i = 0; i < beads.size(); ++i) {
            if (beads[i].w == 0) continue;
            put(homes[i], int32_t(i));
            if (homes[i] < 2) put(size_ + homes[i], int32_t(i));  // So that three in a row never wrap around.
        }
    });
}

uint32_t BeadGrid::bucket_of(const Vec3f& point) const {
    const auto cell = [&](float x) {
        const float steps = std::max(-1e9f, std::min(x * cells_per_metre_, 1e9f));
        return uint32_t(int32_t(steps) - int32_t(steps < 0));
    };
    return (cell(point.x) + cell(point.y) * y_stride_ + cell(point.z) * z_stride_) & (size_ - 1);
}

void BeadGrid::add_neighbors(size_t bead, std::vector<int32_t>& list, size_t& size) const {
    const uint32_t corner = bucket_of(beads_[bead]) - 1 - y_stride_ - z_stride_;
    size_t end = size;
    for (uint32_t row = 0; row < 9; ++row) {
        const uint32_t bucket = (corner + row % 3 * y_stride_ + row / 3 * z_stride_) & (size_ - 1);
        const int32_t* first = buckets_[bucket].data();
        const size_t count = std::to_address(buckets_[bucket + 2].end()) - first;
        if (list.size() < end + count + bundle) list.resize(2 * (end + count + bundle));
        // Copying too many is quicker than counting them.
        std::memcpy(&list[end], first, bundle * sizeof(int32_t));
        if (count > bundle) std::copy_n(first, count, &list[end]);
        end += count;
    }
    size += kernels_.keep_near(beads_.data(), int32_t(bead), skin_, &list[size], end - size);
}

void BeadGrid::relink(size_t begin, size_t end, Links<NeighborRow>& links) const {
    Links<NeighborRow> fresh;
    fresh.rows.reserve(links.rows.size() + links.rows.size() / 16);
    std::vector<int32_t> list;
    for (size_t first = begin; first < end; first += bundle) {
        std::array<size_t, bundle + 1> starts{};
        NeighborRow unlinked{};
        size_t most = 0;
        for (size_t lane = 0; lane < bundle; ++lane) {
            unlinked.other[lane] = int32_t(first + lane), starts[lane + 1] = starts[lane];
            if (first + lane < end) add_neighbors(first + lane, list, starts[lane + 1]);
            most = std::max(most, starts[lane + 1] - starts[lane]);
        }
        fresh.rows.resize(fresh.starts.back() + most, unlinked);
        NeighborRow* rows = fresh.rows.data() + fresh.starts.back();
        for (size_t lane = 0; lane < bundle; ++lane) {
            for (size_t i = starts[lane]; i < starts[lane + 1]; ++i)
                rows[i - starts[lane]].other[lane] = list[i];
        }
        fresh.starts.push_back(fresh.rows.size());
    }
    kernels_.carry_shear(links, fresh);
    links = std::move(fresh);
}

}  // namespace halation::simulate
