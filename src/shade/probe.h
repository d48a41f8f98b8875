#pragma once

// Reflection mapping (Blinn and Newell 1976; Greene 1986): a surface mirrors a picture of the scene that was
// taken from one point near it.
#include "shade/environment.h"

namespace halation::HALATION_TARGET {

// Corrects parallax (after Szirmay-Kalos et al. 2005, "Approximate Ray-Tracing on the GPU with Distance
// Impostors"): the scene is taken for a sphere about the probe, as far off as what the last guess showed, and
// the next guess is where the ray leaves that. Blurred distances only bend the picture, where sharp ones
// would tear thin things apart. Returns a direction from the probe.
HALATION_INLINE Float3 towards_hit(const StageProbe& probe, Float3 position, Float3 direction) {
    constexpr int distance_level = 3;
    const Float3 offset = position - splat(probe.position);
    const Float along = dot(offset, direction), nearest = 1.f / max(sqrt(dot(offset, offset)), 1e-15f);
    Float3 guess = direction;
    for (int step = 0; step < 3; ++step) {
        const Quad quad = find_quad(probe.light.levels, distance_level, panorama_uv(probe.light, guess),
                                    Wrap::repeat, Wrap::clamp, 1.f);
        const Float nearness = min(filter_linear(probe.light.texels, quad).w, nearest);
        const Float3 start = offset * nearness;  // Within a sphere of radius 1.
        const Float ahead = along * nearness;
        guess = start + direction * (sqrt(max(1.f - dot(start, start) + square(ahead), 0.f)) - ahead);
    }
    return guess;
}

HALATION_LOOP Float3 mirrored_probe(const StageProbe& probe, const Surface& surface, Float3 normal,
                                    Float cos_view, Float roughness) {
    const Float3 direction = normalize(lobe_direction(normal, surface.to_eye, cos_view, roughness));
    return blurred_sky(probe.light, towards_hit(probe, surface.position, direction), roughness);
}

// These stand for the glossy part of reflect_environment, and for environment_on_coat.
HALATION_LOOP Float3 reflect_probe(const StageMaterial& material, const Surface& surface, const Bsdf& bsdf,
                                   const Outlook& view) {
    const StageProbe& probe = *material.probe;
    const Float3 light = material.has_grain
                             ? streaked_sky(probe.light, surface, bsdf.grain)
                             : mirrored_probe(probe, surface, surface.normal, view.cosine, bsdf.roughness);
    return light * albedo_of(material, bsdf, view).glossy * bsdf.occlusion;
}

HALATION_INLINE Float3 probe_on_coat(const StageMaterial& material, const Surface& surface,
                                     const Bsdf& bsdf) {
    const Coat& coat = bsdf.coat;
    return mirrored_probe(*material.probe, surface, coat.normal, coat.cos_view, coat.roughness) *
           (coat.albedo * bsdf.occlusion);
}

}  // namespace halation::HALATION_TARGET
