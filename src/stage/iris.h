#pragma once

// The shape of an aperture whose area is pi: round if it has no blades, else a polygon with a corner on top.
#include "core/lane_vectors.h"

namespace halation::HALATION_TARGET {

// To its corners.
HALATION_INLINE float iris_reach(int blades) {
    const float sector = 2 * pi / float(blades < 3 ? 1 : blades);
    return blades < 3 ? 1 : sqrtf(sector / sinf(sector));
}

// Even over it, if `u` is over the unit square. u.x is the share of the area that lies further in.
HALATION_INLINE Float2 point_on_iris(int blades, Float2 u) {
    const auto on_circle = [](Float turns) { return Float2{sin_turns(turns), cos_turns(turns)}; };
    if (blades == 0) return on_circle(u.y) * sqrt(u.x);
    const Float sides = u.y * float(blades), side = floor(sides);
    const Float2 first = on_circle(side / float(blades)), second = on_circle((side + 1.f) / float(blades));
    return (first + (second - first) * (sides - side)) * (sqrt(u.x) * iris_reach(blades));
}

HALATION_INLINE Mask is_within_iris(int blades, Float2 point) {
    const Float radius = sqrt(square(point.x) + square(point.y));
    if (blades == 0) return radius <= 1.f;
    const Float sides = atan2_turns(point.x, point.y) * float(blades);
    return radius * cos_turns((sides - floor(sides) - 0.5f) / float(blades)) <=
           iris_reach(blades) * cosf(pi / float(blades));
}

}  // namespace halation::HALATION_TARGET
