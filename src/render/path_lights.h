#pragma once

#include "render/sample_keeper.h"
#include "shade/light_sampling.h"

namespace halation::HALATION_TARGET {

// The pairs of random numbers that each bounce uses. The camera has pair 0.
enum Dimension : uint8_t {
    survival = 1,
    direction,
    near_choices,
    near_points,
    sky_point = near_points + 2,
    kept_candidates,
    dimension_count
};

// Of several candidates for a shadow ray, keeps one in proportion to the light that it would bring, and gives
// it the light of all (Talbot et al. 2005, "Importance Resampling for Global Illumination").
struct Reservoir {
    Float u;
    Float3 light = splat(0.f), to_light = splat(0.f), end = splat(0.f);
    Float total = 0.f;

    HALATION_INLINE void offer(const LightSample& sample, Float3 contribution) {
        const Float worth = max(average(contribution), 0.f);
        const Float target = u * (total + worth);
        const Mask taken = target < worth;
        light = select(taken, contribution, light), to_light = select(taken, sample.to_light, to_light),
        end = select(taken, sample.end, end);
        u = select(total > 0.f, select(taken, reuse(target, 0.f, worth), reuse(target, worth, total)), u);
        total += worth;
    }

    [[nodiscard]] HALATION_INLINE Float3 estimate() const { return light * (total / average(light)); }
};

// How paths find lights, from surfaces and from within media. `Wave` is a SampleKeeper.
template <class Wave>
class PathLights {
protected:
    HALATION_INLINE explicit PathLights(Wave& wave)
        : wave_(wave),
          settings_(wave.settings),
          stage_(wave.stage),
          lights_(settings_.lights),
          candidates_(lights_.emitter_count > 16 ? 2 : 1) {}

    HALATION_INLINE void add(Mask active, Int sample, Float3 light) {
        wave_.add(&TracedSample::light, active, sample, with_w(light, 0.f));
    }

    [[nodiscard]] HALATION_INLINE Float materials_share(Float material_pdf, Float light_pdf) const {
        if (settings_.techniques == Techniques::both) return power_heuristic(material_pdf, light_pdf);
        return settings_.techniques == Techniques::materials_only ? 1.f : 0.f;
    }

    // They are in no accelerator: rays pass through them, and the camera's do not see them.
    HALATION_LOOP void add_area_lights(int bounce, Mask active, const Flight& flight, Float far) {
        if (bounce == 0 || !settings_.orders.include(bounce)) return;
        for (int first = 0; first < lights_.area_count; first += 2) {
            const auto [found, emitter, distance] = meet_area_light(lights_, first, flight.ray);
            // One that lies in a ceiling is in front of it.
            const Mask lit = active && found && distance > flight.near && distance <= far * (1 + 1e-5f);
            if (!any(lit)) continue;
            const Float pdf = emitter_pdf(lights_, {flight.ray.origin, flight.normal}, emitter,
                                          flight.ray.direction, distance);
            add(lit, flight.sample,
                flight.weight * splat(lights_.emitters[first].radiance) *
                    materials_share(flight.pdf, float(candidates_) * pdf));
        }
    }

    // Calls shine(reservoir, whether its light is distant) for one shadow ray to near lights, and one to
    // distant ones. Were they resampled together, a bright sky outside would starve the lamps in a room.
    template <class Pair, class Evaluate, class Shine>
    HALATION_INLINE void sample_lights(const Receiver& receiver, Pair pair, Evaluate evaluate,
                                       Shine shine) const {
        const auto offer = [&](Reservoir& reservoir, const LightSample& sample, float candidates,
                               bool distant) {
            const Scattering scattering = evaluate(sample, distant);
            const Float share =
                (1.f - materials_share(scattering.pdf, candidates * sample.pdf)) * (1 / candidates);
            reservoir.offer(sample, sample.light * scattering.value * share);
        };
        const bool must_choose = candidates_ > 1 || lights_.suns.size() + (lights_.sky ? 1 : 0) > 1;
        const Float2 kept = must_choose ? pair(kept_candidates) : Float2{0.f, 0.f};
        if (lights_.emitter_count > 0) {
            const LightTree tree(lights_, receiver);
            const Float2 choices = pair(near_choices);
            Reservoir near{kept.x};
            for (int k = 0; k < candidates_; ++k) {
                const EmitterChoice choice = tree.choose(k == 0 ? choices.x : choices.y);
                offer(near, sample_emitter(stage_, lights_, choice, receiver.position, pair(near_points + k)),
                      float(candidates_), false);
            }
            shine(near, false);
        }
        if (!lights_.sky && lights_.suns.empty()) return;
        Reservoir distant{kept.y};
        if (lights_.sky) offer(distant, sample_sky(stage_.environment, lights_, pair(sky_point)), 1, true);
        for (const StageLight& sun : lights_.suns)
            offer(distant, {splat(sun.backward), splat(0.f), splat(sun.intensity), unhittable}, 1, true);
        shine(distant, true);
    }

    HALATION_INLINE void shine(Mask active, Int sample, Float3 light, Float3 origin,
                               const Reservoir& reservoir, bool distant) {
        active = active && reservoir.total > 0.f;
        if (distant) {
            wave_.shine(active, sample, light, {origin, reservoir.to_light}, INFINITY);
        } else {
            wave_.shine_from(active, sample, light, origin, reservoir.end);
        }
    }

    Wave& wave_;
    const PathSettings& settings_;
    const StageData& stage_;
    const LightData& lights_;
    const int candidates_;  // For each shadow ray to near lights.
};

}  // namespace halation::HALATION_TARGET
