#pragma once

#include "simulate/obstacles.h"

namespace halation::simulate {

// A rigid body has already taken its step when points take theirs. If it felt them only a tick later, one
// that is lighter than they are would shake ever harder. So in each substep it strays from that path as they
// push it, and the impulse that it is given at the tick's end also brings it to where it has strayed.
struct Stray {
    // A small move of the whole body, or a rate of one.
    struct Twist {
        Vec3d shift{0}, turn{0};

        void add(const Twist& more) { shift += more.shift, turn += more.turn; }
    };

    // To where its path has it at this share of the tick.
    void place(const Obstacle& body, double share);

    // What a twist does to one of its points.
    [[nodiscard]] Vec3d at(const Twist& twist, const Vec3d& point) const {
        return twist.shift + cross(twist.turn, point - center);
    }
    [[nodiscard]] Twist response(const Vec3d& point, const Vec3d& impulse) const {
        return {impulse / mass, per_inertia * cross(point - center, impulse)};
    }
    // How fast that point goes after a unit impulse in this direction.
    [[nodiscard]] double mobility(const Vec3d& point, const Vec3d& direction) const {
        const Vec3d lever = cross(point - center, direction);
        return 1 / mass + dot(lever, per_inertia * lever);
    }

    void coast(double seconds) { offset.add({seconds * rate.shift, seconds * rate.turn}); }
    // At a tick's end: gives the body its impulse. Returns false if it has caught up and needs none, so that
    // it can sleep.
    bool hand_over(Obstacle& body);

    double mass = 1;
    Vec3d center{0};  // On its path.
    Mat3d inertia{1}, per_inertia{1};
    Twist offset, rate;
    Twist given;  // The change of velocity that it gets in this tick.
};

}  // namespace halation::simulate
