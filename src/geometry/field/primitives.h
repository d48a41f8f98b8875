#pragma once

// Exact signed distances, each in its shape's own space (Hart 1996, "Sphere Tracing").
#include "geometry/field/data.h"
#include "geometry/field/numbers.h"

namespace halation::HALATION_TARGET {

// From how far a point is beyond each pair of a box's sides.
template <class Number>
HALATION_INLINE Number distance_beyond(const Number& x, const Number& y, const Number& z) {
    const Number most = max(x, max(y, z)), zero = 0.f;
    return select(most > zero, length(max(x, zero), max(y, zero), max(z, zero)), most);
}

template <class Number>
HALATION_INLINE Number block_distance(const Box3f& box, const Triple<Number>& p) {
    return distance_beyond<Number>(max(box.min.x - p.x, p.x - box.max.x),
                                   max(box.min.y - p.y, p.y - box.max.y),
                                   max(box.min.z - p.z, p.z - box.max.z));
}

template <class Number>
HALATION_INLINE Number box_distance(const Vec4f& size, const Triple<Number>& p) {
    return distance_beyond<Number>(abs(p.x) - size.x, abs(p.y) - size.y, abs(p.z) - size.z) - size.w;
}

template <class Number>
HALATION_INLINE Number torus_distance(const Vec4f& size, const Triple<Number>& p) {
    return length<Number>(length(p.x, p.z) - size.x, p.y) - size.y;
}

template <class Number>
HALATION_INLINE Number capsule_distance(const Vec4f& size, const Triple<Number>& p) {
    return length<Number>(p.x, p.y - clamp(p.y, -size.y, size.y), p.z) - size.x;
}

// In the plane of the axis and the point, a cone is a trapezium. The nearest of it is a side, or else a rim.
template <class Number>
HALATION_INLINE Number cone_distance(const Vec4f& size, const Triple<Number>& p) {
    const float bottom = size.x, half = size.y, top = size.z;
    const float slant = sqrtf((top - bottom) * (top - bottom) + 4 * half * half);
    const float outward = (top - bottom) / slant, upward = 2 * half / slant;  // Along the slope.
    const Number radius = length(p.x, p.z);
    const Number off_slope = (radius - bottom) * upward - (p.y + half) * outward;
    const Float along = plain((radius - bottom) * outward + (p.y + half) * upward);

    const Number to_side = max(off_slope, abs(p.y) - half);
    const Mask faces_slope = plain(off_slope) > 0.f && along >= 0.f && along <= slant;
    const Mask faces_cap =
        abs(plain(p.y)) > half && plain(radius) <= select(plain(p.y) > 0.f, Float(top), Float(bottom));
    const Number to_rim =
        min(length<Number>(radius - bottom, p.y + half), length<Number>(radius - top, p.y - half));
    return select(plain(to_side) <= 0.f || faces_slope || faces_cap, to_side, to_rim);
}

}  // namespace halation::HALATION_TARGET
