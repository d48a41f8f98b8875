#pragma once

// The light that hits send to the camera: their own, and what they reflect of the lights and the environment.
#include "shade/environment.h"
#include "shade/lights.h"
#include "stage/hits.h"

namespace halation::HALATION_TARGET {

HALATION_LOOP void find_surfaces(const StageData& stage, const StageMaterial& material, const RayGrid& rays, const HitBatch& hits, Surface* __restrict surfaces) {
    TriangleLoader load_triangle(stage, material);
    for (int first = 0; first < hits.count; first += lane_count) {
        const PlacedTriangle& triangle = load_triangle(load(&hits.instance[first]), load(&hits.triangle[first]));
        interpolate_surface(material, triangle, camera_ray(rays, load(&hits.x[first]), load(&hits.y[first])), surfaces[first / lane_count]);
    }
    for (int i = 0; i < hits.vector_count(); ++i) complete_surface(material, surfaces[i]);
}

HALATION_LOOP void make_bsdfs(const StageData& stage, const StageMaterial& material, const Surface* surfaces, int count, Bsdf* __restrict bsdfs) {
    for (int i = 0; i < count; ++i) make_bsdf(stage, material, surfaces[i], bsdfs[i]);
}

HALATION_LOOP void add_light(const StageData& stage, const StageMaterial& material, const StageLight& light, const Surface* surfaces, const Bsdf* bsdfs, int count, Float3* __restrict radiance) {
    Arrival arrivals[HitBatch::max_vectors];
    Float cosines[HitBatch::max_vectors];
    Mask lit = Float(0.f) > 0.f;
    for (int i = 0; i < count; ++i) {
        arrivals[i] = arrival(light, surfaces[i].position);
        cosines[i] = max(dot(surfaces[i].normal, arrivals[i].to_light), 0.f);
        lit = lit || cosines[i] * arrivals[i].strength > 0.f;
    }
    if (!any(lit)) return;
    Glossy glossy[HitBatch::max_vectors];
    for (int i = 0; i < count; ++i) glossy[i] = glossy_lobe(surfaces[i], bsdfs[i], arrivals[i].to_light, cosines[i]);
    for (int i = 0; i < count; ++i) {
        radiance[i] += add_lobes(stage, material, bsdfs[i], glossy[i], cosines[i]) * (splat(light.intensity) * (cosines[i] * arrivals[i].strength));
    }
}

HALATION_LOOP void add_environment(const StageEnvironment& environment, const StageMaterial& material, const Surface* surfaces, const Bsdf* bsdfs, int count, Float3* __restrict radiance) {
    for (int i = 0; i < count; ++i) radiance[i] += reflect_environment(environment, material, surfaces[i], bsdfs[i]);
}

// Fills one element of `radiance` for each vector of hits.
HALATION_INLINE void shade_direct(const StageData& stage, const RayGrid& rays, const HitBatch& hits, Float3* radiance) {
    const StageMaterial& material = stage.materials[hits.material];
    const int count = hits.vector_count();
    Surface surfaces[HitBatch::max_vectors];
    find_surfaces(stage, material, rays, hits, surfaces);
    apply_maps<HitBatch::max_vectors>(material, surfaces, count);
    for (int i = 0; i < count; ++i) radiance[i] = material.unlit ? surfaces[i].color : surfaces[i].emission;
    if (material.unlit) return;

    Bsdf bsdfs[HitBatch::max_vectors];
    make_bsdfs(stage, material, surfaces, count, bsdfs);
    for (int i = 0; i < stage.light_count; ++i) add_light(stage, material, stage.lights[i], surfaces, bsdfs, count, radiance);
    if (stage.environment.texels) add_environment(stage.environment, material, surfaces, bsdfs, count, radiance);
}

}  // namespace halation::HALATION_TARGET
