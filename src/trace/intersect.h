#pragma once

// The two tests under all of the project's own accelerators. Lanes may hold many rays, or many triangles or
// boxes. Both tests err towards a hit by as much as rounding could err against it, so whatever the exact ray
// meets is found, and no ray slips between neighbouring triangles.
#include <cfloat>

#include "core/lane_vectors.h"
#include "trace/facet.h"

namespace halation::HALATION_TARGET {

struct Segment {
    Float3 origin, direction;
    Float near, far;  // Both finite.
    Float rounding;   // The error of a barycentric coordinate's numerator, for each unit of distance.
};

// Each numerator below gathers up to 10 half-epsilons of the distance to the triangle, and w those of u and
// v.
HALATION_INLINE Segment make_ray(Float3 origin, Float3 direction, Float near, Float far) {
    return {origin, direction, near, min(far, FLT_MAX), 12 * FLT_EPSILON * sqrt(dot(direction, direction))};
}

HALATION_INLINE Segment make_ray(const Vec4f& origin, const Vec4f& direction) {
    return make_ray(splat(Vec3f(origin)), splat(Vec3f(direction)), origin.w, direction.w);
}

// See Facet.
struct Facets {
    Float3 corner, edge_u, edge_v, normal;
    Float size;
};

HALATION_INLINE Facets splat(const Facet& facet) {
    return {splat(facet.corner), splat(facet.edge_u), splat(facet.edge_v), splat(facet.normal), facet.size};
}

struct Crossing {
    Mask hit, front;
    Float distance;
};

// Möller and Trumbore 1997, "Fast, Minimum Storage Ray/Triangle Intersection": Cramer's rule solves
// origin + t direction = corner + u edge_u + v edge_v. Their triple products are turned here so that one of
// the two cross products is the normal. A determinant of 0 makes t infinite or NaN, which is a miss.
HALATION_INLINE Crossing cross_triangle(const Segment& ray, const Facets& triangle) {
    const Float3 to_corner = triangle.corner - ray.origin;
    const Float3 moment = cross(ray.direction, to_corner);
    const Float determinant = dot(ray.direction, triangle.normal), inverse = 1.f / determinant;
    const Float t = dot(to_corner, triangle.normal) * inverse;
    const Float u = -dot(moment, triangle.edge_v) * inverse;
    const Float v = dot(moment, triangle.edge_u) * inverse;
    const Float w = 1.f - u - v;

    const Float reach = (abs(to_corner.x) + abs(to_corner.y)) + (abs(to_corner.z) + triangle.size);
    const Float slack = ray.rounding * reach * abs(inverse);
    return {.hit = min(min(u, v), w) >= -slack && t >= ray.near && t <= ray.far,
            .front = determinant < 0.f,
            .distance = t};
}

// A box is three slabs. On each axis a ray enters by one plane and leaves by the other, at the distance
// (plane - origin) * inverse.
struct SlabRay {
    Float3 entry_origin, entry_inverse;
    Float3 exit_origin, exit_inverse;
};

// Entries are made earlier and exits later by more than their rounding (Ize 2013, "Robust BVH Ray
// Traversal"). A ray along a slab is tilted a little, since 0 times infinity would be NaN.
HALATION_INLINE SlabRay make_slab_ray(const Segment& ray) {
    const Float3 inverse =
        each(ray.direction, [](Float x) { return 1.f / select(abs(x) < 1e-30f, Float(1e-30f), x); });
    return {ray.origin, inverse * (1 - 3 * FLT_EPSILON), ray.origin, inverse * (1 + 3 * FLT_EPSILON)};
}

struct Passage {
    Float entry, exit;

    [[nodiscard]] HALATION_INLINE Mask exists() const { return entry <= exit; }
};

// The part of `within` that is inside all three slabs (Kay and Kajiya 1986, "Ray Tracing Complex Scenes").
HALATION_INLINE Passage cross_slabs(const SlabRay& ray, Float3 entry_planes, Float3 exit_planes,
                                    Passage within) {
    const Float3 entry = (entry_planes - ray.entry_origin) * ray.entry_inverse;
    const Float3 exit = (exit_planes - ray.exit_origin) * ray.exit_inverse;
    return {max(max(entry.x, entry.y), max(entry.z, within.entry)),
            min(min(exit.x, exit.y), min(exit.z, within.exit))};
}

}  // namespace halation::HALATION_TARGET
