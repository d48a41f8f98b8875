#pragma once

#include "structure/lattice.h"

namespace halation::structure {

// A mean over neighbouring cells, with weights that fall evenly to 0 at a radius.
class ConeFilter {
public:
    ConeFilter(const Extent& extent, double radius);

    [[nodiscard]] std::vector<double> mean(std::span<const double> values) const;
    // Its transpose, which takes slopes with respect to the means back to slopes with respect to the values.
    [[nodiscard]] std::vector<double> spread(std::vector<double> slopes) const;

private:
    struct Tap {
        Place offset;
        double weight;
    };

    [[nodiscard]] std::vector<double> sums(std::span<const double> values) const;

    Extent extent_;
    std::vector<Tap> taps_;
    std::vector<double> totals_;  // Of each cell's weights.
};

}  // namespace halation::structure
