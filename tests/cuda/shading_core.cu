// Compiled by nvcc, and never run: it keeps the shading core free of anything that a GPU lacks.
#include "geometry/field/follow.h"
#include "geometry/field/texture_map.h"
#include "render/develop.h"
#include "shade/decor_kernel.cpp"
#include "shade/direct.h"
#include "shade/light_sampling.h"
#include "shade/own_lobes_kernel.cpp"
#include "shade/scatter.h"
#include "stage/coverage.h"
#include "stage/field_hit.h"

namespace halation::scalar {

__global__ void shade_and_develop(StageData stage, ShadowData shadows, RayGrid rays, Film film,
                                  const HitBatch* batches, int32_t* pixels) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    const HitBatch& hits = batches[i];
    Float3 radiance[HitBatch::max_vectors];
    Float alphas[HitBatch::max_vectors];
    DirectShader(stage, shadows, hits).shade(rays, radiance, alphas);
    const PixelRay pixel = camera_ray(rays, hits.x[0], hits.y[0]);
    const Float alpha =
        coverage(stage, stage.materials[hits.material], hits.instance[0], hits.triangle[0], pixel);
    pixels[i] = develop_color(
        film, mix(sky_radiance(stage.environment, pixel.ray.direction), radiance[0], alpha), 1.f);
}

__global__ void sample_and_scatter(StageData stage, LightData lights, Surface surface, Bsdf bsdf,
                                   Outlook view, Float3* results) {
    const Sampler sampler(1, threadIdx.x);
    const Scatterer scatterer(stage, *stage.materials, surface, bsdf, view);
    const EmitterChoice choice =
        LightTree(lights, {surface.position, surface.normal}).choose(sampler.pair(0).x);
    const LightSample near = sample_emitter(stage, lights, choice, surface.position, sampler.pair(1));
    const LightSample distant = sample_sky(stage.environment, lights, sampler.pair(2));
    results[threadIdx.x] =
        scatterer.evaluate(near.to_light).value * distant.light + scatterer.sample(sampler.pair(3)).to_light;
}

__global__ void meet_field(StageData stage, Course course, Ray ray, Float* results) {
    const FieldData& field = stage.fields[0];
    const Stretch stretch = follow(field, 0, course, true);
    const FieldNode& shape = field.nodes[stretch.shape];
    const FieldTouch touch =
        touch_field(field, shape, FieldFrame(stage, 0), ray, stretch.until, !stretch.inside);
    results[threadIdx.x] = texture_spot(shape, as_triple(touch.position), touch.field_normal).u;
}

}  // namespace halation::scalar
