#pragma once

// Where a ray is inside the shapes that need no marching.
#include "geometry/field/data.h"
#include "geometry/field/interval.h"

namespace halation::HALATION_TARGET {

// The points origin + t direction.
struct FieldRay {
    Float3 origin, direction;

    [[nodiscard]] HALATION_INLINE Float3 at(Float t) const { return origin + direction * t; }
};

// From some t on, a ray stays inside a solid, or outside it, at least `until` another.
struct Stretch {
    Mask inside;
    Float until;
    Mask crosses;  // It is known to cross the surface there.
    Int shape;     // Whose surface that would be.
};

HALATION_INLINE Interval common_part(Interval a, Interval b) {
    return {max(a.low, b.low), min(a.high, b.high)};
}
HALATION_INLINE Interval or_nothing(Mask is_real, Interval span) {
    return select(is_real, span, Interval(INFINITY, -INFINITY));
}

HALATION_INLINE Float inverse_or_huge(Float x) { return 1.f / select(abs(x) < 1e-30f, Float(1e-30f), x); }

HALATION_INLINE Interval slab_span(Float origin, Float inverse_direction, float low, float high) {
    const Float a = (low - origin) * inverse_direction, b = (high - origin) * inverse_direction;
    return {min(a, b), max(a, b)};
}

HALATION_INLINE Interval box_span(const Box3f& box, Float3 origin, Float3 inverse_direction) {
    return common_part(common_part(slab_span(origin.x, inverse_direction.x, box.min.x, box.max.x),
                                   slab_span(origin.y, inverse_direction.y, box.min.y, box.max.y)),
                       slab_span(origin.z, inverse_direction.z, box.min.z, box.max.z));
}
HALATION_INLINE Interval box_span(const Box3f& box, const FieldRay& ray) {
    return box_span(box, ray.origin, each(ray.direction, inverse_or_huge));
}

// From the point nearest the middle, which loses no precision far away (Haines et al. 2019, "Precision
// Improvements for Ray/Sphere Intersection").
HALATION_INLINE Interval ball_span(float radius, Float3 origin, Float3 direction) {
    const Float inverse_speed2 = 1.f / max(dot(direction, direction), 1e-36f);
    const Float nearest = -dot(origin, direction) * inverse_speed2;
    const Float3 offset = origin + direction * nearest;
    const Float depth2 = radius * radius - dot(offset, offset);
    return or_nothing(depth2 > 0.f, around(nearest, sqrt(depth2) * sqrt(inverse_speed2)));
}

// Without its caps. Its radius at y is middle + flare y.
HALATION_INLINE Interval endless_cone_span(float middle, float flare, const FieldRay& ray) {
    const Float3 d = ray.direction;
    if (flare == 0) return ball_span(middle, {ray.origin.x, 0.f, ray.origin.z}, {d.x, 0.f, d.z});
    const Float nearest = -dot(ray.origin, d) / dot(d, d);
    const Float3 o = ray.at(nearest);
    const Float radius = middle + flare * o.y, growth = flare * d.y;
    const Float a = square(d.x) + square(d.z) - square(growth), b = o.x * d.x + o.z * d.z - radius * growth,
                c = square(o.x) + square(o.z) - square(radius);
    const Float discriminant = b * b - a * c, root = sqrt(max(discriminant, 0.f));
    const Float q = select(b < 0.f, root - b, -root - b);
    const Float one = q / a + nearest, other = c * inverse_or_huge(q) + nearest;
    const Float first = min(one, other), second = max(one, other);
    // A ray that is steeper than the side is within the cone at one end, and its mirror image at the other.
    return select(a < 0.f, select(growth > 0.f, Interval(second, INFINITY), Interval(-INFINITY, first)),
                  or_nothing(discriminant > 0.f, {first, second}));
}

HALATION_INLINE Interval cone_span(float bottom, float half, float top, const FieldRay& ray) {
    return common_part(endless_cone_span((bottom + top) / 2, (top - bottom) / (2 * half), ray),
                       slab_span(ray.origin.y, inverse_or_huge(ray.direction.y), -half, half));
}

HALATION_INLINE Interval capsule_span(float radius, float half, const FieldRay& ray) {
    const Interval tube = half > 0 ? cone_span(radius, half, radius, ray) : Interval(0.f);
    Interval all = or_nothing(tube.low < tube.high, tube);
    for (int end = -1; end <= 1; end += 2) {
        const Interval cap =
            ball_span(radius, ray.origin - Float3{0.f, float(end) * half, 0.f}, ray.direction);
        all = {min(all.low, cap.low), max(all.high, cap.high)};
    }
    return all;
}

// Of a convex shape, with the ray in its own space.
HALATION_INLINE Interval convex_span(const FieldNode& node, const FieldRay& ray) {
    using Kind = FieldNode::Kind;
    switch (node.kind) {
        case Kind::sphere: return ball_span(node.size.x, ray.origin, ray.direction);
        case Kind::box: return box_span(node.block, ray);
        case Kind::cone: return cone_span(node.size.x, node.size.y, node.size.z, ray);
        case Kind::capsule: return capsule_span(node.size.x, node.size.y, ray);
        default: return slab_span(ray.origin.y, inverse_or_huge(ray.direction.y), -INFINITY, 0);
    }
}

HALATION_INLINE Stretch stretch_of(Interval span, Float t, int shape) {
    const Mask ahead = span.low < span.high && t < span.high, inside = ahead && span.low <= t;
    return {inside, select(inside, span.high, select(ahead, span.low, Float(INFINITY))), ahead, shape};
}

// The largest cube of the sponge at a point that is all hole, or else the smallest, which is all solid.
struct SpongeCell {
    Mask is_solid;
    Float way_out;
};

HALATION_INLINE SpongeCell sponge_cell(int iterations, Float3 point, Float3 inverse_direction) {
    Float3 within = each(point, [](Float x) { return clamp(x + 0.5f, 0.f, 1 - 1e-7f); });
    Float side = 1.f;
    Mask is_solid = side > 0.f;
    for (int i = 0; i < iterations && any(is_solid); ++i) {
        const Float3 third = each(within * 3.f, [](Float x) { return min(floor(x), 2.f); });
        const Mask x = third.x == 1.f, y = third.y == 1.f, z = third.z == 1.f;
        within = select(is_solid, within * 3.f - third, within);
        side = select(is_solid, side * (1 / 3.f), side);
        is_solid = is_solid && !((x && y) || (y && z) || (z && x));
    }
    // A little beyond the wall, or a ray that runs along it would never get through.
    const auto to_wall = [&](Float x, Float inverse) {
        return (select(inverse > 0.f, 1.f - x, x) * side + 3e-7f) * abs(inverse);
    };
    return {is_solid,
            smallest({to_wall(within.x, inverse_direction.x), to_wall(within.y, inverse_direction.y),
                      to_wall(within.z, inverse_direction.z)})};
}

// Goes from cell to cell, with the ray in the sponge's own space. `nudge` is more than t's rounding.
HALATION_INLINE Stretch sponge_stretch(int iterations, const FieldRay& ray, Float t, Float nudge, Mask going,
                                       int shape) {
    const Float3 inverse = each(ray.direction, inverse_or_huge);
    const Interval cube = box_span({Vec3f(-0.5f), Vec3f(0.5f)}, ray.origin, inverse);
    Stretch stretch = stretch_of(cube, t, shape);
    going = going && stretch.crosses;
    stretch.crosses = stretch.crosses && !going;

    t = max(t, cube.low);
    for (int i = 0; i < 8 && any(going); ++i) {
        const SpongeCell cell = sponge_cell(iterations, ray.at(t + nudge), inverse);
        if (i == 0) stretch.inside = stretch.inside && cell.is_solid;
        const Mask crosses = going && differ(cell.is_solid, stretch.inside);
        t = select(going && !crosses, t + nudge + cell.way_out, t);
        const Mask leaves = going && !crosses && t + nudge >= cube.high;
        stretch.until = select(leaves, select(stretch.inside, cube.high, Float(INFINITY)),
                               select(going, t, stretch.until));
        stretch.crosses = stretch.crosses || crosses || leaves;
        going = going && !crosses && !leaves;
    }
    return stretch;
}

}  // namespace halation::HALATION_TARGET
