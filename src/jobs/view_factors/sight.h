#pragma once

// Lines between two quads, to find how much of their exchange is blocked.
#include <halation/math.h>

#include <span>

#include "jobs/view_factors/sobol.h"

namespace halation::factors {

// A blocker, as the equations of planes: its own, and one through each edge that is positive inside.
struct Screen {
    Vec4f plane;
    std::array<Vec4f, 4> edges;
};

// Its lengths are near 1, and so are its coordinates.
struct Sight {
    std::array<Vec3f, 4> from, to;
    Vec3f from_normal, to_normal;
    int count;  // Of lines: a power of two, from 16 to sobol_count.
    SobolPoint shift;
    std::span<const Screen> screens;
};

// Each weight is in proportion to the light that passes along the line.
struct SightLines {
    std::array<Vec4f, sobol_count> starts_and_weights, ends;
};

}  // namespace halation::factors
