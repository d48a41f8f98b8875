// Compiled by nvcc, and never run: it keeps the shading core free of anything that a GPU lacks.
#include "render/develop.h"
#include "shade/direct.h"
#include "stage/coverage.h"

namespace halation::scalar {

__global__ void shade_and_develop(StageData stage, RayGrid rays, Film film, const HitBatch* batches,
                                  int32_t* pixels) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    const HitBatch& hits = batches[i];
    Float3 radiance[HitBatch::max_vectors];
    DirectShader(stage, hits).shade(rays, radiance);
    const PixelRay pixel = camera_ray(rays, hits.x[0], hits.y[0]);
    const Float alpha =
        coverage(stage, stage.materials[hits.material], hits.instance[0], hits.triangle[0], pixel);
    pixels[i] = develop_color(
        film, mix(sky_radiance(stage.environment, pixel.ray.direction), radiance[0], alpha), 1.f);
}

}  // namespace halation::scalar
