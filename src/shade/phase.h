#pragma once

// Henyey and Greenstein 1941, "Diffuse Radiation in the Galaxy". g is the mean cosine of the turn.
#include "core/sampling.h"

namespace halation::HALATION_TARGET {

// It is its own pdf. The cosine is 1 for light that goes straight on.
HALATION_INLINE Float phase(Float g, Float cosine) {
    const Float root = rsqrt(square(g - cosine) + max(1.f - square(cosine), 0.f));
    return (1 / (4 * pi)) * (1.f - square(g)) * root * square(root);
}

// The usual inverse of its distribution, rearranged so as not to divide by g.
HALATION_INLINE Float3 sample_phase(Float g, Float3 onwards, Float2 u) {
    const Float even = 2.f * u.x - 1.f, t = (even + g) / (1.f + g * even);
    return normalize(Axes(onwards).to_world(on_sphere(t + 0.5f * g * (1.f - square(t)), u.y)));
}

}  // namespace halation::HALATION_TARGET
