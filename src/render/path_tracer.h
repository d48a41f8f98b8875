#pragma once

// Kajiya 1986, "The Rendering Equation". At each surface a path sends shadow rays to the lights, and goes on
// in a direction that the material chooses. Light that both could find is shared between them by the power
// heuristic.
#include "render/guided_aim.h"
#include "render/path_lights.h"

namespace halation::HALATION_TARGET {

inline constexpr uint32_t passing_dimension = UINT32_MAX, hue_dimension = UINT32_MAX - 1;

// `Wave` is a SampleKeeper that has the rays traced: a Wavefront, or one thread of a GPU.
template <class Wave>
class PathTracer : PathLights<Wave> {
    using Lights = PathLights<Wave>;
    using Lights::add, Lights::add_area_lights, Lights::materials_share, Lights::sample_lights, Lights::shine;
    using Lights::wave_, Lights::settings_, Lights::stage_, Lights::lights_, Lights::candidates_;

public:
    static constexpr float footprint = 0.4f;  // The samples themselves filter over the pixel.

    HALATION_INLINE explicit PathTracer(Wave& wave) : Lights(wave) {}

    [[nodiscard]] HALATION_INLINE Float2 position(const Flight& flight, int /*sample_count*/) const {
        const Float2 u = Sampler(flight.seed, flight.index).pair(0);
        if (settings_.box_filter) return u;
        // Box and Muller's method, for a Gaussian of 0.4 pixels cut off at three times that.
        const Float radius = 0.4f * sqrt(max(-1.3862944f * log_base2(1.f - 0.98889f * u.x), 0.f));
        return {0.5f + radius * cos_turns(u.y), 0.5f + radius * sin_turns(u.y)};
    }

    HALATION_INLINE void begin(int bounce) {
        passed_ = &wave_.next_queue(bounce);
        scattered_ = &wave_.next_queue(bounce + 1);
    }

    HALATION_LOOP void escape(int bounce, Mask active, const Flight& flight) {
        if (bounce == 0 && settings_.ground) light_the_ground(active, flight);
        if (lights_.area_count > 0) add_area_lights(bounce, active, flight, flight.far);
        const Float3 weight = bounce == 0 ? wave_.see_background(active, flight) : flight.weight;
        active = active && largest(weight) > 0.f;
        if (!lights_.sky || !settings_.orders.include(bounce) || !any(active)) return;
        if (wave_.is_scouting() && bounce > 0)
            wave_.note_landings(active, flight.ray.origin, Landing::escaped);
        const Float2 uv = panorama_uv(stage_.environment, flight.ray.direction);
        const Float share = bounce == 0 ? Float(1.f) : materials_share(flight.pdf, sky_pdf(lights_, uv));
        add(active, flight.sample, weight * panorama_level(stage_.environment, uv, 0, share));
    }

    HALATION_INLINE void shade(int bounce, const TracedBatch& batch) {
        for (int i = 0; i < batch.count; ++i) {
            const Flight& flight = batch.flights[i];
            if (lights_.area_count > 0) add_area_lights(bounce, batch.active[i], flight, batch.distances[i]);
            Float3 weight = batch.arriving_weight(i);
            if (settings_.orders.include(bounce) && (batch.material.unlit || emits(batch.material)))
                add_glow(bounce, batch, i, weight);
            if (batch.material.has_baked_light) add_baked_light(bounce, batch, i, weight);
            const Mask staying =
                batch.material.see_through ? pass_or_stay(bounce, batch, i, weight) : batch.active[i];
            if (bounce == 0) note_first_surface(batch, i, staying, largest(weight));
            if (batch.material.unlit || bounce >= settings_.orders.last || !any(staying)) continue;
            if (wave_.is_scouting() && bounce > 0)
                wave_.note_landings(staying, batch.surfaces[i].position, 0.f);

            // Two paths share each camera ray and its first surface, which are the same from sample to sample
            // anyway.
            const int branches = bounce == 0 ? 2 : 1;
            for (int branch = 0; branch < branches; ++branch) {
                const Bits index = flight.index * uint32_t(branches) + uint32_t(branch);
                const Sampler sampler(flight.seed, index);
                Float3 share = weight * (1.f / float(branches));
                const Float hue =
                    batch.material.dispersion > 0 ? pick_hue(flight.hue, sampler, share) : flight.hue;
                const Vertex vertex{
                    batch,
                    i,
                    bounce,
                    staying,
                    share,
                    hue,
                    index,
                    sampler,
                    batch.scatterer(i, hue),
                    {batch.surfaces[i].position, batch.material.has_glass || batch.material.fibre
                                                     ? splat(0.f)
                                                     : batch.surfaces[i].normal}};

                if (settings_.orders.include(bounce + 1) &&
                    settings_.techniques != Techniques::materials_only &&
                    !(wave_.is_scouting() && bounce == 0))
                    add_direct_light(vertex);
                go_on(vertex);
            }
        }
    }

private:
    // A vector of paths at a surface.
    struct Vertex {
        const TracedBatch& batch;
        int i, bounce;
        Mask active;
        Float3 weight;
        Float hue;
        Bits index;
        Sampler sampler;
        Scatterer scatterer;
        Receiver receiver;

