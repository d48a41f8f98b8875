#pragma once

// The light that hits send to the camera: their own, and what they reflect of the lights and the environment.
#include "shade/batch.h"
#include "shade/environment.h"
#include "shade/lights.h"

namespace halation::HALATION_TARGET {

// Lights a batch of the rasterizer's hits.
class DirectShader : ShadingBatch {
public:
    HALATION_INLINE DirectShader(const StageData& data, const HitBatch& hits)
        : ShadingBatch(data, hits.material, hits.vector_count()), hits_(hits) {}

    // Fills one element of `radiance` for each vector of hits.
    HALATION_INLINE void shade(const RayGrid& rays, Float3* radiance) {
        find_surfaces(
            hits_.instance, hits_.triangle, [&](int i, const PlacedTriangle& triangle, Surface& surface) {
                const PixelRay ray =
                    camera_ray(rays, load(&hits_.x[i * lane_count]), load(&hits_.y[i * lane_count]));
                interpolate_surface(material, triangle, ray, material.double_sided, surface);
            });
        finishes.find(material, surfaces, count);
        for (int i = 0; i < count; ++i) radiance[i] = glow(i);
        if (material.unlit) return;
        make_bsdfs();
        for (int i = 0; i < stage.light_count; ++i) add_light(stage.lights[i], radiance);
        if (stage.environment.texels) add_environment(radiance);
    }

private:
    HALATION_LOOP void add_light(const StageLight& light, Float3* __restrict radiance) const {
        Outlook outlooks[HitBatch::max_vectors];
        Float cos_between[HitBatch::max_vectors], share[HitBatch::max_vectors];
        Float largest_share = 0.f;
        for (int i = 0; i < count; ++i) {
            const auto [to_light, strength] = arrival(light, surfaces[i].position);
            outlooks[i].cosine = saturate(dot(surfaces[i].normal, to_light));
            cos_between[i] = dot(surfaces[i].to_eye, to_light);
            share[i] = outlooks[i].cosine * strength;
            largest_share = max(largest_share, share[i]);
        }
        if (!any(largest_share > 0.f)) return;
        look_up_outlooks(outlooks);
        for (int i = 0; i < count; ++i) {
            radiance[i] += evaluate(material, bsdf(i), views[i], outlooks[i], cos_between[i]) *
                           (splat(light.intensity) * share[i]);
        }
    }

    HALATION_LOOP void add_environment(Float3* __restrict radiance) const {
        for (int i = 0; i < count; ++i)
            radiance[i] += reflect_environment(stage.environment, material, surfaces[i], bsdf(i), views[i]);
    }

    const HitBatch& hits_;
};

}  // namespace halation::HALATION_TARGET
