#pragma once

#include <halation/math.h>

namespace halation {

/// The points p with dot(normal, p) + offset = 0.
struct Plane {
    Vec3d normal{0, 1, 0};  ///< Of unit length, towards the front.
    double offset = 0;
};

/// `normal` may have any length but 0.
[[nodiscard]] inline Plane plane_through(const Vec3d& point, const Vec3d& normal) {
    const Vec3d unit = normalize(normal);
    return {unit, -dot(unit, point)};
}

/// Seen from its front, the three points run counter-clockwise. They must not lie on one line.
[[nodiscard]] inline Plane plane_through(const Vec3d& a, const Vec3d& b, const Vec3d& c) {
    return plane_through(a, cross(b - a, c - a));
}

/// Positive in front of the plane.
[[nodiscard]] inline double signed_distance(const Plane& plane, const Vec3d& point) {
    return dot(plane.normal, point) + plane.offset;
}

[[nodiscard]] inline Vec3d closest_point(const Plane& plane, const Vec3d& point) {
    return point - signed_distance(plane, point) * plane.normal;
}

/// The box's surface counts as inside.
[[nodiscard]] inline bool contains(const Box3d& box, const Vec3d& point) {
    return all(lessThanEqual(box.min, point)) && all(lessThanEqual(point, box.max));
}

/// Boxes that only touch overlap too.
[[nodiscard]] inline bool overlap(const Box3d& a, const Box3d& b) {
    return all(lessThanEqual(a.min, b.max)) && all(lessThanEqual(b.min, a.max));
}

/// The weights of `a`, `b` and `c` that sum to 1 and give the point of their plane closest to `point`.
/// None is negative inside the triangle, which must have an area.
[[nodiscard]] inline Vec3d barycentrics(const Vec3d& point, const Vec3d& a, const Vec3d& b, const Vec3d& c) {
    // A corner's weight is the share of the signed area that lies opposite it.
    const Vec3d normal = cross(b - a, c - a);
    const double weight_b = dot(normal, cross(point - a, c - a)) / dot(normal, normal);
    const double weight_c = dot(normal, cross(b - a, point - a)) / dot(normal, normal);
    return {1 - weight_b - weight_c, weight_b, weight_c};
}

}  // namespace halation