        [[nodiscard]] HALATION_INLINE Float2 pair(int dimension) const {
            return sampler.pair(bounce * dimension_count + dimension);
        }
    };

    // A path keeps the hue that it got at its first dispersive glass.
    static HALATION_INLINE Float pick_hue(Float hue, const Sampler& sampler, Float3& weight) {
        const Float picked = 3.f * (sampler.pair(hue_dimension).x - 0.5f + 0x1p-25f);
        weight = select(hue == 0.f, weight * channel_of_hue(picked) * 3.f, weight);
        return select(hue == 0.f, picked, hue);
    }

    HALATION_LOOP void add_glow(int bounce, const TracedBatch& batch, int i, Float3 weight) {
        const Flight& flight = batch.flights[i];
        if (bounce == 0 && batch.material.unlit) {
            wave_.see_unlit(batch, i, weight);
            return;
        }
        if (bounce > 0 && !batch.material.unlit && !batch.material.on_strands) {
            const Float pdf = emitter_pdf(lights_, {flight.ray.origin, flight.normal},
                                          emitter_of(lights_, batch.instance(i), batch.triangle(i)),
                                          flight.ray.direction, batch.distances[i]);
            weight = weight * materials_share(flight.pdf, float(candidates_) * pdf);
        }
        // Only the camera sees a coat dim a glow, since shadow rays know nothing of it.
        const Float3 light = weight * batch.emitted(i) * (bounce == 0 ? batch.through_coat(i) : Float(1.f));
        wave_.add(bounce == 0 ? &TracedSample::glow : &TracedSample::light, batch.active[i], flight.sample,
                  with_w(light, 0.f));
        if (wave_.is_scouting() && bounce > 1)
            wave_.note_landings(batch.active[i] && average(light) > 0.f, flight.ray.origin,
                                3.f * average(light));
    }

    // It is free of noise, as a glow is, but no shadow ray aims at it.
    HALATION_LOOP void add_baked_light(int bounce, const TracedBatch& batch, int i, Float3 weight) {
        if (batch.material.unlit || !settings_.orders.include(bounce)) return;
        wave_.add(bounce == 0 ? &TracedSample::glow : &TracedSample::light, batch.active[i],
                  batch.flights[i].sample, with_w(weight * batch.baked(i) * batch.alphas[i], 0.f));
    }

    // Going straight through is no bounce. Returns the paths that stay to be scattered, and reweights them.
    HALATION_LOOP Mask pass_or_stay(int bounce, const TracedBatch& batch, int i, Float3& weight) {
        const Flight& flight = batch.flights[i];
        const Float3 passing = batch.passing(i);
        Float pass_odds = min(largest(passing), 1.f), stay_odds = 1.f - pass_odds;
        if (bounce == 0) {  // A camera ray does both unless faint, or the picture's alpha would be noisy.
            const float paths_per_ray =
                float(16 >> std::min(wave_.layers_passed() / 4, 4));  // Fewer, deep in a stack.
            pass_odds = min(pass_odds * largest(weight) * 64.f, 1.f),
            stay_odds = min(stay_odds * largest(weight) * paths_per_ray, 1.f);
        }
        // Each layer needs a number of its own; how far the ray had come tells them apart.
        const Bits layer = hash(as_bits(bits_of(flight.near)) + uint32_t(bounce));
        const Float u = Sampler(flight.seed + layer, flight.index).pair(passing_dimension).x;
        const Mask passes = u < pass_odds;
        passed_->push(batch.active[i] && passes, batch.passed(i, passing * (1.f / pass_odds)));
        weight = weight * (batch.alphas[i] / stay_odds);
        return batch.active[i] && (bounce == 0 ? u >= 1.f - stay_odds : !passes);
    }

    HALATION_LOOP void note_first_surface(const TracedBatch& batch, int i, Mask staying, Float share) {
        const Albedo albedo = albedo_of(batch.material, batch.bsdf(i), batch.views[i]);
        Float3 color = albedo.glossy + albedo.broad + splat(1.f - batch.through_coat(i));
        if (batch.material.has_glass) {
            const Float scattered =
                GlassLobes(batch.material, batch.surfaces[i], batch.bsdf(i)).albedo(batch.views[i].cosine);
            color += batch.bsdf(i).tint * scattered;
        }
        wave_.add(&TracedSample::albedo, staying, batch.flights[i].sample, with_w(color * share, 0.f));
        wave_.add(&TracedSample::normal, staying, batch.flights[i].sample,
                  with_w(batch.surfaces[i].normal * share, 0.f));
    }

