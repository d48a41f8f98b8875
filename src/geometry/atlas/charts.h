#pragma once

#include "geometry/atlas/patch.h"

namespace halation::atlas {

// Rounding a UV to a float moves it by less than half of this.
inline constexpr double uv_margin = 0x1p-23;

// A patch laid flat, in the model's units, with y up.
struct Chart {
    std::vector<Facet> facets;
    std::vector<Vec2d> points;  // From (0, 0) to `size`.
    std::vector<Line> rim;      // Counter-clockwise.
    Vec2d size{0};
    double area = 0;

    // Along each axis, at `scale` texels to a unit: more if the chart would not fill a texel.
    [[nodiscard]] Vec2d scales(double scale) const { return max(Vec2d(scale), 0.98 / size); }
};

struct ChartRules {
    double total_area;    // Of everything in the atlas.
    double longest_side;  // Of any facet in the atlas.
    int resolution;
    double least_scale;  // In texels to a unit. At this or more, the charts survive rounding to floats.
};

// Cuts the patch into charts with little stretch, no flipped facets and no overlaps.
[[nodiscard]] std::vector<Chart> make_charts(const Patch& patch, const ChartRules& rules);

}  // namespace halation::atlas
