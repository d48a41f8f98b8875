#pragma once

#include "simulate/obstacles.h"
#include "simulate/rigid/collider.h"

namespace halation::simulate::rigid {

// Where a body has stayed, and for how long.
struct Stay {
    Vec3d center{0};
    Quat turn{1, 0, 0, 0};
    double seconds = 0;
};

// All of a body that changes from one substep to the next.
struct Course {
    Vec3d center{0};
    Quat turn{1, 0, 0, 0};  // From time 0.
    Vec3d velocity{0}, spin{0};
    Stay resting;   // Hardly moving at all.
    Stay rattling;  // Not resting, but getting nowhere.
};

// A rigid body, a piece of scenery, a wall, or the far end of a joint. Only a body yields to forces.
struct Actor : Course {
    void weigh(double mass, const Mat3d& inertia);
    // After its centre or its turn has changed.
    void refresh();
    // Gives scenery the constant velocities that take it from one motion to another in a tick.
    void steer(const Mat4d& from, const Mat4d& to);
    // Changes its velocities by gravity, the air and outside forces.
    void kick(double step, const Vec3d& gravity, const Vec3d& wind);
    void drift(double step);

    [[nodiscard]] bool is_body() const { return inverse_mass > 0; }
    [[nodiscard]] bool moves() const { return bends || velocity != Vec3d(0) || spin != Vec3d(0); }
    [[nodiscard]] Mat4d motion() const;  // From time 0.
    // A bound for how fast its surface comes at anything.
    [[nodiscard]] double speed() const { return length(velocity) + length(spin) * lever + bending_speed; }
    // How far its surface is expected to go at most.
    [[nodiscard]] double travel(double step) const { return haste * step + (is_body() ? 0.02 * size : 0); }

    const Matter* matter = nullptr;  // None for a wall or a joint's end.
    Obstacle* obstacle = nullptr;
    std::optional<uint32_t> node;              // What a joint's end follows.
    std::shared_ptr<const Collider> collider;  // Scenery gets one when a body first comes near.
    Mat4d frame{1};                            // From the collider's frame, at time 0.
    Vec3d first_center{0};
    double radius = 0;
    double lever = 0;        // The same, but 0 for a ball.
    double size = INFINITY;  // What tolerances are shares of: its radius, or less if it is thin.
    double inverse_mass = 0;
    Mat3d principal_axes{1};  // At time 0.
    Vec3d principal_moments{0};
    double rolling_friction = 0;
    bool may_sleep = true;

    // These follow from its course.
    Mat3d rotation{1}, inverse_inertia{0};
    Mat4d to_space{1};

    // In this tick.
    Vec3d force{0}, torque{0};
    bool bends = false;
    double bending_speed = 0;

    // In this substep.
    double haste = 0;          // The speed that its contacts allow for.
    Vec3d gain{0};             // What the kick added to its velocity.
    Vec3d shift{0}, twist{0};  // Moves that are not due to its velocities.
    bool is_held = false;      // By a contact or a joint.
    bool is_awake = true;
    int slot = 0;  // In its island, from 1.
};

// The short way round, with the angle as its length.
[[nodiscard]] Vec3d turn_vector(const Quat& turn);
[[nodiscard]] Vec3d perpendicular_to(const Vec3d& unit);

}  // namespace halation::simulate::rigid
