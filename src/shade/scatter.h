#pragma once

#include "core/sampling.h"
#include "shade/glass.h"

namespace halation::HALATION_TARGET {

struct ScatterSample {
    Float3 to_light;
    Mask valid;  // A microfacet may send light to the wrong side of the surface.
};

// The whole material at a vector of surfaces, for the renderers that follow rays: its value in any direction,
// and directions in proportion to that.
class Scatterer {
public:
    HALATION_INLINE Scatterer(const StageData& stage, const StageMaterial& material, const Surface& surface,
                              const Bsdf& bsdf, const Outlook& view)
        : stage_(stage),
          material_(material),
          surface_(surface),
          bsdf_(bsdf),
          view_(view),
          glass_(material, surface, bsdf) {
        const Albedo albedo = albedo_of(material, bsdf, view);
        const Float broad = largest(albedo.broad),
                    glass = material.has_glass ? glass_.albedo(view.cosine) : Float(0.f);
        // A sharp highlight is dim overall, but nothing else would find it.
        const Float glossy = max(largest(albedo.glossy), 0.33f * broad * bsdf.f90 * (1.f - bsdf.roughness));
        const Float per_total = 1.f / max(broad + glossy + glass, 1e-20f);
        broad_odds_ = broad * per_total, glossy_odds_ = glossy * per_total, glass_odds_ = glass * per_total;
        if (!material.has_glass) return;
        scatter_ = GlassScatter(material, surface, bsdf, view.cosine);
        scatter_odds_ = glass_odds_ * scatter_.share;
        glass_odds_ -= scatter_odds_;
    }

    [[nodiscard]] HALATION_INLINE Float broad_odds() const { return broad_odds_; }

    [[nodiscard]] HALATION_INLINE Scattering evaluate(Float3 to_light) const {
        const Float cos_light = dot(surface_.normal, to_light), cos_between = dot(surface_.to_eye, to_light);
        Outlook light;
        light.cosine = saturate(cos_light);
        complete_outlooks(stage_, material_, &bsdf_, 0, 1, &light);
        const Float density = ggx_density(bsdf_.alpha2, half_vector(view_.cosine, light.cosine, cos_between));
        const Float glossy_pdf = 0.5f * density / (view_.cosine + view_.masking);
        Scattering result{
            HALATION_TARGET::evaluate(material_, bsdf_, view_, light, cos_between) * light.cosine,
            broad_odds_ * (1 / pi) * light.cosine +
                select(cos_light > 0.f, glossy_odds_ * glossy_pdf, Float(0.f))};
        if (!material_.has_glass) return result;
        const Scattering glass = glass_.evaluate(view_.cosine, cos_light, cos_between),
                         scatter = scatter_.evaluate(cos_light);
        return {result.value + glass.value + scatter.value,
                result.pdf + glass_odds_ * glass.pdf + scatter_odds_ * scatter.pdf};
    }

    // u.x picks the lobe, and what is left of it is used again, so that each lobe's samples stay evenly
    // spread.
    [[nodiscard]] HALATION_INLINE ScatterSample sample(Float2 u) const {
        const Axes axes(surface_.normal);
        const Float3 to_eye = axes.to_local(surface_.to_eye);
        const Float choice = u.x;
        u.x = select(choice < broad_odds_, reuse(choice, 0.f, broad_odds_),
                     reuse(choice, broad_odds_, 1.f - broad_odds_));
        // Glass also chooses by the microfacet, so there the two must be independent.
        if (material_.has_glass) u.x = unit_float(hash(as_bits(bits_of(choice))));
        const Float3 facet = sample_visible_normal(to_eye, sqrt(bsdf_.alpha2), u);
        Float3 to_light = select(choice < broad_odds_, sample_cosine(u), reflect(to_eye, facet));
        Mask valid = to_light.z > 0.f;
        if (material_.has_glass) {
            const Mask through = choice >= 1.f - glass_odds_ * glass_.odds_through(dot(facet, to_eye));
            to_light = select(through, glass_.through(to_eye, facet, {0.f, 0.f, 1.f}), to_light);
            const Float beyond_broad = choice - broad_odds_;
            const Mask diffused = beyond_broad >= 0.f && beyond_broad < scatter_odds_;
            const Float side =
                select(beyond_broad < scatter_odds_ * scatter_.through, Float(-1.f), Float(1.f));
            to_light = select(diffused, sample_cosine(u) * side, to_light);
            valid = diffused || (through && to_light.z < 0.f) || (!through && valid);
        }
        return {normalize(axes.to_world(to_light)), valid};
    }

private:
    const StageData& stage_;
    const StageMaterial& material_;
    const Surface& surface_;
    const Bsdf& bsdf_;
    const Outlook& view_;
    const GlassLobes glass_;
    GlassScatter scatter_;  // Only with glass.
    Float broad_odds_, glossy_odds_, glass_odds_, scatter_odds_;
};

}  // namespace halation::HALATION_TARGET
