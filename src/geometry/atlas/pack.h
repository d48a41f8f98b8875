#pragma once

#include "geometry/atlas/charts.h"

namespace halation::atlas {

struct Place {
    glm::ivec2 corner{0};  // Of the chart's Stance, in texels.
    int quarter_turns = 0;
};

struct Packing {
    double scale = 0;  // Texels to a unit.
    std::vector<Place> places;
};

// How many charts an image takes. With more, most of it would be padding even if each had a single texel.
[[nodiscard]] size_t capacity(int resolution, int padding);

// Places the charts at about the largest scale at which they fit. There must be from 1 to capacity() of them.
[[nodiscard]] Packing pack(std::span<const Chart> charts, int resolution, int padding);

}  // namespace halation::atlas
