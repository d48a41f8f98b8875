#pragma once

// glTF's metallic-roughness material, made to conserve energy. It is the sum of three reciprocal lobes:
//  - glossy: light that bounces off one microfacet;
//  - scattered: on metals, the light which that lobe loses between microfacets (Kulla and Conty 2017,
//    "Revisiting Physically Based Shading at Imageworks");
//  - matte: on non-metals, what the highlight leaves (Kelemen and Szirmay-Kalos 2001, "A Microfacet Based
//    Coupled Specular-Matte BRDF Model").
// So a white surface under an even sky is as bright as the sky, at any roughness. Sheen lies on top of them,
// and a coat on top of that. Conductors and measured BRDFs change some of this: see shade/own_lobes.h.
#include "shade/coat.h"
#include "shade/finish.h"
#include "shade/grain.h"
#include "shade/own_lobes.h"
#include "shade/thin_film.h"

namespace halation::HALATION_TARGET {

// All that does not depend on the light. Lobes that the material lacks are left unset.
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
    Float sheen_strength, sheen_inverse_alpha;
    Int sheen_row;
    Float glass;              // Its share, which the lobes above have left to shade/glass.h.
    Float3 tint;              // Of glass, or of a measured BRDF.
    Float film;               // Its strength. It is already in `f0`, but glass has its own Fresnel term.
    Float3 film_reflectance;  // Towards the eye.
    Grain grain;
    Float3 conductor, conductor_albedo;  // What multiplies its highlight; and the highlight's own albedo.
    Coat coat;                           // Its albedo is already taken from all the above.

    [[nodiscard]] HALATION_INLINE Float left(Float lost, Float grazing) const {
        return left_terms.x + left_terms.y * lost + left_terms.z * grazing;
    }
};

// Whether one Bsdf cannot serve all of a material's surfaces.
HALATION_INLINE bool bsdf_varies(const StageMaterial& material) {
    return material.color_map_count > 0 || material.scalar_map_count > 0 || material.layout.color ||
           material.has_coat || material.has_grain || material.has_film || material.decor ||
           material.has_conductor;
}

HALATION_INLINE Float mean_of_schlick(Float f0) { return min(f0, 1.f) * (20.f / 21) + 1.f / 21; }

// Of all the bounces after the first, from the means of Fresnel's term and of what one bounce loses.
HALATION_INLINE Float scattered_color(Float fresnel, Float lost) {
    return (1.f - lost) * square(fresnel) * fast_reciprocal(1.f - fresnel * lost);
}

// A film's colour is that at the angle between the eye and the normal, rather than each microfacet's. It then
// acts as a new f0, and the tables of albedo still hold.
HALATION_LOOP void add_film(const StageMaterial& material, Float nanometres, Float cosine, Float3& metal_f0,
                            Float3& plastic_f0, Float& plastic_f90, Bsdf& bsdf) {
    bsdf.film_reflectance = film_reflectance(material.film_ior, nanometres, plastic_f0, cosine);
    plastic_f0 = mix(plastic_f0, f0_that_reflects(bsdf.film_reflectance, cosine), bsdf.film);
    plastic_f90 = mix(plastic_f90, 1.f, bsdf.film);
    if (!material.has_metal) return;
    const Float3 on_metal = film_reflectance(material.film_ior, nanometres, metal_f0, cosine);
    metal_f0 = mix(metal_f0, f0_that_reflects(on_metal, cosine), bsdf.film);
}

HALATION_LOOP void add_coat(const StageMaterial& material, Bsdf& bsdf) {
    const Float left = 1.f - bsdf.coat.albedo;
    bsdf.f0 = bsdf.f0 * left, bsdf.f90 *= left, bsdf.matte = bsdf.matte * left;
    if (material.has_metal) bsdf.scattered = bsdf.scattered * left;
    if (material.has_conductor) bsdf.conductor = bsdf.conductor * left;
    if (material.has_sheen) bsdf.sheen = bsdf.sheen * left;
    if (material.has_glass || material.shows_scenery) bsdf.glass *= left;
}

