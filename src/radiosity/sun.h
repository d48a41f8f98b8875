#pragma once

#include "stage/data.h"

namespace halation {

// A narrow cone of the sky that is taken for a directional light, so that elements can follow its shadows.
struct SkySun {
    Vec3f direction{0, 1, 0};
    float cosine = 2;  // Of its half angle. More than 1 if there is no sun.
    Vec3f lux{0};
};

// There is one if a good part of the sky's light comes from around its brightest point.
[[nodiscard]] SkySun find_sun(const StageEnvironment& sky);

}  // namespace halation
