#pragma once

// Sends rays from patches, for their direct light and their form factors.
#include "radiosity/lighting.h"
#include "radiosity/patch_lights.h"

namespace halation {

struct Measuring {
    const Lighting& lighting;
    uint32_t seed;
    std::function<bool(double done)> carry_on;
    SkySun sun = find_sun(lighting.stage.environment.data());
    Guide guide;
};

// Gives each patch its measurement, its direct light and its links. rays_of(patch) is rounded up.
void measure(const Measuring& measuring, PatchLights& lights, std::span<const int32_t> patches,
             const std::function<int(int32_t)>& rays_of);

// Changes only the hard light of each measurement.
void measure_hard_light(const Measuring& measuring, PatchLights& lights, std::span<const int32_t> patches);

// The small, bright places that light much of the rest, such as sunlight on a floor.
[[nodiscard]] Guide find_guide(const Measuring& measuring, const PatchLights& lights);

}  // namespace halation
