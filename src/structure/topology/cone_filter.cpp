#include "structure/topology/cone_filter.h"

#include <algorithm>

#include "core/parallel.h"

namespace halation::structure {

ConeFilter::ConeFilter(const Extent& extent, double radius) : extent_(extent) {
    const Place reach = min(Place(int(radius)), extent.size - 1);
    const Extent around{2 * reach + 1};
    for (size_t i = 0; i < around.count(); ++i) {
        const Place offset = around.place(i) - reach;
        if (const double weight = radius - length(Vec3d(offset)); weight > 0)
            taps_.push_back({offset, weight});
    }
    totals_ = sums(std::vector(extent.count(), 1.0));
}

std::vector<double> ConeFilter::sums(std::span<const double> values) const {
    std::vector<double> result(values.size());
    const int width = extent_.size.x;
    parallel_ranges(values.size() / width, 64, [&](size_t begin, size_t end) {
        for (size_t row = begin; row < end; ++row) {
            const Place start = extent_.place(row * width);
            for (const auto [offset, weight] : taps_) {
                const Place other = start + Place(0, offset.y, offset.z);
                if (!extent_.holds(other)) continue;
                const double* from = &values[extent_.index(other)];
                double* to = &result[row * width];
                for (int x = std::max(0, -offset.x); x < std::min(width, width - offset.x); ++x)
                    to[x] += weight * from[x + offset.x];
            }
        }
    });
    return result;
}

std::vector<double> ConeFilter::mean(std::span<const double> values) const {
    std::vector<double> result = sums(values);
    std::ranges::transform(result, totals_, result.begin(), std::divides());
    return result;
}

std::vector<double> ConeFilter::spread(std::vector<double> slopes) const {
    std::ranges::transform(slopes, totals_, slopes.begin(), std::divides());
    return sums(slopes);
}

}  // namespace halation::structure
