#pragma once

#include <halation/math.h>

namespace halation::simulate {

// For rays to start from, in each unit square of X and Y. It is a little askew, so that they miss the edges
// of regular shapes.
inline const Vec3d ray_offset(0.5 + 1.37e-4, 0.5 + 3.11e-4, 0.5);

// Rays run along Z through the whole numbers of X and Y, from `first` to `last`. Calls visit(x, y, z,
// faces_up) where each meets the triangle.
void for_each_crossing(const Vec3d& a, const Vec3d& b, const Vec3d& c, glm::ivec2 first, glm::ivec2 last,
                       const auto& visit) {
    first = max(first, glm::ivec2(ceil(min(a, min(b, c)))));
    last = min(last, glm::ivec2(floor(max(a, max(b, c)))));
    for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
            const Vec3d ray(x, y, 0);
            const Vec3d weights(cross(b - ray, c - ray).z, cross(c - ray, a - ray).z,
                                cross(a - ray, b - ray).z);
            const double sum = weights.x + weights.y + weights.z;
            if (all(greaterThan(weights * sum, Vec3d(0))))
                visit(x, y, dot(weights, Vec3d(a.z, b.z, c.z)) / sum, sum > 0);
        }
    }
}

}  // namespace halation::simulate
