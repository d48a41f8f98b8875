#include "simulate/fluid/course.h"

#include "simulate/fluid/scale.h"

namespace halation::simulate::fluid {
namespace {

constexpr float standoff = 0.15f, foresight = 3;  // In cells.

}  // namespace

Course::Outlook Course::outlook(const Bucket& bucket, float longest_step) const {
    const float speed = obstacles.top_speed(scale.to_space(bucket.bounds(), 2 * (longest_step + foresight)));
    return {obstacles.may_touch(scale.to_space(bucket.bounds(), longest_step + standoff)),
            speed / scale.cell * seconds};
}

void Course::steer(Bucket& bucket, size_t i, Vec3f step, float approach) const {
    float reach = length(step) + approach + 2 * standoff;
    Touches touches = scale.near(obstacles, bucket.point(i), reach);
    if (touches.count == 0) reach += foresight, touches = scale.near(obstacles, bucket.point(i), reach, 1);
    Vec3f velocity = bucket.vector(i, channel::velocity);
    // In a corner, one plane pushes it into another. What is still has the last word.
    for (int pass = 0; pass < (touches.count > 1 ? 3 : 1); ++pass) {
        for (const Touch& touch : touches) {
            const float gap = touch.distance + dot(touch.normal, step - touch.velocity * seconds) - standoff;
            if (gap >= 0 || (pass > 0 && touch.velocity != Vec3f(0))) continue;
            step -= gap * touch.normal;
            velocity -= std::min(dot(velocity - touch.velocity, touch.normal), 0.f) * touch.normal;
        }
    }
    bucket.set(i, channel::position, bucket.vector(i, channel::position) + step);
    bucket.set(i, channel::velocity, velocity);
    bucket.at(i, channel::clearance) =
        (touches.count > 0 ? touches.all[0].distance : reach) - standoff - length(step) - approach;
}

}  // namespace halation::simulate::fluid
