#pragma once

#include <span>
#include <vector>

#include "raster/tiles.h"

namespace halation {

// A sample of a blended triangle that lies in front of everything opaque.
struct Glaze {
    int32_t sample;  // As in Fragments.
    int32_t depth;
    int32_t id;
    float alpha;
};

// Turns a tile's glazes, in any order, into each triangle's share of each pixel. Shading can then add them up
// in any order too, and the result is that of blending every sample from back to front.
class GlazeBlender {
public:
    void blend(std::span<const Glaze> glazes, int sample_count);

    // One entry for each triangle in each pixel. The position is the middle of its samples, in pixels from
    // the tile's corner. Each array has room for a SIMD load after `count` entries.
    std::vector<int32_t> id;
    std::vector<float> x, y, weight;
    int count = 0;

    // For each sample, the share that the glazes leave to what is behind them.
    std::vector<float> transmittance;

private:
    void blend_pixel(std::span<Glaze> glazes, int sample_count);

    std::vector<uint32_t> pixel_starts_;
    std::vector<Glaze> by_pixel_;
};

}  // namespace halation
