#include "simulate/stray.h"

#include <halation/transform.h>

#include "simulate/tick.h"

namespace halation::simulate {

void Stray::place(const Obstacle& body, double share) {
    const Mat4d motion = body.motion(share);
    mass = body.heft->mass, center = transform_point(motion, body.heft->center);
    inertia = Mat3d(motion) * body.heft->inertia * transpose(Mat3d(motion));
    per_inertia = inverse(inertia);
}

// A change of velocity p that is spread over a tick moves a body by p / 2 on average, and its path counts
// that from the start. An error e in place and r in velocity are both gone after two ticks if
// p = e / tick + 1.5 r.
bool Stray::hand_over(Obstacle& body) {
    const auto catch_up = [](const Vec3d& e, Vec3d& r, Vec3d& p) {
        r -= p / 2.0, p = e / tick + 1.5 * r, r -= p / 2.0;
    };
    catch_up(offset.shift, rate.shift, given.shift);
    catch_up(offset.turn, rate.turn, given.turn);
    if (length(given.shift) + length(given.turn) < 1e-12) {
        given = {};
        return false;
    }
    const Vec3d impulse = mass * given.shift;
    body.impulse += impulse, body.angular_impulse += cross(center, impulse);
    body.angular_impulse += inertia * given.turn;
    return true;
}

}  // namespace halation::simulate
