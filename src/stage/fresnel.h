#pragma once

#include "core/lanes.h"

namespace halation::HALATION_TARGET {

struct Refraction {
    Float reflectance;  // Of unpolarised light, by Fresnel's equations; 1 in total internal reflection.
    Float cos_inside;   // By Snell's law.
};

// `eta` is the index of refraction behind the surface over that in front.
HALATION_INLINE Refraction refraction(Float cosine, Float eta) {
    const Float cos_inside = sqrt(max(1.f - (1.f - square(cosine)) / square(eta), 0.f));
    const Float s = (cosine - eta * cos_inside) / (cosine + eta * cos_inside);
    const Float p = (eta * cosine - cos_inside) / (eta * cosine + cos_inside);
    return {min(0.5f * (square(s) + square(p)), 1.f), cos_inside};
}

}  // namespace halation::HALATION_TARGET
