#include "simulate/fluid/reactions.h"

#include <halation/transform.h>

#include <cmath>

#include "simulate/tick.h"

namespace halation::simulate::fluid {

void Reactions::add(uint32_t obstacle, const Vec3d& where, const Vec3d& impulse, const Vec3d& area) {
    if (obstacle >= of_obstacle_.size()) of_obstacle_.resize(obstacle + 1);
    Account& account = of_obstacle_[obstacle];
    account.due.impulse += impulse, account.due.moment += cross(where, impulse);
    account.area += length(area), account.net_area += area;
}

void Reactions::deliver(Obstacles& obstacles, double density, const Vec3d& gravity) {
    // The added mass over density x area^1.5 is 0.03 for a ball under water, and 0.24 for a disc on it.
    constexpr double bluntness = 0.15, ticks_late = 7;
    for (size_t i = 0; i < of_obstacle_.size(); ++i) {
        Obstacle& obstacle = obstacles.all[i];
        if (!obstacle.heft) continue;
        auto& [due, eased, area, net_area] = of_obstacle_[i];
        const Mat4d from = obstacle.motion(0), to = obstacle.motion(1);
        const Vec3d center = transform_point(obstacle.motion(0.5), obstacle.heft->center);
        due.moment -= cross(center, due.impulse);
        if (const double waterline = -dot(net_area, gravity) / length(gravity); waterline > 0) {
            // Buoyancy is a spring, and one that answers late makes a body bob ever higher. So it is taken
            // where the body will be when it is felt.
            const Vec3d up = -normalize(gravity), rise = transform_point(to, obstacle.heft->center) -
                                                         transform_point(from, obstacle.heft->center);
            const Mat3d turn = Mat3d(to) * transpose(Mat3d(from));
            const Vec3d tilt =
                Vec3d(turn[1].z - turn[2].y, turn[2].x - turn[0].z, turn[0].y - turn[1].x) / 2.0;
            const double spring = density * length(gravity) * waterline * ticks_late * tick;
            due.impulse -= spring * up * dot(up, rise),
                due.moment -= spring * waterline / 12 * (tilt - up * dot(up, tilt));
        }
        const double share = 1 / (1 + bluntness * density * std::pow(area, 1.5) / obstacle.heft->mass);
        eased = {mix(eased.impulse, due.impulse, share), mix(eased.moment, due.moment, share)};
        obstacle.impulse += eased.impulse,
            obstacle.angular_impulse += eased.moment + cross(center, eased.impulse);
        due = {}, area = 0, net_area = Vec3d(0);
    }
}

}  // namespace halation::simulate::fluid
