#include "simulate/rigid/actor.h"

#include <halation/transform.h>

#include <LinearMath/btMatrix3x3.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>

#include "simulate/rigid/bullet_vectors.h"
#include "simulate/tick.h"

namespace halation::simulate::rigid {
namespace {

Quat turn_by(const Vec3d& vector) {
    const double angle = length(vector);
    return angle > 0 ? angleAxis(angle, vector / angle) : Quat(1, 0, 0, 0);
}

// A free body's energy is split into a ball's and two terms that each turn it about a principal axis
// (McLachlan 1993, "Explicit Lie-Poisson Integration and the Euler Equations"). Its angular momentum stays
// exact and its energy does not drift, whereas Bullet's implicit step drains both.
Quat tumble(const Actor& body, const Vec3d& momentum, double step) {
    const Vec3d& moments = body.principal_moments;
    const auto parts = int(std::min(1 + length(body.spin) * step / 0.05, 100.0));
    Quat turn = body.turn;
    const auto turn_about = [&](int index, double share) {
        const Vec3d axis = turn * body.principal_axes[index];
        turn = angleAxis(share * step / parts * dot(momentum, axis) * (1 / moments[index] - 1 / moments[1]),
                         axis) *
               turn;
    };
    for (int i = 0; i < parts; ++i) turn_about(0, 0.5), turn_about(2, 1), turn_about(0, 0.5);
    return turn_by(momentum * (step / moments[1])) * turn;
}

}  // namespace

Vec3d turn_vector(const Quat& turn) {
    const Vec3d part(turn.x, turn.y, turn.z);
    const double sine = length(part);
    return sine > 0 ? part * std::copysign(2 * std::atan2(sine, std::abs(turn.w)) / sine, turn.w) : part;
}

Vec3d perpendicular_to(const Vec3d& unit) {
    return normalize(cross(unit, std::abs(unit.x) < 0.6 ? Vec3d(1, 0, 0) : Vec3d(0, 1, 0)));
}

void Actor::weigh(double mass, const Mat3d& inertia) {
    const double trace = inertia[0].x + inertia[1].y + inertia[2].z;
    const Mat3d unit = inertia / trace;
    btMatrix3x3 diagonal(to_bullet(unit[0]), to_bullet(unit[1]), to_bullet(unit[2])), axes;
    diagonal.diagonalize(axes, 1e-14, 50);
    std::array order{0, 1, 2};
    std::ranges::sort(order, {}, [&](int i) { return diagonal[i][i]; });
    for (int i = 0; i < 3; ++i) {
        principal_axes[i] = from_bullet(axes.getColumn(order[i]));
        principal_moments[i] = trace * std::max(diagonal[order[i]][order[i]], 1e-8);
    }
    inverse_mass = 1 / mass;
}

Mat4d Actor::motion() const {
    Mat4d map(rotation);
    map[3] = Vec4d(center - rotation * first_center, 1);
    return map;
}

void Actor::refresh() {
    rotation = mat3_cast(turn), to_space = motion() * frame;
    if (!is_body()) return;
    const Mat3d axes = rotation * principal_axes;
    inverse_inertia = Mat3d(axes[0] / principal_moments[0], axes[1] / principal_moments[1],
                            axes[2] / principal_moments[2]) *
                      transpose(axes);
}

void Actor::steer(const Mat4d& from, const Mat4d& to) {
    center = transform_point(from, first_center), turn = normalize(quaternion(from));
    velocity = spin = Vec3d(0);
    if (from != to) {
        velocity = (transform_point(to, first_center) - center) / tick;
        spin = turn_vector(quaternion(to) * conjugate(turn)) / tick;
    }
    refresh();
}

void Actor::kick(double step, const Vec3d& gravity, const Vec3d& wind) {
    const double drag = matter->body->drag;
    const double time = drag > 0 ? -std::expm1(-drag * step) / drag : step;
    gain = time * (gravity + force * inverse_mass + drag * (wind - velocity));
    velocity += gain, spin += time * (inverse_inertia * torque - drag * spin);
}

void Actor::drift(double step) {
    // In free flight, the mean velocity gives the exact parabola.
    center += step * (is_held ? velocity : velocity - gain / 2.0) + shift;
    if (is_body()) {
        const Mat3d axes = rotation * principal_axes;
        const Vec3d momentum = axes * (principal_moments * (spin * axes));
        turn = normalize(turn_by(twist) * tumble(*this, momentum, step));
        refresh();
        spin = inverse_inertia * momentum;
    } else {
        turn = normalize(turn_by(step * spin) * turn);
        refresh();
    }
}

}  // namespace halation::simulate::rigid
