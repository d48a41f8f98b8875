#pragma once

// glTF's metallic-roughness material, made to conserve energy. It is the sum of three reciprocal lobes:
//  - glossy: light that bounces off one microfacet;
//  - scattered: on metals, the light which that lobe loses between microfacets (Kulla and Conty 2017,
//    "Revisiting Physically Based Shading at Imageworks");
//  - matte: on non-metals, what the highlight leaves (Kelemen and Szirmay-Kalos 2001, "A Microfacet Based
//    Coupled Specular-Matte BRDF Model").
// So a white surface under an even sky is as bright as the sky, at any roughness. Sheen lies on top of them.
#include "shade/finish.h"
#include "shade/lobes.h"

namespace halation::HALATION_TARGET {

// All that depends on neither the eye nor the light. Lobes that the material lacks are left unset.
struct Bsdf {
    Float roughness, alpha2, occlusion;
    Int row;  // Of the GGX table.
    Float3 f0;
    Float f90;
    Float3 left_terms;  // What a non-metal's highlight leaves is x + y lost + z grazing.
    // Each broad lobe is its colour, times a share at the eye, times the same at the light, times its scale.
    Float3 matte, scattered;
    Float matte_scale, scattered_scale;
    Float3 sheen;
    Float sheen_inverse_alpha;
    Int sheen_row;
    Float glass;  // Its share, which the lobes above have left to shade/glass.h.
    Float3 tint;

