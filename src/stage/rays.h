#pragma once

#include "core/lane_vectors.h"
#include "scene/lens.h"
#include "stage/data.h"

namespace halation::HALATION_TARGET {

struct Ray {
    Float3 origin, direction;  // The direction need not be of unit length.
};

// A ray, and how it changes across a sample's footprint (Igehy 1999, "Tracing Ray Differentials").
struct PixelRay {
    Ray ray, dx, dy;
};

HALATION_INLINE PixelRay camera_ray(const RayGrid& grid, Float x, Float y) {
    const Ray dx{splat(grid.origin_dx), splat(grid.direction_dx)};
    const Ray dy{splat(grid.origin_dy), splat(grid.direction_dy)};
    Ray ray{splat(grid.origin), splat(grid.direction)};
    if (grid.parallel) {
        ray.origin = ray.origin + splat(grid.step_x) * x + splat(grid.step_y) * y;
    } else {
        ray.direction = ray.direction + splat(grid.step_x) * x + splat(grid.step_y) * y;
    }
    return {ray, dx, dy};
}

// Moves a point of the picture to where a pinhole would have put it, by Newton's method. Far enough out, a
// polynomial lens folds back on itself; the result says where it has not.
HALATION_LOOP Mask undistort(const Lens& lens, Float& x, Float& y) {
    const Float2 seen{(x - lens.principal_point.x) / lens.focal_length.x,
                      (y - lens.principal_point.y) / lens.focal_length.y};
    const auto miss_of = [&](Float2 point) {
        distort(lens.coefficients, point.x, point.y);
        return point - seen;
    };
    constexpr float step = 1 / 1024.f;
    Float2 ideal = seen, miss = miss_of(ideal), by_x, by_y;
    Float determinant;
    for (int i = 0; i == 0 || (i < 24 && any(abs(miss.x) + abs(miss.y) > 5e-7f)); ++i) {
        by_x = miss_of({ideal.x + step, ideal.y}) - miss, by_y = miss_of({ideal.x, ideal.y + step}) - miss;
        determinant = by_x.x * by_y.y - by_x.y * by_y.x;
        const Float2 change = Float2{miss.x * by_y.y - miss.y * by_y.x, miss.y * by_x.x - miss.x * by_x.y} *
                              (step / determinant);
        ideal = ideal - Float2{clamp(change.x, -0.25f, 0.25f), clamp(change.y, -0.25f, 0.25f)};
        miss = miss_of(ideal);
    }
    x = ideal.x * lens.focal_length.x + lens.principal_point.x,
    y = ideal.y * lens.focal_length.y + lens.principal_point.y;
    return abs(miss.x) + abs(miss.y) < 1e-5f && determinant > 0.f && by_x.x + by_y.y > 0.f;
}

// camera_ray, through the lens, from the near plane to the far one.
struct Sightline {
    Ray ray;        // Its direction is of unit length.
    Float far;      // Negative where the lens shows nothing.
    Float stretch;  // Its length for each unit along the axis.
};

HALATION_INLINE Sightline sightline(const RayGrid& grid, Float x, Float y) {
    const Float range = grid.lens.distorts
                            ? select(undistort(grid.lens, x, y), Float(grid.range), Float(-1.f))
                            : Float(grid.range);
    const Ray ray = camera_ray(grid, x, y).ray;
    const Float stretch = sqrt(dot(ray.direction, ray.direction));
    return {{ray.origin + ray.direction * (grid.parallel ? 0 : grid.near), ray.direction * (1.f / stretch)},
            stretch * range,
            stretch};
}

}  // namespace halation::HALATION_TARGET
