#pragma once

#include <halation/appearance.h>

#include "core/lane_vectors.h"

namespace halation::HALATION_TARGET {

// Fresnel's equations for unpolarised light, from air into an index of eta + i k. With a + i b the square
// root of index^2 - sin^2, they need only a and a^2 + b^2.
HALATION_INLINE Float conductor_reflectance(float eta, float k, Float cosine) {
    const Float cos2 = square(cosine), sin2 = 1.f - cos2, real = (eta * eta - k * k) - sin2;
    const Float size = sqrt(square(real) + 4 * (eta * k) * (eta * k));
    // The larger of a and b is free of cancellation, and their product is eta k.
    const Float larger = sqrt(0.5f * (size + abs(real)) + 1e-30f);
    const Float twice = 2.f * cosine * select(real < 0.f, eta * k / larger, larger);
    const Float p_terms = cos2 * size + square(sin2) + 1e-30f, s_terms = size + cos2 + 1e-30f;
    const Float s = (s_terms - twice) / (s_terms + twice);
    return saturate(s * p_terms / (p_terms + twice * sin2));  // The mean of s, and of p as a multiple of it.
}

HALATION_INLINE Float3 conductor_reflectance(const Conductor& metal, Float cosine) {
    return {conductor_reflectance(metal.eta.r, metal.k.r, cosine),
            conductor_reflectance(metal.eta.g, metal.k.g, cosine),
            conductor_reflectance(metal.eta.b, metal.k.b, cosine)};
}

}  // namespace halation::HALATION_TARGET
