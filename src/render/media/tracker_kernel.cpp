#include "render/media/tracker.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/sampling.h"
#include "render/media/lookup.h"

namespace halation::HALATION_TARGET {
namespace {

constexpr uint32_t golden_step = 0x9e3779b9U;

// Exponentially distributed.
HALATION_INLINE Float optical_depth_for(Float u) { return max(-0.69314718f * log_base2(1.f - u), 0.f); }

HALATION_INLINE Float next_random(Float& counter) {
    counter = float_from_bits(as_int(as_bits(bits_of(counter)) + golden_step));
    return unit_float(hash(as_bits(bits_of(counter))));
}

// Shadow rays have no seeds, but no two need be alike.
HALATION_INLINE Bits hash_of_ray(const Ray& ray, Float end, int volume) {
    Bits sum = hash(as_bits(bits_of(end)) + uint32_t(volume));
    for (const Float x :
         {ray.origin.x, ray.origin.y, ray.origin.z, ray.direction.x, ray.direction.y, ray.direction.z})
        sum = (sum ^ sum >> 15) * golden_step + as_bits(bits_of(x));
    return hash(sum);
}

// Multiplies the first three words of the chosen lanes' elements.
HALATION_INLINE void scale_chosen(Mask chosen, Int index, Float3 factor, Vec4f* weights) {
    alignas(Float) Vec4f factors[lane_count];
    alignas(Int) int32_t indices[lane_count];
    store_interleaved(with_w(factor, 0.f), &factors[0].x), store(index, indices);
    for_each_lane(chosen, [&](int lane) {
        for (int c = 0; c < 3; ++c) weights[indices[lane]][c] *= factors[lane][c];
    });
}

}  // namespace

HALATION_INLINE int MediaTracker::keep(Mask chosen, const Leg& leg, int count) {
    Float words[leg_words];
    std::memcpy(static_cast<void*>(words), &leg, sizeof leg);
    for (int i = 0; i < leg_words; ++i) store_chosen(chosen, words[i], legs_[i] + count);
    return count + count_of(chosen);
}

HALATION_INLINE int MediaTracker::start(Mask chosen, const StageMedium& volume, const Chord& chord, Float u,
                                        Bits random, int first, int count) {
    const Float3 scale = splat(Vec3f(volume.block_counts));
    return keep(chosen,
                {.origin = each(chord.at(chord.entry), [](Float x) { return saturate(x); }) * scale,
                 .direction = chord.ray.direction * scale,
                 .distance = 0.f,
                 .length = chord.exit - chord.entry,
                 .depth = optical_depth_for(u),
                 .random = float_from_bits(as_int(random)),
                 .ray = float_from_bits(lane_index() + first),
                 .entry = chord.entry,
                 .through = splat(1.f)},
                count);
}

// Each step goes to the next tentative collision or out of a block. After a few, the rays that are left close
// ranks, so that lanes stay full. Colliding is Woodcock's delta tracking. Dimming takes each block's least
// density in closed form, and tracks the rest (Novák et al. 2014, "Residual Ratio Tracking for Estimating
// Attenuation in Participating Media"), `boost` times as often as it must.
template <bool Dims, class Finish>
[[gnu::flatten]] void MediaTracker::follow(const StageMedium& volume, int count, float boost, float faint,
                                           Finish finish) {
    const Float3 block_size = splat(1.f / Vec3f(volume.block_counts));
    const Float3 struck = splat((1.f - volume.unscathed) / boost);
    for (int kept = 0; count > 0; count = std::exchange(kept, 0)) {
        for (int first = 0; first < count; first += lane_count) {
            Float words[leg_words];
            for (int i = 0; i < leg_words; ++i) words[i] = load(legs_[i] + first);
            Leg leg;
            std::memcpy(static_cast<void*>(&leg), words, sizeof leg);
            const Mask active = lane_index() < count - first;
            const Float3 inverse = slab_inverse(leg.direction),
                         ahead =
                             each(inverse, [](Float x) { return select(x > 0.f, Float(1.f), Float(0.f)); });
            // Without the nudge, a ray on a block's side could be taken for still in the last.
            const Float3 nudged = leg.origin + (ahead - splat(0.5f)) * 2e-4f;
            Mask going = active, collided = lane_index() < 0;
            Float column = 0.f;
            for (int step = 0; step < 4 && any(going); ++step) {
                const Float3 at =
                    each(nudged + leg.direction * leg.distance, [](Float x) { return floor(x); });
                const Float4 block = block_at(volume, at);
                const Float exit = min(smallest((at + ahead - leg.origin) * inverse), leg.length);
                const Float low = Dims ? block.x : Float(0.f), range = block.y - low,
                            rate = range * (volume.rate * boost);
                const Float span = max(exit - leg.distance, 0.f);
                const Mask tentative = going && leg.depth < rate * span;
                const Float stride = select(tentative, leg.depth / rate, select(going, span, Float(0.f)));
                // By at least its last bit, so that rounding can never hold a ray still.
                leg.distance += select(going, max(stride, leg.distance * 0x1p-23f), Float(0.f));
                leg.depth -= rate * stride, column += low * stride;
                going = tentative || (going && exit < leg.length);
                if (!any(tentative)) continue;

                const Float3 point = (leg.origin + leg.direction * leg.distance) * block_size;
                const Float amount =
                    grid_at(volume.grid, point) * presence_in(volume, block, point, tentative);
                Float random = leg.random;
                leg.depth = select(tentative, optical_depth_for(next_random(random)), leg.depth);
                if constexpr (Dims) {
                    leg.through *=
                        splat(1.f) - struck * select(tentative, saturate((amount - low) / range), Float(0.f));
                } else {
                    collided = collided || (tentative && next_random(random) * range < amount);
                    going = going && !collided;
                }
                leg.random = select(tentative, random, leg.random);
            }
            if constexpr (Dims) {
                leg.through *= transmittance(splat(volume.density) * column);
                // Russian roulette.
                const Float odds = select(going, min(largest(leg.through) / faint, 1.f), Float(1.f));
                const Mask survives = next_random(leg.random) < odds;
                leg.through = leg.through * select(survives, 1.f / odds, Float(0.f));
                going = going && survives;
            }
            if (const Mask ended = Dims ? active && !going : collided; any(ended)) finish(ended, leg);
            kept = keep(going, leg, kept);
        }
    }
}

[[gnu::flatten]] void MediaTracker::collide(const RayQueue& queue, float* ends, int32_t* volumes) {
    std::fill_n(volumes, queue.count, clear);
    for (int32_t index = 0; index < media_.count; ++index) {
        const StageMedium& volume = media_.volumes[index];
        if (volume.thickness == 0) continue;
        int count = 0;
        for (int first = 0; first < queue.count; first += lane_count) {
            Flight flight;
            const Mask active = queue.fetch_from(first, flight);
            const Chord chord = chord_of(volume, flight.ray, flight.near, load(ends + first));
            const Mask met = active && chord.exists();
            if (!any(met)) continue;
            const Bits seed = hash(flight.seed + uint32_t(index + 1) * 0x85ebca6bU);
            const Float u = Sampler(seed, flight.index).pair(0).x;
            if (volume.blocks) {
                count = start(met, volume, chord, u, hash(seed ^ hash(flight.index + 1U)), first, count);
                continue;
            }
            const Float distance = chord.entry + optical_depth_for(u) / volume.rate;
            const Mask collided = met && distance < chord.exit;
            store(select(collided, distance, load(ends + first)), ends + first);
            store(select(collided, Int(index), load(volumes + first)), volumes + first);
        }
        follow<false>(volume, count, 1, 0, [&](Mask collided, const Leg& leg) {
            alignas(Float) float distances[lane_count];
            alignas(Int) int32_t rays[lane_count];
            store(leg.entry + min(leg.distance, leg.length), distances), store(bits_of(leg.ray), rays);
            for_each_lane(collided,
                          [&](int lane) { ends[rays[lane]] = distances[lane], volumes[rays[lane]] = index; });
        });
    }
}

[[gnu::flatten]] void MediaTracker::dim(const RayQueue& queue, const float* ends, bool finely,
                                        Vec4f* weights) {
    for (int32_t index = 0; index < media_.count; ++index) {
        const StageMedium& volume = media_.volumes[index];
        if (volume.thickness == 0) continue;
        int count = 0;
        for (int first = 0; first < queue.count; first += lane_count) {
            Flight flight;
            const Mask active = queue.fetch_from(first, flight);
            const Chord chord = chord_of(volume, flight.ray, flight.near, load(ends + first));
            const Mask met = active && chord.exists() && largest(flight.weight) > 0.f;
            if (!any(met)) continue;
            if (volume.blocks) {
                const Bits random = hash_of_ray(flight.ray, chord.exit, index);
                count = start(met, volume, chord, unit_float(random), random, first, count);
            } else {
                scale_chosen(met, lane_index() + first,
                             transmittance(splat(volume.density) * (chord.exit - chord.entry)), weights);
            }
        }
        const float boost = finely ? std::clamp(64 / volume.thickness, 3.f, 1e3f) : 1;
        follow<true>(volume, count, boost, finely ? 0.01f : 0.2f, [&](Mask ended, const Leg& leg) {
            scale_chosen(ended, bits_of(leg.ray), leg.through, weights);
        });
    }
}

void MediaTracker::dim_shadows(RayQueue& shadows, const uint8_t* blocked) {
    float ends[room] = {};
    for (int i = 0; i < shadows.count; ++i) ends[i] = blocked[i] != 0 ? -1 : shadows.rays().directions[i].w;
    dim(shadows, ends, false, shadows.weights());
}

}  // namespace halation::HALATION_TARGET
