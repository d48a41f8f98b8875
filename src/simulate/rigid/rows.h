#pragma once

#include "simulate/rigid/actor.h"

namespace halation::simulate::rigid {

// One velocity of `a` against `b`, and the impulse along it that is to bring it to a target.
struct Row {
    // Of two points, which these arms reach from the centres.
    static Row along(Actor& a, Actor& b, const Vec3d& axis, const Vec3d& arm_a, const Vec3d& arm_b) {
        return {&a, &b, axis, cross(arm_a, axis), cross(axis, arm_b)};
    }
    static Row about(Actor& a, Actor& b, const Vec3d& axis) { return {&a, &b, Vec3d(0), axis, -axis}; }

    [[nodiscard]] double velocity() const {
        return dot(linear, a->velocity - b->velocity) + dot(angular_a, a->spin) + dot(angular_b, b->spin);
    }
    [[nodiscard]] double shift() const {
        return dot(linear, a->shift - b->shift) + dot(angular_a, a->twist) + dot(angular_b, b->twist);
    }
    // The velocity that a unit of impulse gives, along another row of the same two or along itself.
    [[nodiscard]] double coupling(const Row& other) const {
        return dot(linear, other.linear) * (a->inverse_mass + b->inverse_mass) +
               dot(angular_a, a->inverse_inertia * other.angular_a) +
               dot(angular_b, b->inverse_inertia * other.angular_b);
    }
    [[nodiscard]] double mobility() const { return coupling(*this); }
    [[nodiscard]] bool is_equation() const { return softness == 0 && std::isinf(least) && std::isinf(most); }

    Actor *a, *b;
    Vec3d linear, angular_a, angular_b;
    double target = 0;
    double impulse = 0;  // A guess, and then the answer.

    // Of a joint.
    double least = -INFINITY, most = INFINITY;
    double softness = 0;  // How far a unit of impulse lets the velocity fall short.
    // Of a contact: a distance to move them apart by, without giving them speed.
    double push = 0;
    // Of friction: its impulse is at most `grip` times that of this contact.
    size_t contact = 0;
    double grip = 0;
    bool is_across = false;  // It shares that bound with the row before it.
};

struct Rows {
    std::vector<Row> joints, contacts, frictions;
};

// Finds the impulses with Bullet's sequential solver, and changes the bodies' velocities and shifts by them.
// Velocities within `tolerance` are good enough.
void solve(Rows& rows, std::span<Actor* const> bodies, double tolerance);

}  // namespace halation::simulate::rigid
