#pragma once

#include "render/shadows/sky_axes.h"
#include "render/shadows/survey.h"
#include "render/shadows/voxels.h"
#include "stage/rays.h"

namespace halation {

struct SkyTask {
    const Survey& survey;
    std::span<const Receiver> receivers;
    const Voxels& voxels;
    std::array<SkyAxis, sky_axis_count> axes;
    float close_by;     // Within this distance, voxels are too coarse to go by.
    bool lights_rooms;  // However closed they are.
    SkyShadow shadow;
    SkyShadow::Texel* texels;
};

namespace HALATION_TARGET {

// In lengths of the ray's direction; 0 unless it comes down on the ground from above.
HALATION_INLINE Float distance_to_ground(const Vec4f& ground, const Ray& ray) {
    const Float3 up = splat(Vec3f(ground));
    const Float height = dot(up, ray.origin) - ground.w, descent = -dot(up, ray.direction);
    return select(height > 0.f && descent > 1e-6f, height / descent, Float(0.f));
}

}  // namespace HALATION_TARGET
}  // namespace halation
