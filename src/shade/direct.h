#pragma once

// The light that hits send to the camera: their own, and what they reflect of the lights and the environment.
#include "shade/environment.h"
#include "shade/lights.h"
#include "stage/hits.h"

namespace halation::HALATION_TARGET {

// Fills one element of `radiance` for each vector of hits.
HALATION_INLINE void shade_direct(const StageData& stage, const RayGrid& rays, const HitBatch& hits,
                                  Float3* radiance) {
    const StageMaterial& material = stage.materials[hits.material];
    const int count = hits.vector_count();

    Surface surfaces[HitBatch::max_vectors];
    TriangleLoader load_triangle(stage, material);
    for (int i = 0, first = 0; i < count; ++i, first += lane_count) {
        const PlacedTriangle& triangle =
            load_triangle(load(&hits.instance[first]), load(&hits.triangle[first]));
        find_surface(material, triangle, camera_ray(rays, load(&hits.x[first]), load(&hits.y[first])),
                     surfaces[i]);
    }
    apply_maps<HitBatch::max_vectors>(material, surfaces, count);
    for (int i = 0; i < count; ++i) radiance[i] = material.unlit ? surfaces[i].color : surfaces[i].emission;
    if (material.unlit) return;

    Bsdf bsdfs[HitBatch::max_vectors];
    for (int i = 0; i < count; ++i) make_bsdf(stage, material, surfaces[i], bsdfs[i]);
    for (const StageLight* light = stage.lights; light != stage.lights + stage.light_count; ++light) {
        for (int i = 0; i < count; ++i) {
            const auto [to_light, strength] = arrival(*light, surfaces[i].position);
            if (!any(dot(surfaces[i].normal, to_light) * strength > 0.f)) continue;
            radiance[i] += evaluate(stage, material, surfaces[i], bsdfs[i], to_light) *
                           (splat(light->intensity) * strength);
        }
    }
    if (!stage.environment.texels) return;
    for (int i = 0; i < count; ++i)
        radiance[i] += reflect_environment(stage.environment, material, surfaces[i], bsdfs[i]);
}

}  // namespace halation::HALATION_TARGET
