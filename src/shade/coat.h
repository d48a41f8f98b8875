#pragma once

// KHR_materials_clearcoat: a colourless GGX lobe with a normal of its own, over everything else. What it
// reflects towards the eye is taken from what lies below.
#include "shade/lobes.h"
#include "shade/surface.h"

namespace halation::HALATION_TARGET {

struct Coat {
    static constexpr float f0 = 0.04f;

    Coat() = default;
    HALATION_INLINE Coat(const StageData& stage, const Surface& surface, Float coat_strength,
                         Float coat_roughness)
        : normal(facing(surface.coat_normal, surface.to_eye)),
          strength(saturate(coat_strength)),
          roughness(saturate(coat_roughness)),
          alpha2(ggx_alpha2(roughness)),
          cos_view(clamp(dot(normal, surface.to_eye), 1e-4f, 1.f)) {
        const auto [lost, grazing] = LobeTable(stage.ggx_table, nullptr)(table_row(roughness), cos_view);
        albedo = strength * (f0 * (1.f - lost - grazing) + grazing);
    }

    [[nodiscard]] HALATION_INLINE Scattering evaluate(const Surface& surface, Float3 to_light) const {
        const Float cos_light = saturate(dot(normal, to_light)), masking = ggx_masking(alpha2, cos_view);
        const HalfVector half = half_vector(cos_view, cos_light, dot(surface.to_eye, to_light));
        const Float lobe =
            ggx_lobe(alpha2, half, cos_view, masking, cos_light, ggx_masking(alpha2, cos_light));
        const Float lit = select(reaches(surface, to_light), Float(1.f), Float(0.f));
        return {splat(lit * strength * mix(f0, 1.f, half.schlick_weight()) * lobe * cos_light),
                lit * ggx_pdf(ggx_density(alpha2, half), cos_view, masking)};
    }

    [[nodiscard]] HALATION_INLINE Mask reaches(const Surface& surface, Float3 to_light) const {
        return min(dot(normal, to_light), dot(surface.normal, to_light)) > 0.f;
    }

    Float3 normal;
    Float strength, roughness, alpha2, cos_view;
    Float albedo;
};

}  // namespace halation::HALATION_TARGET
