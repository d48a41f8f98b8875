#pragma once

// glTF's metallic-roughness material, made to conserve energy. It is the sum of three reciprocal lobes:
//  - light that bounces off one microfacet: GGX, height-correlated Smith masking and Schlick's Fresnel term,
//  as
//    in appendix B of the glTF 2.0 specification;
//  - on metals, the light which that lobe loses between microfacets (Kulla and Conty 2017, "Revisiting
//    Physically Based Shading at Imageworks");
//  - on non-metals, a matte lobe that gets what the highlight leaves (Kelemen and Szirmay-Kalos 2001, "A
//    Microfacet Based Coupled Specular-Matte BRDF Model").
// So a white surface under an even sky is exactly as bright as the sky, at any roughness.
#include "shade/surface.h"
#include "stage/tables.h"

namespace halation::HALATION_TARGET {

inline constexpr float plastic_f0 = 0.04f;  // Head-on reflectance at an index of refraction of 1.5.

// See stage/tables.h.
struct GgxAlbedo {
    Float lost, grazing;

    [[nodiscard]] HALATION_INLINE Float left_by_highlight(float specular) const {
        return (1 - specular * plastic_f0) + specular * plastic_f0 * lost -
               specular * (1 - plastic_f0) * grazing;
    }
};

HALATION_INLINE GgxAlbedo ggx_albedo(const float* table, Int row, Float cosine) {
    const Float position = saturate(cosine) * float(tables::ggx_cosine_steps);
    const Int cell = to_int(position);
    const Float fraction = position - to_float(cell);
    const Float4 values = Gather(row + (cell << 2))(table);
    return {values.x + values.z * fraction, values.y + values.w * fraction};
}

// The material as seen from one direction: all that does not depend on the light.
struct Bsdf {
    Float alpha2, cos_view, view_masking;
    Float3 f0;
    Float f90;
    Int albedo_row;
    GgxAlbedo view_albedo;
    // How much of an even sky each of the two broad lobes reflects, and what makes its shape integrate to 1.
    Float3 matte_albedo, scattered_albedo;
    Float matte_scale, scattered_scale;
};

HALATION_INLINE Float smith_masking(Float alpha2, Float cosine) {
    const Float squared = alpha2 + (1.f - alpha2) * square(cosine);
    return squared * fast_rsqrt(squared);
}

HALATION_INLINE void make_bsdf(const StageData& stage, const StageMaterial& material, const Surface& surface,
                               Bsdf& bsdf) {
    const Float roughness = saturate(surface.roughness), metallic = surface.metallic;
    bsdf.alpha2 = square(max(square(roughness), tables::ggx_min_alpha));
    bsdf.cos_view = max(dot(surface.normal, surface.to_eye), 1e-4f);
    bsdf.view_masking = smith_masking(bsdf.alpha2, bsdf.cos_view);
    bsdf.f0 = mix(splat(plastic_f0 * material.specular), surface.color, metallic);
    bsdf.f90 = mix(material.specular, 1.f, metallic);

    bsdf.albedo_row = round_to_int(roughness * float(tables::ggx_roughness_steps)) * tables::ggx_row_words;
    bsdf.view_albedo = ggx_albedo(stage.ggx_albedo, bsdf.albedo_row, bsdf.cos_view);
    const Float4 means = look_up(stage.ggx_albedo, bsdf.albedo_row + (tables::ggx_row_words - 4));
    const GgxAlbedo mean{means.x, means.y};

    bsdf.matte_albedo =
        surface.color * ((1.f - metallic) * bsdf.view_albedo.left_by_highlight(material.specular));
    bsdf.matte_scale = (1 / pi) / mean.left_by_highlight(material.specular);
    if (material.metallic == 0) return;
    bsdf.scattered_albedo = each(surface.color, [&](Float color) {
        const Float fresnel = (20.f * min(color, 1.f) + 1.f) * (1.f / 21);  // The mean of Schlick's term.
        return metallic * bsdf.view_albedo.lost * square(fresnel) * (1.f - mean.lost) *
               fast_reciprocal(1.f - fresnel * mean.lost);
    });
    bsdf.scattered_scale = (1 / pi) * fast_reciprocal(max(mean.lost, 1e-9f));
}

// The single-bounce lobe is f0 * head_on + f90 * glancing.
struct Glossy {
    Float head_on, glancing;
};

HALATION_INLINE Glossy glossy_lobe(const Surface& surface, const Bsdf& bsdf, Float3 to_light, Float cos_light) {
    // The half vector keeps its length, which cancels below.
    const Float3 half = surface.to_eye + to_light;
    const Float length2 = dot(half, half) + 1e-8f, height2 = square(dot(surface.normal, half));
    const Float spread = max(length2 - height2, 0.f) + bsdf.alpha2 * height2;
    const Float masking = cos_light * bsdf.view_masking + bsdf.cos_view * smith_masking(bsdf.alpha2, cos_light);
    const Float value = (0.5f / pi) * bsdf.alpha2 * square(length2) * fast_reciprocal(square(spread) * masking + 1e-36f);
    const Float versine = 1.f - 0.5f * length2 * fast_rsqrt(length2);  // 1 - the cosine of eye and half vector.
    const Float glancing = square(square(versine)) * (versine * value);
    return {value - glancing, glancing};
}

// The whole BRDF.
HALATION_INLINE Float3 add_lobes(const StageData& stage, const StageMaterial& material, const Bsdf& bsdf, const Glossy& glossy, Float cos_light) {
    const GgxAlbedo albedo = ggx_albedo(stage.ggx_albedo, bsdf.albedo_row, cos_light);
    Float3 value = bsdf.f0 * glossy.head_on + splat(bsdf.f90 * glossy.glancing) +
                   bsdf.matte_albedo * (bsdf.matte_scale * albedo.left_by_highlight(material.specular));
    if (material.metallic != 0) value += bsdf.scattered_albedo * (bsdf.scattered_scale * albedo.lost);
    return value;
}

// How much of an even sky the single-bounce lobe reflects.
HALATION_INLINE Float3 glossy_albedo(const Bsdf& bsdf) {
    const GgxAlbedo& albedo = bsdf.view_albedo;
    return bsdf.f0 * (1.f - albedo.lost - albedo.grazing) + splat(bsdf.f90 * albedo.grazing);
}

// And the other two together.
HALATION_INLINE Float3 broad_albedo(const StageMaterial& material, const Bsdf& bsdf) {
    return material.metallic == 0 ? bsdf.matte_albedo : bsdf.matte_albedo + bsdf.scattered_albedo;
}

}  // namespace halation::HALATION_TARGET
