#pragma once

#include "stage/rays.h"

namespace halation::HALATION_TARGET {

struct ConeEntry {
    Mask exists;
    Float distance;   // Negative if the ray starts inside, or beyond.
    Float share;      // Of the way from the first end to the second: the centre of the ball that it enters.
    Float3 outwards;  // From that centre.
};

// Where a ray of unit direction enters a segment of a fibre: the balls between two ends, whose w are their
// radii. It enters the ball at s at z(s) - sqrt(r(s)^2 - |p(s)|^2), with z along the ray and p across it.
// That is convex in s, so its least is where the slope is zero, or else at an end.
HALATION_INLINE ConeEntry enter_cone(const Ray& ray, const Float4& first, const Float4& change) {
    const Float3 start = xyz(first) - ray.origin;
    const Float start_z = dot(start, ray.direction), run_z = dot(xyz(change), ray.direction);
    const Float3 p = start - ray.direction * start_z, run = xyz(change) - ray.direction * run_z;
    const Float a = dot(run, run) - square(change.w), b = first.w * change.w - dot(p, run),
                slant = a + square(run_z);
    // In this form it does not lose a thin fibre's radius against its length.
    const Float3 spread = run * first.w - p * change.w;
    const Float discriminant = dot(spread, spread) - square(dot(ray.direction, cross(p, run)));
    const Float level = (b - run_z * sqrt(max(discriminant / slant, 0.f))) / a;
    // The wider ball may hide all the rest.
    const Mask hidden = slant <= 0.f || (a <= 0.f && run_z * change.w <= 0.f);
    const Float wider_or_nearer = select(change.w == 0.f, -run_z, change.w);
    const Float s = select(hidden, select(wider_or_nearer > 0.f, Float(1.f), Float(0.f)), saturate(level));
    const Float3 across = p + run * s;
    const Float inside = square(first.w + change.w * s) - dot(across, across), depth = sqrt(max(inside, 0.f));
    return {inside > 0.f, start_z + run_z * s - depth, s, -(across + ray.direction * depth)};
}

}  // namespace halation::HALATION_TARGET
