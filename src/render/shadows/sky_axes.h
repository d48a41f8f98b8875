#pragma once

#include <array>

#include "stage/data.h"

namespace halation {

// A line through the scene that stands for two opposite parts of the sky.
struct SkyAxis {
    Vec3f direction;
    float solid_angle;    // Of each part, as a share of the whole sky.
    Vec3f ahead, behind;  // Their radiance times that.
};

inline constexpr int sky_axis_count = 64;

// The parts are small where the sky is bright. Neighbours in the list are neighbours in the sky.
[[nodiscard]] std::array<SkyAxis, sky_axis_count> find_sky_axes(const StageEnvironment& environment);

}  // namespace halation