template <int MaxCount>
HALATION_INLINE void make_bsdf(const StageData& stage, const StageMaterial& material,
                               const Finishes<MaxCount>& finishes, int i, const Surface& surface,
                               Bsdf& bsdf) {
    const Float3 color = finishes.at(base_color, i);
    const Float metal = finishes.at(metallic, i);
    Float plastic_f90 = finishes.at(specular, i);
    Float3 metal_f0 = color,
           plastic = each(finishes.at(plastic_f0, i), [&](Float f0) { return min(f0, 1.f) * plastic_f90; });
    if (material.has_film) {
        // A film much thinner than a wavelength is no film.
        const Float nanometres = finishes.at(film_thickness, i);
        bsdf.film = saturate(finishes.at(film_strength, i)) * saturate(nanometres * 0.1f);
        add_film(material, nanometres, cosine_to_eye(surface), metal_f0, plastic, plastic_f90, bsdf);
    }
    bsdf.roughness = saturate(finishes.at(roughness, i));
    bsdf.alpha2 = ggx_alpha2(bsdf.roughness);
    bsdf.occlusion = finishes.at(occlusion, i);
    bsdf.row = table_row(bsdf.roughness);
    if (material.has_grain) {
        const Float x = finishes.at(grain_x, i), y = finishes.at(grain_y, i);
        const Vec2f turn = material.grain_turn;
        bsdf.grain = Grain(surface, {x * turn.x - y * turn.y, x * turn.y + y * turn.x},
                           finishes.at(grain_strength, i), bsdf.alpha2);
        bsdf.row = table_row(bsdf.grain.mean_roughness());
    }
    bsdf.f0 = mix(plastic, metal_f0, metal);
    bsdf.f90 = mix(plastic_f90, 1.f, metal);

    const auto [mean_lost, mean_grazing] = table_means(stage.ggx_table, bsdf.row);
    bsdf.left_terms = {1.f - largest(plastic), largest(plastic), largest(plastic) - plastic_f90};
    bsdf.matte = color * (1.f - metal);
    bsdf.matte_scale = (1 / pi) * fast_reciprocal(max(bsdf.left(mean_lost, mean_grazing), 1e-9f));
    if (material.has_glass || material.shows_scenery) {
        bsdf.glass = (1.f - metal) * saturate(finishes.at(transmission, i));
        bsdf.tint = color;
        bsdf.matte = bsdf.matte - color * bsdf.glass;
    }
    if (material.has_glass) {
        bsdf.f0 = bsdf.f0 - plastic * bsdf.glass;
        bsdf.f90 = bsdf.f90 - plastic_f90 * bsdf.glass;
    }
    if (material.has_metal) {
        bsdf.scattered = each(metal_f0, [&, lost = mean_lost](Float f0) {
            return metal * scattered_color(mean_of_schlick(f0), lost);
        });
        bsdf.scattered_scale = (1 / pi) * fast_reciprocal(max(mean_lost, 1e-9f));
        if (has_own_lobes(material))
            give_own_lobes(stage, material, surface, {color, metal_f0, metal, finishes.at(film_thickness, i)},
                           bsdf);
    }
    if (material.has_sheen) {
        bsdf.sheen = finishes.at(sheen_color, i);
        bsdf.sheen_strength = largest(bsdf.sheen);
        bsdf.sheen_inverse_alpha =
            1.f / max(square(finishes.at(sheen_roughness, i)), tables::sheen_min_alpha);
        bsdf.sheen_row = table_row(finishes.at(sheen_roughness, i));
    }
    if (material.has_coat) {
        bsdf.coat = Coat(stage, surface, finishes.at(coat_strength, i), finishes.at(coat_roughness, i));
        add_coat(material, bsdf);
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
    const LobeTable ggx(stage.ggx_table,
                        material.has_roughness_map || material.has_grain ? nullptr : &bsdfs->row);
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

// The share of the light that gets past the sheen, by KHR_materials_sheen's albedo scaling.
HALATION_INLINE Float under_sheen(const Bsdf& bsdf, Float sheen_albedo) {
    return max(1.f - bsdf.sheen_strength * sheen_albedo, 0.f);
}

// The glossy lobe with a grain: its value without Fresnel's term or the light's cosine, and its pdf.
HALATION_LOOP Float2 grained_lobe(const Grain& grain, const Surface& surface, const Outlook& view,
                                  const Outlook& light, Float3 to_light) {
    const Float density = grain.density(surface.normal, surface.to_eye + to_light);
    const Float view_masking = grain.masking(view.masking, dot(grain.direction, surface.to_eye)),
                light_masking = grain.masking(light.masking, dot(grain.direction, to_light));
    return {0.5f * density / (light.cosine * view_masking + view.cosine * light_masking),
            ggx_pdf(density, view.cosine, view_masking)};
}

// The BRDF below the coat, without the light's cosine, and without any own lobes. `glossy` is from ggx_lobe
// or grained_lobe.
HALATION_INLINE Float3 evaluate(const StageMaterial& material, const Bsdf& bsdf, const Outlook& view,
                                const Outlook& light, const HalfVector& half, Float glossy) {
    const Float glancing = glossy * half.schlick_weight();
    const Float matte = view.left * bsdf.matte_scale * light.left;
    Float3 value = bsdf.matte * matte + (bsdf.f0 * (glossy - glancing) + splat(bsdf.f90 * glancing));
    if (material.has_metal) value += bsdf.scattered * (view.lost * bsdf.scattered_scale * light.lost);
    if (!material.has_sheen) return value;
    return value * under_sheen(bsdf, max(view.sheen_albedo, light.sheen_albedo)) +
           bsdf.sheen * sheen_lobe(bsdf.sheen_inverse_alpha, half, view.cosine, view.sheen_masking,
                                   light.cosine, light.sheen_masking);
}

// The same, without a grain.
HALATION_INLINE Float3 evaluate(const StageMaterial& material, const Bsdf& bsdf, const Outlook& view,
                                const Outlook& light, const HalfVector& half) {
    return evaluate(material, bsdf, view, light, half,
                    ggx_lobe(bsdf.alpha2, half, view.cosine, view.masking, light.cosine, light.masking));
}

// How much of an even sky is reflected by the glossy lobe, and by all the others below the coat.
struct Albedo {
    Float3 glossy, broad;
};

HALATION_INLINE Albedo albedo_of(const StageMaterial& material, const Bsdf& bsdf, const Outlook& view) {
    Albedo albedo{bsdf.f0 * (1.f - view.lost - view.grazing) + splat(bsdf.f90 * view.grazing),
                  bsdf.matte * view.left};
    if (material.has_metal) {
        albedo.broad += bsdf.scattered * view.lost;
        if (material.has_conductor) albedo.glossy += bsdf.conductor * bsdf.conductor_albedo;
    }
    if (!material.has_sheen) return albedo;
    const Float under = under_sheen(bsdf, view.sheen_albedo);
    return {albedo.glossy * under, albedo.broad * under + bsdf.sheen * view.sheen_albedo};
}

}  // namespace halation::HALATION_TARGET
