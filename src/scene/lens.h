#pragma once

#include "core/lanes.h"

namespace halation::HALATION_TARGET {

// OpenCV's model of a lens, after Brown 1966, "Decentering Distortion of Lenses": from where a pinhole would
// put a point, at a focal length of 1, to where the lens does. `k` is a Distortion.
template <class Number, class Coefficient>
HALATION_INLINE void distort(const Coefficient* k, Number& x, Number& y) {
    const Number r2 = x * x + y * y, xy = x * y, one = 1.f;
    const Number radial =
        (one + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) / (one + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
    x = x * radial + 2 * k[2] * xy + k[3] * (r2 + 2.f * x * x) + r2 * (k[8] + r2 * k[9]);
    y = y * radial + 2 * k[3] * xy + k[2] * (r2 + 2.f * y * y) + r2 * (k[10] + r2 * k[11]);
}

}  // namespace halation::HALATION_TARGET
