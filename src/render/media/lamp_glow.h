#pragma once

// The glow around a point or spot light in thin fog comes from so short a stretch of a ray that collisions
// seldom find it, and are fireflies when they do. So each ray also picks a point evenly in angle as a lamp
// sees it, which cancels the inverse square (Kulla and Fajardo 2012, "Importance Sampling Techniques for Path
// Tracing in Participating Media").
#include "render/media/lookup.h"
#include "render/path_lights.h"
#include "shade/phase.h"

namespace halation::HALATION_TARGET {

// The share of a lamp's light that is found that way: all of it close by, and none beyond four free paths.
// Collisions find the rest.
HALATION_INLINE Float equiangular_share(Float peak_rate, Float3 to_lamp) {
    return square(max(1.f - square(0.25f * peak_rate) * dot(to_lamp, to_lamp), 0.f));
}

struct LampGlow {
    Float distance;  // Along the ray.
    Float3 lamp;     // Its position.
    Float3 light;    // What it adds to the ray if nothing is in the way, over the pdf.
};

// Each lamp may offer several points, since a spot's cone may hold little of the ray.
HALATION_LOOP LampGlow sample_lamp_glow(const StageMedia& media, std::span<const StageLight> lamps,
                                        Mask active, const Ray& ray, Float near, Float far, Float2 u,
                                        int points_per_lamp) {
    const float spacing = 1 / float(points_per_lamp);
    Reservoir chosen{u.y};
    for (const StageLight& lamp : lamps) {
        const Float3 offset = splat(lamp.position) - ray.origin;
        const Float nearest = dot(offset, ray.direction);
        const Float3 miss = offset - ray.direction * nearest;
        const Float gap = max(sqrt(dot(miss, miss)), 1e-4f * (far - near));
        const Float from = atan2_turns(near - nearest, gap), range = atan2_turns(far - nearest, gap) - from;
        for (int i = 0; i < points_per_lamp; ++i) {
            const Float turns = from + range * (u.x + float(i)) * spacing;
            const Float distance = clamp(nearest + gap * sin_turns(turns) / cos_turns(turns), near, far);
            const Float length =
                (2 * pi * spacing) * range * (square(gap) + square(distance - nearest)) / gap;
            const Float strength = arrival(lamp, ray.origin + ray.direction * distance).strength * length;
            chosen.offer({.to_light = splat(distance), .end = splat(lamp.position)},
                         splat(lamp.intensity) * select(active, strength, Float(0.f)));
        }
    }
    const Float distance = chosen.to_light.x;
    const Float3 to_lamp = chosen.end - (ray.origin + ray.direction * distance);
    const Float cosine = dot(normalize(to_lamp), ray.direction);
    active = active && chosen.total > 0.f;
    Float3 scattered = splat(0.f);
    for (const StageMedium& volume : volumes_of(media)) {
        const Chord chord = chord_of(volume, ray, near, far);
        const Mask within = active && chord.entry <= distance && distance <= chord.exit;
        if (!any(within)) continue;
        scattered += splat(volume.density * volume.color) *
                     (amount_at(volume, chord.at(distance), within) * phase(volume.anisotropy, cosine) *
                      equiangular_share(volume.peak_rate, to_lamp));
    }
    return {distance, chosen.end, select(active, chosen.estimate() * scattered, splat(0.f))};
}

}  // namespace halation::HALATION_TARGET
