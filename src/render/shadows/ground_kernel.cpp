#include "core/denormals.h"
#include "core/parallel.h"
#include "render/shadows/kernels.h"
#include "shade/area_light.h"
#include "shade/environment.h"
#include "shade/lights.h"
#include "shade/sky_shadow.h"

namespace halation::HALATION_TARGET {
namespace {

// The share of its light that the model takes from points of the ground.
HALATION_LOOP Float light_lost(const StageData& stage, const ShadowData& shadows, Float3 position, Float3 up,
                               Float3 sky_lux) {
    Float possible = average(sky_lux), lost = 0.f;
    if (shadows.sky.texels)
        lost = average(sky_lux * (splat(1.f) - look_up_sky_shadow(shadows.sky, position, up).matte));
    for (int i = 0; i < stage.light_count; ++i) {
        const StageLight& light = stage.lights[i];
        const auto [to_light, strength] = arrival(light, position);
        const Float lux =
            average(splat(light.intensity)) * (light.kind == LightKind::area
                                                   ? pi * covered_share(light, position, Axes(up), {1.f, 1.f})
                                                   : strength * max(dot(up, to_light), 0.f));
        possible += lux;
        if (shadows.maps) lost += lux * (1.f - unshadowed_share(shadows, i, position, up, lux > 0.f));
    }
    return saturate(lost / possible);
}

}  // namespace

void shade_ground(const Stage& stage, const ShadowData& shadows, const View& view, const Vec4f& ground,
                  Image<float>& lost) {
    const StageData data = stage.data();
    const RayGrid rays = camera_rays(view);
    parallel_ranges(view.height, 16, [&](size_t top, size_t bottom) {
        const FlushDenormals flush_denormals;
        const Float3 up = splat(Vec3f(ground));
        const Float3 sky_lux =
            data.environment.texels ? blurred_sky(data.environment, up, 1.f) * pi : splat(0.f);
        for (int y = int(top); y < int(bottom); ++y) {
            for (int x = 0; x < view.width; x += lane_count) {
                Float column = to_float(lane_index() + x) + 0.5f, row = float(y) + 0.5f;
                if (rays.lens.distorts) (void)undistort(rays.lens, column, row);
                const Ray ray = camera_ray(rays, column, row).ray;
                const Float distance = distance_to_ground(ground, ray);
                Float share = 0.f;
                if (any(distance > 0.f))
                    share = light_lost(data, shadows, ray.origin + ray.direction * distance, up, sky_lux);
                share = select(distance > 0.f, share, Float(0.f));
                memcpy(&lost.at(x, y), &share, std::min(lane_count, view.width - x) * sizeof(float));
            }
        }
    });
}

}  // namespace halation::HALATION_TARGET
