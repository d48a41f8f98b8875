#pragma once

// Image-based light, by the split sum of Karis 2013, "Real Shading in Unreal Engine 4": the environment as
// blurred by a lobe, times that lobe's albedo.
#include "image/panorama.h"
#include "shade/bsdf.h"

namespace halation::HALATION_TARGET {

// The direction need not be of unit length.
HALATION_INLINE Float2 panorama_uv(const StageEnvironment& environment, Float3 direction) {
    const Float x = dot(direction, splat(environment.axes[0]));
    const Float y = dot(direction, splat(environment.axes[1]));
    const Float z = dot(direction, splat(environment.axes[2]));
    return {0.5f + atan2_turns(z, x), 2.f * atan2_turns(sqrt(square(x) + square(z)), y)};
}

HALATION_INLINE Float3 panorama_level(const StageEnvironment& environment, Float2 uv, Int level,
                                      Float share) {
    const Quad quad =
        find_quad(environment.levels, level, uv, Wrap::repeat, Wrap::clamp, share * environment.intensity);
    const Gather top(quad.top_left << 2), bottom((quad.top_left + quad.row_length) << 2);
    const auto* words = reinterpret_cast<const float*>(environment.texels);
    return xyz(top(words)) * quad.weights.x + xyz(top(words + 4)) * quad.weights.y +
           xyz(bottom(words)) * quad.weights.z + xyz(bottom(words + 4)) * quad.weights.w;
}

// What a ray that hits nothing sees.
HALATION_INLINE Float3 sky_radiance(const StageEnvironment& environment, Float3 direction) {
    return panorama_level(environment, panorama_uv(environment, direction), 0, 1.f);
}

HALATION_INLINE Float3 reflect_environment(const StageEnvironment& environment, const StageMaterial& material,
                                           const Surface& surface, const Bsdf& bsdf, const Outlook& view,
                                           Float glossy_share = 1.f) {
    constexpr int last_level = panorama_level_count - 1;
    const Float roughness = bsdf.roughness;
    const Float3 mirrored = surface.normal * (2.f * view.cosine) - surface.to_eye;
    // A rough lobe leans from the mirror direction towards the normal (Lagarde and de Rousiers 2014, "Moving
    // Frostbite to Physically Based Rendering").
    const Float alpha = square(roughness);
    const Float2 uv =
        panorama_uv(environment, mix(surface.normal, mirrored, (1.f - alpha) * (sqrt(1.f - alpha) + alpha)));
    const Float level = roughness * float(last_level);
    const Float sharper = min(floor(level), float(last_level - 1)), blend = level - sharper;
    const Float3 glossy = panorama_level(environment, uv, to_index(sharper), 1.f - blend) +
                          panorama_level(environment, uv, to_index(sharper) + 1, blend);
    const Float3 broad =
        panorama_level(environment, panorama_uv(environment, surface.normal), last_level, 1.f);
    const Albedo albedo = albedo_of(material, bsdf, view);
    return (glossy * albedo.glossy * glossy_share + broad * albedo.broad) * bsdf.occlusion;
}

}  // namespace halation::HALATION_TARGET
