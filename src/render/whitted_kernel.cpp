// Whitted 1980, "An Improved Illumination Model for Shaded Display": each surface is lit as the rasterizer
// lights it, but for shadows, and smooth ones send on a reflected and a refracted ray. Nothing is random.
#include "render/fibre_preview.h"
#include "render/wavefront.h"
#include "shade/area_light.h"
#include "shade/classic.h"
#include "shade/lights.h"
#include "shade/probe.h"
#include "shade/sky_shadow.h"

namespace halation::HALATION_TARGET {
namespace {

class WhittedTracer {
public:
    static constexpr float footprint = 1;

    explicit WhittedTracer(Wavefront& wavefront) : wave_(wavefront), stage_(wavefront.stage) {}

    [[nodiscard]] static Float2 position(const Flight& flight, int sample_count) {
        Float2 within{0.f, 0.f};
        for (int sample = 0; sample < sample_count; ++sample) {
            const Mask mine = as_int(flight.index) == sample;
            const SamplePosition at = sample_position(sample, sample_count);
            within = {select(mine, Float(float(at.x) / subpixels), within.x),
                      select(mine, Float(float(at.y) / subpixels), within.y)};
        }
        return within;
    }

    void begin(int bounce) {
        passed_ = &wave_.next_queue(bounce);
        reflected_ = &wave_.next_queue(bounce + 1);
        off_coat_ = &wave_.next_queue(bounce + 1);
        for (RayQueue*& queue : refracted_) queue = &wave_.next_queue(bounce + 1);
    }

    void escape(int bounce, Mask active, const Flight& flight) {
        add_sky(active, flight.sample, bounce == 0 ? wave_.see_background(active, flight) : flight.weight,
                flight.ray.direction);
    }

    void shade(int bounce, const TracedBatch& batch) {
        for (int i = 0; i < batch.count; ++i) {
            if (batch.material.see_through) {
                const Flight flight = batch.passed(i, batch.passing(i));
                passed_->push(batch.active[i] && largest(flight.weight) > 0.f, flight);
            }
            const Float3 arriving = batch.arriving_weight(i), weight = arriving * batch.alphas[i];
            if (bounce == 0 && batch.material.unlit) {
                wave_.see_unlit(batch, i, arriving);
                continue;
            }
            add(batch.active[i], batch.flights[i].sample,
                arriving * batch.emitted(i) * batch.through_coat(i));
            if (batch.material.unlit) continue;
            if (batch.material.fibre && !classic_) {
                add_fibre(batch, i, weight);
                continue;
            }
            if (batch.material.has_baked_light)
                add(batch.active[i], batch.flights[i].sample, weight * batch.baked(i));
            const SkyShares sky =
                sky_shares(bounce == 0 ? wave_.frame.sky_shadow : SkyShadow(), batch, i, batch.instance(i));
            classic_ ? add_classic(bounce, batch, i, weight, sky) : add_lights(batch, i, weight);
            add_surroundings(batch, i, weight, sky, bounce < wave_.frame.bounces);
        }
    }

private:
    static constexpr float faintest_ray = 1 / 1024.f;

    HALATION_INLINE void add(Mask active, Int sample, Float3 light) {
        wave_.add(&TracedSample::light, active, sample, with_w(light, 0.f));
    }

    void add_sky(Mask active, Int sample, Float3 weight, Float3 direction) {
        active = active && largest(weight) > 0.f;
        if (stage_.environment.texels && any(active))
            add(active, sample, weight * sky_radiance(stage_.environment, direction));
    }

    void add_lights(const TracedBatch& batch, int i, Float3 weight) {
        const Scatterer scatterer = batch.scatterer(i);
        for (const StageLight& lamp : std::span(stage_.lights, stage_.light_count)) {
            const auto [to_light, strength] = arrival(lamp, batch.surfaces[i].position);
            add_unless_shadowed(
                batch, i, lamp,
                weight * (lamp.kind == LightKind::area
                              ? from_area_light(lamp, batch, i)
                              : scatterer.evaluate(to_light).value * splat(lamp.intensity) * strength));
        }
    }

    void add_fibre(const TracedBatch& batch, int i, Float3 weight) {
        const Surface& surface = batch.surfaces[i];
        const FibrePreview preview(stage_, *batch.material.fibre, surface.position, xyz(surface.tangent),
                                   surface.to_eye, batch.finishes.at(base_color, i));
        add(batch.active[i], batch.flights[i].sample, weight * preview.indirect());
        for (const StageLight& lamp : std::span(stage_.lights, stage_.light_count))
            add_unless_shadowed(batch, i, lamp, weight * preview.direct(lamp));
    }

    void add_classic(int bounce, const TracedBatch& batch, int i, Float3 weight, const SkyShares& sky) {
        const View& view = wave_.frame.view;
        Ray sight = batch.flights[i].ray;
        // Camera rays set out from the near plane.
        if (bounce == 0 && !view.ortho) sight.origin = splat(Vec3f(view.camera_to_stage[3]));
        const ClassicSurface surface(batch, i, batch.instance(i),
                                     batch.material.on_field ? Int(-1) : batch.triangle(i), sight,
                                     view.ortho);
        add(batch.active[i], batch.flights[i].sample, weight * surface.ambient_light() * sky.matte);
        surface.for_each_light([&](const StageLight& lamp, Float3 light) {
            add_unless_shadowed(batch, i, lamp, weight * light);
        });
    }

