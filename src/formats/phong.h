#pragma once

// What the readers of formats with Phong's materials share.
#include <algorithm>
#include <cmath>

#include "formats/source.h"

namespace halation::phong {

[[nodiscard]] inline float saturate(float value) { return std::clamp(value, 0.f, 1.f); }

// A Phong lobe is as wide as a microfacet one of alpha = sqrt(2 / (exponent + 2)), and roughness is
// sqrt(alpha).
[[nodiscard]] inline float roughness_for(float exponent) { return std::pow(2 / (exponent + 2), 0.25f); }

// A highlight as strong as plastic's, or stronger, is a whole one.
[[nodiscard]] inline float specular_for(const Vec3f& highlight) {
    constexpr float plastic_reflectance = 0.04f;
    return saturate(std::max({highlight.r, highlight.g, highlight.b}) / plastic_reflectance);
}

// Nobody means a whole model to be invisible, but programs disagree on which end of the scale is clear.
inline void reveal_if_all_invisible(Source& source, AlphaMode mode, std::string_view warning) {
    std::vector<Material>& materials = source.scene.materials;
    if (std::ranges::any_of(materials, [](const Material& material) { return material.alpha > 0; })) return;
    for (Material& material : materials) material.alpha = 1, material.alpha_mode = mode;
    source.warn(warning);
}

}  // namespace halation::phong
