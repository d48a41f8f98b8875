#pragma once

#include "core/lane_vectors.h"
#include "stage/data.h"

namespace halation::HALATION_TARGET {

struct Ray {
    Float3 origin, direction;  // The direction need not be of unit length.
};

// A ray, and how it changes from one pixel to the next (Igehy 1999, "Tracing Ray Differentials").
struct PixelRay {
    Ray ray, dx, dy;
};

HALATION_INLINE PixelRay camera_ray(const RayGrid& grid, Float x, Float y) {
    const Ray dx{splat(grid.origin_dx), splat(grid.direction_dx)};
    const Ray dy{splat(grid.origin_dy), splat(grid.direction_dy)};
    Ray ray{splat(grid.origin), splat(grid.direction)};
    if (grid.parallel) {
        ray.origin = ray.origin + dx.origin * x + dy.origin * y;
    } else {
        ray.direction = ray.direction + dx.direction * x + dy.direction * y;
    }
    return {ray, dx, dy};
}

}  // namespace halation::HALATION_TARGET
