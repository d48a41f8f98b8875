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
    return xyz(filter_linear(environment.texels, find_quad(environment.levels, level, uv, Wrap::repeat,
                                                           Wrap::clamp, share * environment.intensity)));
}

// See CubeMap for the layout.
HALATION_LOOP Float3 cube_radiance(const StageEnvironment& environment, Float3 direction) {
    const Float x = dot(direction, splat(environment.axes[0]));
    const Float y = dot(direction, splat(environment.axes[1]));
    const Float z = dot(direction, splat(environment.axes[2]));
    const Mask on_x = abs(x) >= max(abs(y), abs(z)), on_y = !on_x && abs(y) >= abs(z);
    const Float major = select(on_x, x, select(on_y, y, z));
    const Float face = select(on_x, Float(0.f), select(on_y, Float(2.f), Float(4.f))) +
                       select(major < 0.f, Float(1.f), Float(0.f));
    const Float scale = (0.5f - 1 / environment.cube_faces->width) / max(abs(major), 1e-30f);
    const Float2 uv{0.5f + select(on_x, z, x) * scale, 0.5f + select(on_y, z, y) * scale};
    return xyz(
        filter_linear(environment.cube_texels, find_quad(environment.cube_faces, to_index(face), uv,
                                                         Wrap::clamp, Wrap::clamp, environment.intensity)));
}

// What a ray that hits nothing sees.
HALATION_INLINE Float3 sky_radiance(const StageEnvironment& environment, Float3 direction) {
    if (environment.cube_texels) return cube_radiance(environment, direction);
    return panorama_level(environment, panorama_uv(environment, direction), 0, 1.f);
}

HALATION_INLINE Float3 blurred_sky(const StageEnvironment& environment, Float3 direction, Float roughness) {
    constexpr int last_level = panorama_level_count - 1;
    const Float2 uv = panorama_uv(environment, direction);
    const Float level = roughness * float(last_level);
    const Float sharper = min(floor(level), float(last_level - 1)), blend = level - sharper;
    return panorama_level(environment, uv, to_index(sharper), 1.f - blend) +
           panorama_level(environment, uv, to_index(sharper) + 1, blend);
}

// A rough lobe leans from the mirror direction towards the normal (Lagarde and de Rousiers 2014, "Moving
// Frostbite to Physically Based Rendering").
HALATION_INLINE Float3 lobe_direction(Float3 normal, Float3 to_eye, Float cos_view, Float roughness) {
    const Float alpha = square(roughness);
    return mix(normal, normal * (2.f * cos_view) - to_eye, (1.f - alpha) * (sqrt(1.f - alpha) + alpha));
}

HALATION_INLINE Float3 mirrored_sky(const StageEnvironment& environment, Float3 normal, Float3 to_eye,
                                    Float cos_view, Float roughness) {
    return blurred_sky(environment, lobe_direction(normal, to_eye, cos_view, roughness), roughness);
}

// A streak is a row of round lobes, tilted along the grain by evenly spaced quantiles of GGX's slopes.
HALATION_LOOP Float3 streaked_sky(const StageEnvironment& environment, const Surface& surface,
                                  const Grain& grain) {
    constexpr int lobe_count = 9;
    const Float round_alpha = grain.alpha * max(grain.squeeze, 0.15f),
                spread = sqrt(max(square(grain.alpha) - square(round_alpha), 0.f));
    Float3 sum = splat(0.f);
    Float total = 0.f;
    for (int i = 0; i < lobe_count; ++i) {
        const float quantile = float(2 * i + 1 - lobe_count) / lobe_count;
        const Float3 tilted = surface.normal +
                              grain.direction * (spread * (quantile / sqrtf(1 - quantile * quantile))),
                     facet = normalize(tilted);
        const Float seen = max(dot(tilted, surface.to_eye), 1e-4f);
        const Float weight =
            seen * clamp(4.f * dot(reflect(surface.to_eye, facet), surface.normal), 1e-3f, 1.f);
        sum += mirrored_sky(environment, facet, surface.to_eye, saturate(dot(facet, surface.to_eye)),
                            sqrt(round_alpha)) *
               weight;
        total += weight;
    }
    return sum * (1.f / total);
}

// By all that is below the coat.
HALATION_INLINE Float3 reflect_environment(const StageEnvironment& environment, const StageMaterial& material,
                                           const Surface& surface, const Bsdf& bsdf, const Outlook& view,
                                           Float3 glossy_share, Float3 broad_share) {
    const Float3 glossy = material.has_grain ? streaked_sky(environment, surface, bsdf.grain)
                                             : mirrored_sky(environment, surface.normal, surface.to_eye,
                                                            view.cosine, bsdf.roughness);
    const Float3 broad =
        panorama_level(environment, panorama_uv(environment, surface.normal), panorama_level_count - 1, 1.f);
    const Albedo albedo = albedo_of(material, bsdf, view);
    return (glossy * albedo.glossy * glossy_share + broad * albedo.broad * broad_share) * bsdf.occlusion;
}

HALATION_LOOP Float3 environment_on_coat(const StageEnvironment& environment, const Surface& surface,
                                         const Bsdf& bsdf) {
    const Coat& coat = bsdf.coat;
    return mirrored_sky(environment, coat.normal, surface.to_eye, coat.cos_view, coat.roughness) *
           (coat.albedo * bsdf.occlusion);
}

}  // namespace halation::HALATION_TARGET