    HALATION_LOOP void add_direct_light(const Vertex& vertex) {
        Float unscattered = 0.f;  // Of the candidates for the next shadow ray.
        sample_lights(
            vertex.receiver, [&](int dimension) { return vertex.pair(dimension); },
            [&](const LightSample& sample, bool /*distant*/) {
                unscattered += largest(sample.light);
                return vertex.scatterer.evaluate(sample.to_light);
            },
            [&](const Reservoir& reservoir, bool distant) {
                Float3 light = vertex.weight * reservoir.estimate();
                if (!distant) light = vertex.batch.light_from(vertex.i, reservoir.end, light);
                Mask active = vertex.active;
                // Most lights miss a fibre's narrow lobes, and rays in hair are slow, so faint ones play
                // roulette.
                if (vertex.batch.material.fibre) {
                    const Float odds = min(100.f * largest(light) / std::exchange(unscattered, 0.f), 1.f);
                    active = active && vertex.pair(survival).y < odds, light = light * (1.f / odds);
                }
                shine(active, vertex.batch.flights[vertex.i].sample, light,
                      vertex.batch.exit_point(vertex.i, reservoir.to_light), reservoir, distant);
            });
    }

    HALATION_LOOP void go_on(const Vertex& vertex) {
        const Float2 u = vertex.pair(direction);
        ScatterSample sample;
        Scattering scattering;
        Float pdf;
        if (settings_.guide.share > 0) {
            const GuidedAim aim(settings_.guide, vertex.receiver);
            const Float odds =
                select(aim.possible(), settings_.guide.share * vertex.scatterer.broad_odds(), Float(0.f));
            const Mask aimed = u.x < odds;
            sample = vertex.scatterer.sample({reuse(u.x, odds, 1.f - odds), u.y});
            sample = {select(aimed, aim.sample({reuse(u.x, 0.f, odds), u.y}), sample.to_light),
                      aimed || sample.valid};
            scattering = vertex.scatterer.evaluate(sample.to_light);
            pdf = mix(scattering.pdf, aim.pdf(sample.to_light), odds);
        } else {
            sample = vertex.scatterer.sample(u);
            scattering = vertex.scatterer.evaluate(sample.to_light);
            pdf = scattering.pdf;
        }
        const Float3 weight = vertex.weight * scattering.value * (1.f / pdf);

        // A thin wall of glass can reflect light dozens of times before it gets out, so those are not
        // counted.
        const TracedBatch& batch = vertex.batch;
        const bool in_solid = batch.material.has_glass && batch.material.solid && vertex.bounce > 0;
        const Surface& surface = batch.surfaces[vertex.i];
        const Mask trapped =
            surface.side < (in_solid ? 0.f : -2.f) && dot(surface.normal, sample.to_light) > 0.f;

        // Russian roulette. A guided path is faint because it heads for bright light, so it is judged as if
        // unguided. In the open a ray is likely to bring the sky's light and cost no more, so more survive.
        const float closed = 1 - settings_.guide.openness;
        const float patience = (batch.material.has_glass ? 20.f : 6.f) / std::max(closed * closed, 0.2f);
        const Float strength = largest(weight) * max(pdf / scattering.pdf, 1.f) * patience;
        const Float odds =
            vertex.bounce == 0 ? Float(1.f) : min(strength, select(trapped, Float(0.98f), Float(1.f)));
        Mask alive = vertex.active && sample.valid && scattering.pdf > 0.f && largest(weight) > 0.f;
        if (vertex.bounce > 0) alive = alive && vertex.pair(survival).x < odds;

        Flight flight =
            batch.scattered(vertex.i, sample.to_light, weight * (1.f / odds), 0.03f * fast_rsqrt(pdf + 0.1f));
        flight.index = vertex.index, flight.hue = vertex.hue;
        flight.normal = vertex.receiver.normal;
        // Without the guide's part, as shadow rays reckon it, so that the shares sum to 1.
        flight.pdf = scattering.pdf;
        scattered_->push(alive && !trapped, flight);
        if (!any(alive && trapped)) return;
        flight.seed = hash(flight.seed + 1U);  // Or it would draw this bounce's numbers again.
        passed_->push(alive && trapped, flight);
    }

    // The ground is seen by camera rays alone, and shows nothing but how much of its light the model takes.
    HALATION_LOOP void light_the_ground(Mask active, const Flight& flight) {
        const Float3 up = splat(Vec3f(*settings_.ground));
        const Float height = dot(up, flight.ray.origin) - settings_.ground->w,
                    descent = -dot(up, flight.ray.direction);
        active = active && descent > 1e-4f;  // The height may be negative: rays start on the near plane.
        if (!any(active)) return;
        const Float3 position =
            flight.ray.origin + flight.ray.direction * select(active, height / descent, Float(0.f));
        const Sampler sampler(flight.seed, flight.index);
        sample_lights(
            {position, up}, [&](int dimension) { return sampler.pair(dimension); },
            [&](const LightSample& sample, bool /*distant*/) {
                return Scattering{splat(max(dot(up, sample.to_light), 0.f)), 0.f};
            },
            [&](const Reservoir& reservoir, bool distant) {
                wave_.add(&TracedSample::albedo, active, flight.sample, with_w(splat(0.f), reservoir.total));
                shine(active, flight.sample + TracedSample::on_ground, splat(reservoir.total), position,
                      reservoir, distant);
            });
    }

    typename Wave::Queue *passed_ = nullptr, *scattered_ = nullptr;
};

}  // namespace halation::HALATION_TARGET
