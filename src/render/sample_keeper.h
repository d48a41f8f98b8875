#pragma once

#include "render/traced_batch.h"

namespace halation::HALATION_TARGET {

// What one sample has found.
struct TracedSample {
    // A shadow ray that adds to this plus its sample adds to PixelSums::ground_lit.
    static constexpr int on_ground = TileTask::max_rays;

    Vec4f light;   // w is the share that escaped unscattered: 1 - alpha.
    Vec4f albedo;  // w is PixelSums::ground_light.
    Vec4f normal;
    Vec4f glow, unlit;  // See PixelSums.

    // Returns false if it is not finite. Then only its alpha counts.
    HALATION_INLINE bool add_to(PixelSums& sums, float ground_lit) const {
        const float brightness = (light.r + light.g + light.b) / 3;
        const float all =
            brightness + albedo.w + normal.x + glow.r + glow.g + glow.b + unlit.r + unlit.g + unlit.b;
        sums.light.a += 1 - light.w;
        if (!std::isfinite(all)) return false;
        sums += {Vec4f(Vec3f(light), 0),
                 glow,
                 albedo,
                 brightness * brightness,
                 normal,
                 albedo.w,
                 ground_lit,
                 unlit};
        return true;
    }
};

// For a `Wave`, which keeps the samples that a renderer is working on, and sends their rays. It has:
//  add(part, chosen, sample, value): adds to a member of samples;
//  shine(chosen, sample, light, ray, far): adds light to samples, as far as it gets along a shadow ray.
template <class Wave>
class SampleKeeper {
public:
    // Shines from a surface to a point.
    HALATION_INLINE void shine_from(Mask chosen, Int sample, Float3 light, Float3 origin, Float3 end) {
        const Float3 offset = end - origin;
        const Float distance = sqrt(dot(offset, offset));
        // Stopping any shorter would let light past faces that lie close in front of it.
        wave().shine(chosen && distance > 0.f, sample, light, {origin, offset * (1.f / distance)},
                     distance * (1 - 2e-6f));
    }

    // An unscattered ray's grey part becomes transparency, for the background to show through. Returns the
    // rest.
    HALATION_INLINE Float3 see_background(Mask active, const Flight& flight) {
        const Float grey = smallest(flight.weight);
        wave().add(&TracedSample::light, active, flight.sample, with_w(splat(0.f), grey));
        return flight.weight - splat(grey);
    }

    // For a camera ray that meets an unlit surface.
    HALATION_INLINE void see_unlit(const TracedBatch& batch, int i, Float3 weight) {
        wave().add(&TracedSample::unlit, batch.active[i], batch.flights[i].sample,
                   with_w(weight * batch.emitted(i), smallest(weight) * batch.alphas[i]));
    }

private:
    SampleKeeper() = default;
    friend Wave;

    HALATION_INLINE Wave& wave() { return static_cast<Wave&>(*this); }
};

}  // namespace halation::HALATION_TARGET