    [[nodiscard]] HALATION_INLINE Float left(Float lost, Float grazing) const {
        return left_terms.x + left_terms.y * lost + left_terms.z * grazing;
    }
};

template <int MaxCount>
HALATION_INLINE void make_bsdf(const StageData& stage, const StageMaterial& material,
                               const Finishes<MaxCount>& finishes, int i, Bsdf& bsdf) {
    const Float3 color = finishes.at(base_color, i);
    const Float metal = finishes.at(metallic, i), plastic_f90 = finishes.at(specular, i);
    const Float3 plastic =
        each(finishes.at(plastic_f0, i), [&](Float f0) { return min(f0, 1.f) * plastic_f90; });
    bsdf.roughness = saturate(finishes.at(roughness, i));
    bsdf.alpha2 = square(max(square(bsdf.roughness), tables::ggx_min_alpha));
    bsdf.occlusion = mix(1.f, finishes.at(occlusion, i), material.occlusion_strength);
    bsdf.row = table_row(bsdf.roughness);
    bsdf.f0 = mix(plastic, color, metal);
    bsdf.f90 = mix(plastic_f90, 1.f, metal);

    const auto [mean_lost, mean_grazing] = table_means(stage.ggx_table, bsdf.row);
    bsdf.left_terms = {1.f - largest(plastic), largest(plastic), largest(plastic) - plastic_f90};
    bsdf.matte = color * (1.f - metal);
    bsdf.matte_scale = (1 / pi) * fast_reciprocal(max(bsdf.left(mean_lost, mean_grazing), 1e-9f));
    if (material.has_glass) {
        bsdf.glass = (1.f - metal) * saturate(finishes.at(transmission, i));
        bsdf.tint = color;
        bsdf.f0 = bsdf.f0 - plastic * bsdf.glass;
        bsdf.f90 = bsdf.f90 - plastic_f90 * bsdf.glass;
        bsdf.matte = bsdf.matte - color * bsdf.glass;
    }
    if (material.has_metal) {
        bsdf.scattered = each(color, [&, lost = mean_lost](Float f0) {
            const Float fresnel = min(f0, 1.f) * (20.f / 21) + 1.f / 21;  // The mean of Schlick's term.
            return metal * (1.f - lost) * square(fresnel) * fast_reciprocal(1.f - fresnel * lost);
        });
        bsdf.scattered_scale = (1 / pi) * fast_reciprocal(max(mean_lost, 1e-9f));
    }
    if (material.has_sheen) {
        bsdf.sheen = finishes.at(sheen_color, i);
        bsdf.sheen_inverse_alpha =
            1.f / max(square(finishes.at(sheen_roughness, i)), tables::sheen_min_alpha);
        bsdf.sheen_row = table_row(finishes.at(sheen_roughness, i));
    }
}

// What a Bsdf's tables say of one direction, to the eye or to a light.
struct Outlook {
    Float cosine;
    Float lost, grazing;
    Float left, masking;  // By a non-metal's highlight; and ggx_masking.
    Float sheen_albedo, sheen_masking;
};

// The outlooks must have their cosines. `step` is 0 if one Bsdf serves them all, else 1.
HALATION_INLINE void complete_outlooks(const StageData& stage, const StageMaterial& material,
                                       const Bsdf* bsdfs, int step, int count, Outlook* __restrict outlooks) {
    const LobeTable ggx(stage.ggx_table, material.has_roughness_map ? nullptr : &bsdfs->row);
    for (int i = 0; i < count; ++i) {
        const Float2 values = ggx(bsdfs[i * step].row, outlooks[i].cosine);
        outlooks[i].lost = values.x, outlooks[i].grazing = values.y;
        outlooks[i].left = bsdfs[i * step].left(values.x, values.y);
        outlooks[i].masking = ggx_masking(bsdfs[i * step].alpha2, outlooks[i].cosine);
    }
    if (!material.has_sheen) return;
    const LobeTable sheen(stage.sheen_table, nullptr);
    for (int i = 0; i < count; ++i) {
        const Float2 values = sheen(bsdfs[i * step].sheen_row, outlooks[i].cosine);
        outlooks[i].sheen_albedo = values.x, outlooks[i].sheen_masking = values.y;
    }
}

// A normal that was interpolated or bent may face away from the eye; it is then taken as seen edge-on.
HALATION_INLINE Float cosine_to_eye(const Surface& surface) {
    return clamp(dot(surface.normal, surface.to_eye), 1e-4f, 1.f);
}

// The share of the light that gets past the sheen, by KHR_materials_sheen's albedo scaling.
HALATION_INLINE Float under_sheen(const Bsdf& bsdf, Float sheen_albedo) {
    return max(1.f - largest(bsdf.sheen) * sheen_albedo, 0.f);
}

// The BRDF, without the light's cosine.
HALATION_INLINE Float3 evaluate(const StageMaterial& material, const Bsdf& bsdf, const Outlook& view,
                                const Outlook& light, Float cos_between) {
    const HalfVector half = half_vector(view.cosine, light.cosine, cos_between);
    const Float glossy = ggx_lobe(bsdf.alpha2, half, view.cosine, view.masking, light.cosine, light.masking);
    const Float glancing = glossy * half.schlick_weight();
    const Float matte = view.left * bsdf.matte_scale * light.left;
    Float3 value = bsdf.matte * matte + (bsdf.f0 * (glossy - glancing) + splat(bsdf.f90 * glancing));
    if (material.has_metal) value += bsdf.scattered * (view.lost * bsdf.scattered_scale * light.lost);
    if (!material.has_sheen) return value;
    return value * under_sheen(bsdf, max(view.sheen_albedo, light.sheen_albedo)) +
           bsdf.sheen * sheen_lobe(bsdf.sheen_inverse_alpha, half, view.cosine, view.sheen_masking,
                                   light.cosine, light.sheen_masking);
}

// How much of an even sky is reflected by the glossy lobe, and by all the others.
struct Albedo {
    Float3 glossy, broad;
};

HALATION_INLINE Albedo albedo_of(const StageMaterial& material, const Bsdf& bsdf, const Outlook& view) {
    Albedo albedo{bsdf.f0 * (1.f - view.lost - view.grazing) + splat(bsdf.f90 * view.grazing),
                  bsdf.matte * view.left};
    if (material.has_metal) albedo.broad += bsdf.scattered * view.lost;
    if (!material.has_sheen) return albedo;
    const Float under = under_sheen(bsdf, view.sheen_albedo);
    return {albedo.glossy * under, albedo.broad * under + bsdf.sheen * view.sheen_albedo};
}

}  // namespace halation::HALATION_TARGET
