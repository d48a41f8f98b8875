#pragma once

#include "jobs/bake/gauge.h"
#include "jobs/bake/texels.h"

namespace halation::baking {

struct LightMap {
    LinearImage light;  // Each texel's w is the mean of its Gauge::sharp part.
    double mean_samples = 0;
};

// `exposure` is the pixel value of 1, and tells what is too dark for noise to show.
[[nodiscard]] LightMap make_light_map(const Texels& texels, const Gauge& gauge, const RenderOptions& options,
                                      float exposure, Pace& pace);

}  // namespace halation::baking
