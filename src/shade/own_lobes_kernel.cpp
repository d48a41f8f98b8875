#include "shade/bsdf.h"
#include "stage/conductor.h"
#include "stage/measured_view.h"

namespace halation::HALATION_TARGET {
namespace {

HALATION_LOOP Float3 metal_reflectance(const StageMaterial& material, Float cosine) {
    return conductor_reflectance(material.conductor, cosine);
}

// Over the hemisphere, weighted by the cosine: Gauss's rule of two points for that weight.
HALATION_INLINE Float3 mean_metal_reflectance(const StageMaterial& material) {
    return mix(metal_reflectance(material, 0.3550510f), metal_reflectance(material, 0.8449490f), 0.6360828f);
}

// Of the single bounce. The table knows the mean of Schlick's weight over the lobe, and so the cosine at
// which its facets are typically met.
HALATION_INLINE Float3 conductor_albedo(const StageData& stage, const StageMaterial& material,
                                        const Bsdf& bsdf, Float cosine) {
    const auto [lost, grazing] = LobeTable(stage.ggx_table, nullptr)(bsdf.row, cosine);
    const Float typical = 1.f - power(clamp(grazing / (1.f - lost), 1e-20f, 1.f), 0.2f);
    return metal_reflectance(material, mix(cosine, typical, saturate(10.f * bsdf.roughness))) * (1.f - lost);
}

HALATION_INLINE void give_conductor(const StageData& stage, const StageMaterial& material,
                                    const Surface& surface, const MetalFinish& metal, Bsdf& bsdf) {
    const Float cosine = cosine_to_eye(surface);
    Float3 mean = metal.color * mean_metal_reflectance(material);
    Float bare = metal.share;
    bsdf.f0 = bsdf.f0 - metal.f0 * metal.share;
    if (material.has_film) {  // Where it lies, the metal stays one of glTF's, with the film's colour.
        const Float3 f0 = f0_that_reflects(film_reflectance(material.film_ior, metal.film_nanometres,
                                                            metal.color * own_color(material), cosine),
                                           cosine);
        bsdf.f0 += f0 * (metal.share * bsdf.film);
        mean = mix(mean, each(f0, [](Float part) { return mean_of_schlick(part); }), bsdf.film);
        bare *= 1.f - bsdf.film;
    }
    bsdf.f0 = each(bsdf.f0, [](Float part) { return max(part, 0.f); });
    bsdf.f90 = max(bsdf.f90 - bare, 0.f);
    bsdf.conductor = metal.color * bare;
    bsdf.conductor_albedo = conductor_albedo(stage, material, bsdf, cosine);
    const Float lost = table_means(stage.ggx_table, bsdf.row).x;
    bsdf.scattered =
        each(mean, [&](Float fresnel) { return metal.share * scattered_color(min(fresnel, 1.f), lost); });
}

HALATION_INLINE void give_stand_in(const StandIn& fit, Float3 color, Bsdf& bsdf) {
    bsdf.roughness = fit.roughness, bsdf.alpha2 = ggx_alpha2(fit.roughness),
    bsdf.row = table_row(fit.roughness);
    bsdf.tint = color;
    bsdf.f0 = color * splat(fit.f0), bsdf.f90 = average(color) * fit.f90;
    bsdf.matte = color * splat(fit.matte), bsdf.matte_scale = 1 / pi;
    bsdf.left_terms = {1.f, 0.f, 0.f};
    bsdf.scattered = splat(0.f);
}

HALATION_LOOP Axes axes_on_surface(const StageMaterial& material, const Surface& surface) {
    Axes axes(surface.normal);
    if (material.measured->phi_count > 1) {
        const Float2 turn{material.grain_turn.x, material.grain_turn.y};
        const Float3 level = cross({0.f, 1.f, 0.f}, surface.normal);
        const Float3 grain = material.has_tangent ? along_surface(surface, turn)
                                                  : level * turn.x + cross(surface.normal, level) * turn.y;
        axes = {surface.normal, select(dot(grain, grain) > 1e-8f, normalize(grain), axes.x)};
    }
    return table_axes(*material.measured, axes, surface.to_eye);
}

HALATION_LOOP Scattering read_from_table(const StageMeasured& measured, Float3 to_eye, Float3 to_light) {
    const MeasuredView view(measured, to_eye);
    const TableReading reading = view.read(to_light);
    return {reading.value, view.pdf(reading)};
}

HALATION_LOOP Float3 sample_from_table(const StageMeasured& measured, Float3 to_eye, Float2 u) {
    return MeasuredView(measured, to_eye).sample(u);
}

}  // namespace

HALATION_SHARED void give_own_lobes(const StageData& stage, const StageMaterial& material,
                                    const Surface& surface, const MetalFinish& metal, Bsdf& bsdf) {
    material.measured ? give_stand_in(material.measured->stand_in, metal.color, bsdf)
                      : give_conductor(stage, material, surface, metal, bsdf);
}

HALATION_SHARED Float3 own_color(const StageMaterial& material) {
    if (material.has_conductor) return metal_reflectance(material, 1.f);
    return splat(material.measured->stand_in.matte) + splat(material.measured->stand_in.f0);
}

HALATION_SHARED Float3 conductor_lobe(const StageMaterial& material, const Bsdf& bsdf, const Outlook& view,
                                      const Outlook& light, const HalfVector& half, Float glossy) {
    if (material.has_sheen) glossy *= under_sheen(bsdf, max(view.sheen_albedo, light.sheen_albedo));
    return bsdf.conductor * metal_reflectance(material, min(0.5f * sqrt(half.length2), 1.f)) * glossy;
}

HALATION_SHARED Scattering evaluate_measured(const StageMaterial& material, const Surface& surface,
                                             const Bsdf& bsdf, Float3 to_light) {
    const Axes axes = axes_on_surface(material, surface);
    const Float3 local = axes.to_local(to_light);
    const Scattering reading = read_from_table(*material.measured, axes.to_local(surface.to_eye), local);
    // Where the matte lobe's light is known ahead of time, the Bsdf has lost that lobe. So must the table.
    const Float3 known = (bsdf.tint * splat(material.measured->stand_in.matte) - bsdf.matte) * (1 / pi);
    const auto rest = [&](Float part, Float matte) {
        return part - min(matte * max(local.z, 0.f), max(part, 0.f));
    };
    const Float3 whole = reading.value * bsdf.tint;
    return {{rest(whole.x, known.x), rest(whole.y, known.y), rest(whole.z, known.z)}, reading.pdf};
}

HALATION_SHARED Float3 sample_measured(const StageMaterial& material, const Surface& surface, Float2 u) {
    const Axes axes = axes_on_surface(material, surface);
    return normalize(axes.to_world(sample_from_table(*material.measured, axes.to_local(surface.to_eye), u)));
}

HALATION_SHARED Float3 evaluate_own_lobes(const StageData& stage, const StageMaterial& material,
                                          const Surface& surface, const Bsdf& bsdf, const Outlook& view,
                                          Float3 to_light) {
    if (material.measured) return evaluate_measured(material, surface, bsdf, to_light).value;
    Outlook light;
    light.cosine = saturate(dot(surface.normal, to_light));
    complete_outlooks(stage, material, &bsdf, 0, 1, &light);
    const HalfVector half = half_vector(view.cosine, light.cosine, dot(surface.to_eye, to_light));
    const Float glossy = material.has_grain ? grained_lobe(bsdf.grain, surface, view, light, to_light).x
                                            : ggx_lobe(bsdf.alpha2, half, view.cosine, view.masking,
                                                       light.cosine, light.masking);
    return (evaluate(material, bsdf, view, light, half, glossy) +
            conductor_lobe(material, bsdf, view, light, half, glossy)) *
           light.cosine;
}

}  // namespace halation::HALATION_TARGET
