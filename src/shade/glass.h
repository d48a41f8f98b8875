#pragma once

// Smooth and rough glass (Walter et al. 2007, "Microfacet Models for Refraction through Rough Surfaces"). A
// thin wall bends no light: what passes is the reflection, mirrored in the wall, as
// KHR_materials_transmission has it.
//
// Radiance is not scaled by the square of the index of refraction. That cancels on the way out of a closed
// mesh, and would blacken the many models whose glass is not closed.
#include "shade/bsdf.h"

namespace halation::HALATION_TARGET {

class GlassLobes {
public:
    // `hue` runs from -1 for red light to 1 for blue.
    HALATION_INLINE GlassLobes(const StageMaterial& material, const Surface& surface, const Bsdf& bsdf,
                               Float hue = 0.f)
        : bsdf_(bsdf),
          solid_(material.solid),
          has_film_(material.has_film),
          eta_(material.ior + hue * material.dispersion),
          clear_(bsdf.roughness < (solid_ ? 0.f : clear_glass_roughness)) {
        if (solid_) eta_ = select(surface.side < 0.f, 1.f / eta_, eta_);
    }

    // What goes straight through thin, clear glass. The lobes leave that out.
    [[nodiscard]] HALATION_INLINE Float3 passing(Float cos_view) const {
        return bsdf_.tint * select(clear_, bsdf_.glass * (1.f - largest(reflectance(cos_view))), Float(0.f));
    }

    // Roughly what the lobes scatter.
    [[nodiscard]] HALATION_INLINE Float albedo(Float cos_view) const {
        return bsdf_.glass * select(clear_, largest(reflectance(cos_view)), Float(1.f));
    }

    [[nodiscard]] HALATION_INLINE Float3 reflectance(Float cosine) const {
        const Float bare = refraction(cosine, eta_).reflectance;
        if (!has_film_) return splat(bare);
        return mix(splat(bare), bsdf_.film_reflectance, select(bare < 1.f, bsdf_.film, Float(0.f)));
    }

    // Where light that goes through a microfacet comes from. `normal` is the surface's.
    [[nodiscard]] HALATION_INLINE Float3 through(Float3 to_eye, Float3 facet, Float3 normal) const {
        if (solid_) return refract(to_eye, facet, eta_, refraction(dot(facet, to_eye), eta_).cos_inside);
        const Float3 reflected = reflect(to_eye, facet);
        return reflected - normal * (2.f * dot(normal, reflected));
    }

    // The chance with which sampling goes through a microfacet seen at this cosine.
    [[nodiscard]] HALATION_INLINE Float odds_through(Float cosine) const {
        return select(clear_, Float(0.f), 1.f - largest(reflectance(cosine)));
    }

    // `cos_light` is negative behind the surface.
    [[nodiscard]] HALATION_INLINE Scattering evaluate(Float cos_view, Float cos_light,
                                                      Float cos_between) const {
        const Mask behind = cos_light < 0.f;
        const Float height = abs(cos_light);
        HalfVector half = half_vector(cos_view, height, cos_between + (height - cos_light) * cos_view);
        Float facet_cosine = 0.5f * sqrt(half.length2);
        Float spread = 0.25f;  // The facet's cosine, times the solid angle of facets for each of light.

        if (solid_) {  // Here the half vector is eye + eta light.
            const Float length2 = 1.f + square(eta_) + 2.f * eta_ * cos_between,
                        rise = cos_view + eta_ * cos_light;
            const Float upwards = select(rise < 0.f, -rsqrt(length2), rsqrt(length2));
            const Float to_eye = max((1.f + eta_ * cos_between) * upwards, 0.f),
                        to_light = max(-(cos_between + eta_) * upwards, 0.f);
            half = {select(behind, length2, half.length2), select(behind, square(rise), half.height2)};
            facet_cosine = select(behind, to_eye, facet_cosine);
            spread = select(behind, to_eye * to_light * square(eta_) / length2, spread);
        }
        const Float view_masking = ggx_masking(bsdf_.alpha2, cos_view);
        const Float facets = 2.f * spread * ggx_density(bsdf_.alpha2, half);
        const Float lobe = bsdf_.glass * facets * height /
                           (height * view_masking + cos_view * ggx_masking(bsdf_.alpha2, height));
        const Float odds = odds_through(facet_cosine);
        return {select(behind, bsdf_.tint * odds, reflectance(facet_cosine)) * lobe,
                select(behind, odds, 1.f - odds) * facets / (cos_view + view_masking)};
    }

private:
    const Bsdf& bsdf_;
    bool solid_, has_film_;
    Float eta_;
    Mask clear_;
};

// The light that rough glass would lose between its microfacets, sent on diffusely to both sides (Kulla and
// Conty 2017, "Revisiting Physically Based Shading at Imageworks").
class GlassScatter {
public:
    GlassScatter() = default;
    HALATION_INLINE GlassScatter(const StageMaterial& material, const Surface& surface, const Bsdf& bsdf,
                                 Float cos_view)
        : bsdf_(&bsdf),
          table_(material.glass_table),
          row_(table_row(bsdf.roughness)),
          on_back_(surface.side < 0.f) {
        const Float2 means = table_means(table_, row_);
        const Float front_mean = max(means.x, 1e-9f), back_mean = max(means.y, 1e-9f);
        // About nine tenths goes in, as at a smooth face. Reciprocity then fixes how much comes out.
        const Float ratio = front_mean / back_mean * (material.solid ? 1 / (material.ior * material.ior) : 1);
        const Float inwards = min(0.9f, 1.f / ratio);
        through = select(on_back_, inwards * ratio, inwards);
        near_scale_ = (1.f - through) / (pi * select(on_back_, back_mean, front_mean));
        far_scale_ = through / (pi * select(on_back_, front_mean, back_mean));
        const Mask clear = bsdf.roughness < (material.solid ? 0.f : clear_glass_roughness);
        share = select(clear, Float(0.f), lost(cos_view, on_back_));
    }

    [[nodiscard]] HALATION_INLINE Scattering evaluate(Float cos_light) const {
        const Mask behind = cos_light < 0.f;
        const Float height = min(abs(cos_light), 1.f);
        const Float lobe =
            bsdf_->glass * share * lost(height, (behind && !on_back_) || (!behind && on_back_)) * height;
        return {select(behind, bsdf_->tint * far_scale_, splat(near_scale_)) * lobe,
                select(behind, through, 1.f - through) * height * (1 / pi)};
    }

    Float share;    // Of the glass's light.
    Float through;  // The share of that which leaves on the far side.

private:
    [[nodiscard]] HALATION_INLINE Float lost(Float cosine, Mask from_back) const {
        const Float2 values = LobeTable(table_, nullptr)(row_, cosine);
        return max(select(from_back, values.y, values.x), 0.f);
    }

    const Bsdf* bsdf_;
    const float* table_;
    Int row_;
    Mask on_back_;
    Float near_scale_, far_scale_;
};

}  // namespace halation::HALATION_TARGET
