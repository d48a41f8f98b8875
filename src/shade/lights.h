#pragma once

// Point, spot and directional lights, as KHR_lights_punctual defines them.
#include "core/lane_vectors.h"
#include "stage/data.h"

namespace halation::HALATION_TARGET {

struct Arrival {
    Float3 to_light;  // Of unit length.
    Float strength;   // Times the light's intensity: the lux on a surface that faces it.
};

HALATION_INLINE Arrival arrival(const StageLight& light, Float3 position) {
    if (light.kind == LightKind::sun) return {splat(light.backward), 1.f};
    const Float3 offset = splat(light.position) - position;
    const Float distance2 = max(dot(offset, offset), 1e-24f);
    const Float inverse_distance = rsqrt(distance2);
    const Float3 to_light = offset * inverse_distance;
    Float strength = square(inverse_distance);
    if (light.inverse_range_squared > 0)
        strength *= saturate(1.f - square(distance2 * light.inverse_range_squared));
    if (light.kind == LightKind::spot) {
        strength *=
            square(saturate(dot(to_light, splat(light.backward)) * light.cone_scale + light.cone_offset));
    }
    return {to_light, strength};
}

}  // namespace halation::HALATION_TARGET