    HALATION_INLINE void add_unless_shadowed(const TracedBatch& batch, int i, const StageLight& lamp,
                                             Float3 light) {
        const Float3 to_light = arrival(lamp, batch.surfaces[i].position).to_light;
        const Int sample = batch.flights[i].sample;
        const Mask lit = batch.active[i] && largest(light) > 0.f;
        if (!wave_.frame.shadows) {
            add(lit, sample, light);
        } else if (lamp.kind == LightKind::sun) {
            wave_.shine(lit, sample, light, {batch.exit_point(i, to_light), to_light}, INFINITY);
        } else {
            // An area light may lie in a ceiling.
            const float gap = lamp.kind == LightKind::area ? 1e-3f * length(lamp.half_edges[0]) : 0;
            const Float3 end = splat(lamp.position - lamp.backward * gap);
            wave_.shine_from(lit, sample, batch.light_from(i, end, light), batch.exit_point(i, to_light),
                             end);
        }
    }

    static Float3 from_area_light(const StageLight& lamp, const TracedBatch& batch, int i) {
        const Bsdf& bsdf = batch.bsdf(i);
        const Float3 glass =
            batch.material.has_glass
                ? GlassLobes(batch.material, batch.surfaces[i], bsdf).reflectance(batch.views[i].cosine) *
                      bsdf.glass
                : splat(0.f);
        return reflect_area_light(lamp, batch.material, batch.surfaces[i], bsdf, batch.views[i], glass);
    }

    // One ray can stand for a smooth surface's reflection. As it gets rougher, the blurred environment takes
    // over.
    void add_surroundings(const TracedBatch& batch, int i, Float3 weight, const SkyShares& sky,
                          bool may_bounce) {
        const StageMaterial& material = batch.material;
        const Surface& surface = batch.surfaces[i];
        const Bsdf& bsdf = batch.bsdf(i);
        const Outlook& view = batch.views[i];
        const Int sample = batch.flights[i].sample;
        const auto send = [&](RayQueue& queue, Float3 direction, Float3 share) {
            const Mask followed = largest(weight * share) > (may_bounce ? faintest_ray : INFINITY);
            queue.push(batch.active[i] && followed,
                       batch.scattered(i, normalize(direction), weight * share, 0.f));
            add_sky(batch.active[i] && !followed, sample, weight * share, direction);
        };

        const auto mirror_share = [&](Float rough) {
            return may_bounce && wave_.frame.mirrors ? saturate((0.3f - rough) * 10.f) : Float(0.f);
        };
        const Float mirror = mirror_share(material.has_grain ? sqrt(bsdf.grain.alpha) : bsdf.roughness);
        if (blurs_sky_)
            add(batch.active[i], sample,
                weight * reflect_environment(stage_.environment, material, surface, bsdf, view,
                                             splat(material.probe ? 0.f : (1.f - mirror) * sky.mirrored),
                                             sky.matte));
        if (material.probe)
            add(batch.active[i], sample,
                weight * reflect_probe(material, surface, bsdf, view) * (1.f - mirror));
        if (material.has_coat) {
            const Float coat_mirror = mirror_share(bsdf.coat.roughness);
            if (blurs_sky_ || material.probe) {
                const Float3 blurred =
                    material.probe ? probe_on_coat(material, surface, bsdf)
                                   : environment_on_coat(stage_.environment, surface, bsdf) * sky.mirrored;
                add(batch.active[i], sample, weight * blurred * (1.f - coat_mirror));
            }
            send(*off_coat_, reflect(surface.to_eye, bsdf.coat.normal),
                 splat(bsdf.coat.albedo * coat_mirror));
        }
        Float3 reflected = albedo_of(material, bsdf, view).glossy * mirror;
        // Dispersive glass sends red, green and blue their own ways.
        const int reach = material.dispersion > 0 ? 1 : 0;
        for (int hue = -reach; hue <= reach && material.has_glass; ++hue) {
            const GlassLobes glass(material, surface, bsdf, float(hue));
            const Float3 share = (reach == 0 ? splat(1.f) : channel_of_hue(float(hue))) * bsdf.glass;
            reflected += share * glass.reflectance(view.cosine);
            send(*refracted_[hue + 1], glass.through(surface.to_eye, surface.normal, surface.normal),
                 share * bsdf.tint * glass.odds_through(view.cosine));
        }
        send(*reflected_, reflect(surface.to_eye, surface.normal), reflected);
    }

    Wavefront& wave_;
    const StageData& stage_;
    const bool classic_ = is_classic(stage_.shading);
    const bool blurs_sky_ = stage_.environment.texels != nullptr && !classic_;
    RayQueue *passed_ = nullptr, *reflected_ = nullptr, *off_coat_ = nullptr, *refracted_[3] = {};
};

}  // namespace

int64_t trace_whitted(const TraceFrame& frame, std::span<const TileTask> tasks, PixelSums* picture) {
    return trace_tiles<WhittedTracer>(frame, tasks, picture);
}

}  // namespace halation::HALATION_TARGET
