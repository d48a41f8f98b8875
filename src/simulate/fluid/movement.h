#pragma once

// The end of a substep, for kernels: particles take their new velocities, and move.
#include <bit>
#include <memory>

#include "simulate/fluid/course.h"
#include "simulate/fluid/transfer.h"

namespace halation::HALATION_TARGET {

using simulate::fluid::Course;

struct Stride {
    Float3 velocity, step;
};

HALATION_INLINE void take_step(const Course& course, Course::Outlook outlook, Float3 step,
                               const ParticleLanes& particles, Bucket& bucket) {
    const Float clearance = particles[channel::clearance] - sqrt(dot(step, step)) - outlook.approach;
    const Mask must_ask = particles.live() && clearance < (outlook.is_near ? 0.f : -INFINITY);
    particles.set(channel::clearance, clearance);
    particles.set(channel::position,
                  particles.vector(channel::position) + select(must_ask, splat(0.f), step));
    if (!any(must_ask)) return;
    float steps[3][lane_count];
    store(step.x, steps[0]), store(step.y, steps[1]), store(step.z, steps[2]);
    for_each_lane(must_ask, [&](int i) {
        course.steer(bucket, particles.first + i, {steps[0][i], steps[1][i], steps[2][i]}, outlook.approach);
    });
}

// stride_of(particles) gives their Stride. If any has blown up, none moves and `top_speed` is infinite.
inline void move_bucket(const Course& course, Bucket& bucket, const auto& stride_of) {
    constexpr float longest_sane = 1000;
    const auto steps = std::make_unique_for_overwrite<Float3[]>(bucket.count / lane_count + 1);
    Float fastest = 0.f, longest = 0.f;
    each_particle(bucket, [&](const ParticleLanes& particles) {
        const auto [velocity, step] = stride_of(particles);
        particles.set(channel::velocity,
                      course.kept < 1 ? mix(splat(course.wind), velocity, course.kept) : velocity);
        steps[particles.first / lane_count] = select(particles.live(), step, splat(0.f));
        fastest = max(fastest, select(particles.live(), loud(dot(velocity, velocity)), Float(0.f)));
        longest = max(longest, select(particles.live(), loud(dot(step, step)), Float(0.f)));
    });
    const float longest_step = sqrtf(most_of_lanes(longest));
    bucket.top_speed = longest_step < longest_sane ? sqrtf(most_of_lanes(fastest)) : INFINITY;
    if (bucket.top_speed == INFINITY) return;

    const Course::Outlook outlook = course.outlook(bucket, longest_step);
    CellBounds bounds;
    each_particle(bucket, [&](const ParticleLanes& particles) {
        take_step(course, outlook, steps[particles.first / lane_count], particles, bucket);
        const Float3 position = particles.vector(channel::position);
        const Mask stays = particles.live() && smallest(position) >= 0.f && largest(position) < 8.f;
        bounds.add(stays, position);
        for_each_lane(particles.live() && !stays,
                      [&](int i) { bucket.leavers.push_back(particles.first + i); });
    });
    bucket.low = bounds.low(), bucket.high = bounds.high();
}

HALATION_INLINE void keep_slopes(const ParticleLanes& particles, const Affine4& sample) {
    each_axis([&](int axis) { particles.set(channel::slopes + 3 * axis, xyz(sample.slopes[axis])); });
}

}  // namespace halation::HALATION_TARGET
