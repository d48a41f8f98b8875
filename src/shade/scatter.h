#pragma once

#include "core/sampling.h"
#include "shade/fibre.h"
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
                              const Bsdf& bsdf, const Outlook& view, Float hue = 0.f,
                              const FibreLobes* fibre = nullptr)
        : stage_(stage),
          material_(material),
          surface_(surface),
          bsdf_(bsdf),
          view_(view),
          fibre_(fibre),
          glass_(material, surface, bsdf, hue) {
        const Albedo albedo = albedo_of(material, bsdf, view);
        const Float broad = largest(albedo.broad),
                    glass = material.has_glass ? glass_.albedo(view.cosine) : Float(0.f);
        // A sharp highlight is dim overall, but nothing else would find it.
        const Float glossy = max(largest(albedo.glossy), 0.33f * broad * bsdf.f90 * (1.f - bsdf.roughness));
        const Float per_total = 1.f / max(broad + glossy + glass, 1e-20f);
        broad_odds_ = broad * per_total, glossy_odds_ = glossy * per_total, glass_odds_ = glass * per_total;
        if (material.has_coat) {
            const Float coat =
                max(bsdf.coat.albedo, 0.2f * bsdf.coat.strength * (1.f - bsdf.coat.roughness) * broad);
            coat_odds_ = min(coat / max(coat + broad + glossy + glass, 1e-20f), 0.99f);
        }
        if (!material.has_glass) return;
        scatter_ = GlassScatter(material, surface, bsdf, view.cosine);
        scatter_odds_ = glass_odds_ * scatter_.share;
        glass_odds_ -= scatter_odds_;
    }

    [[nodiscard]] HALATION_INLINE Float broad_odds() const { return broad_odds_; }

    [[nodiscard]] HALATION_INLINE Scattering evaluate(Float3 to_light) const {
        if (material_.measured) return evaluate_measured(material_, surface_, bsdf_, to_light);
        if (fibre_) return fibre_->evaluate(to_light);
        const Scattering below = evaluate_below_coat(to_light);
        if (!material_.has_coat) return below;
        const Scattering coat = bsdf_.coat.evaluate(surface_, to_light);
        return {below.value + coat.value, mix(below.pdf, coat.pdf, coat_odds_)};
    }

    // u.x picks the lobe, and what is left of it is used again, so that each lobe's samples stay evenly
    // spread.
    [[nodiscard]] HALATION_INLINE ScatterSample sample(Float2 u) const {
        if (material_.measured) {
            const Float3 to_light = sample_measured(material_, surface_, u);
            return {to_light, dot(surface_.normal, to_light) > 0.f};
        }
        if (fibre_) return {fibre_->sample(u), Int(0) == 0};
        const Float choice = u.x;
        if (material_.has_coat) u.x = reuse(choice, coat_odds_, 1.f - coat_odds_);
        const ScatterSample below = sample_below_coat(u);
        if (!material_.has_coat) return below;
        const Mask on_coat = choice < coat_odds_;
        const Float3 off_coat = sample_coat({reuse(choice, 0.f, coat_odds_), u.y});
        return {select(on_coat, off_coat, below.to_light),
                (on_coat && bsdf_.coat.reaches(surface_, off_coat)) || (!on_coat && below.valid)};
    }

private:
    [[nodiscard]] HALATION_INLINE Scattering evaluate_below_coat(Float3 to_light) const {
        const Float cos_light = dot(surface_.normal, to_light), cos_between = dot(surface_.to_eye, to_light);
        Outlook light;
        light.cosine = saturate(cos_light);
        complete_outlooks(stage_, material_, &bsdf_, 0, 1, &light);
        const HalfVector half = half_vector(view_.cosine, light.cosine, cos_between);
        const auto [glossy, glossy_pdf] =
            material_.has_grain
                ? grained_lobe(bsdf_.grain, surface_, view_, light, to_light)
                : Float2{
                      ggx_lobe(bsdf_.alpha2, half, view_.cosine, view_.masking, light.cosine, light.masking),
                      ggx_pdf(ggx_density(bsdf_.alpha2, half), view_.cosine, view_.masking)};
        Scattering result{
            HALATION_TARGET::evaluate(material_, bsdf_, view_, light, half, glossy) * light.cosine,
            broad_odds_ * (1 / pi) * light.cosine +
                select(cos_light > 0.f, glossy_odds_ * glossy_pdf, Float(0.f))};
        if (material_.has_conductor)
            result.value += conductor_lobe(material_, bsdf_, view_, light, half, glossy * light.cosine);
        if (!material_.has_glass) return result;
        const Scattering glass = glass_.evaluate(view_.cosine, cos_light, cos_between),
                         scatter = scatter_.evaluate(cos_light);
        return {result.value + glass.value + scatter.value,
                result.pdf + glass_odds_ * glass.pdf + scatter_odds_ * scatter.pdf};
    }

    [[nodiscard]] HALATION_LOOP Float3 sample_coat(Float2 u) const {
        const Axes axes(bsdf_.coat.normal);
        const Float alpha = sqrt(bsdf_.coat.alpha2);
        const Float3 to_eye = axes.to_local(surface_.to_eye);
        return normalize(axes.to_world(reflect(to_eye, sample_visible_normal(to_eye, {alpha, alpha}, u))));
    }

    [[nodiscard]] HALATION_INLINE ScatterSample sample_below_coat(Float2 u) const {
        const Axes axes =
            material_.has_grain ? Axes(surface_.normal, bsdf_.grain.direction) : Axes(surface_.normal);
        const Float3 to_eye = axes.to_local(surface_.to_eye);
        const Float choice = u.x;
        u.x = select(choice < broad_odds_, reuse(choice, 0.f, broad_odds_),
                     reuse(choice, broad_odds_, 1.f - broad_odds_));
        // Glass also chooses by the microfacet, so there the two must be independent.
        if (material_.has_glass) u.x = unit_float(hash(as_bits(bits_of(choice))));
        Float2 alpha{sqrt(bsdf_.alpha2), sqrt(bsdf_.alpha2)};
        // Glass has no grain.
        if (material_.has_grain) alpha.x = select(choice < 1.f - glass_odds_, bsdf_.grain.alpha, alpha.x);
        const Float3 facet = sample_visible_normal(to_eye, alpha, u);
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

    const StageData& stage_;
    const StageMaterial& material_;
    const Surface& surface_;
    const Bsdf& bsdf_;
    const Outlook& view_;
    const FibreLobes* fibre_;  // If set, it stands for all the rest.
    const GlassLobes glass_;
    GlassScatter scatter_;  // Only with glass.
    Float coat_odds_;       // The others are of what it leaves.
    Float broad_odds_, glossy_odds_, glass_odds_, scatter_odds_;
};

}  // namespace halation::HALATION_TARGET
