#include "simulate/fluid/reactions.h"

#include <halation/transform.h>

#include <cmath>

namespace halation::simulate::fluid {

void Reactions::add(uint32_t obstacle, const Vec3d& where, const Vec3d& impulse, double area) {
    if (obstacle >= of_obstacle_.size()) of_obstacle_.resize(obstacle + 1);
    Account& account = of_obstacle_[obstacle];
    account.due.impulse += impulse, account.due.moment += cross(where, impulse), account.area += area;
}

void Reactions::deliver(Obstacles& obstacles, double density) {
    // The added mass over density x area^1.5 is 0.03 for a ball under water, and 0.24 for a disc on it.
    constexpr double bluntness = 0.15;
    for (size_t i = 0; i < of_obstacle_.size(); ++i) {
        Obstacle& obstacle = obstacles.all[i];
        if (!obstacle.heft) continue;
        auto& [due, eased, area] = of_obstacle_[i];
        const double share = 1 / (1 + bluntness * density * std::pow(area, 1.5) / obstacle.heft->mass);
        const Vec3d center = transform_point(obstacle.motion(0.5), obstacle.heft->center);
        eased = {mix(eased.impulse, due.impulse, share),
                 mix(eased.moment, due.moment - cross(center, due.impulse), share)};
        obstacle.impulse += eased.impulse,
            obstacle.angular_impulse += eased.moment + cross(center, eased.impulse);
        due = {}, area = 0;
    }
}

}  // namespace halation::simulate::fluid
