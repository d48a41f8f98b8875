#include "simulate/strays.h"

#include <halation/transform.h>

#include "simulate/tick.h"

namespace halation::simulate {

Strays::Drift Strays::at(uint32_t obstacle, const Vec3f& place) const {
    if (index_of(obstacle) >= strays_.size()) return {};
    const Stray& stray = strays_[index_of(obstacle)];
    return {stray.at(stray.offset, place), stray.at(stray.rate, place)};
}

bool Strays::yields(uint32_t obstacle, const Vec3f& normal) const {
    if (index_of(obstacle) >= strays_.size()) return false;
    const Vec3d& support = obstacles_.all[obstacle].support;
    return dot(Vec3d(normal), support) <= 0.99 * length(support);
}

float Strays::mobility(uint32_t obstacle, const Vec3f& place, const Vec3f& direction) const {
    return float(strays_[index_of(obstacle)].mobility(place, direction));
}

void Strays::begin_tick() {
    velocities_.clear();
    for (auto body = obstacles_.all.rbegin(); body != obstacles_.all.rend() && body->heft; ++body) {
        Stray& stray =
            velocities_.size() < strays_.size() ? strays_[velocities_.size()] : strays_.emplace_back();
        stray.place(*body, 0);
        velocities_.push_back((transform_point(body->motion(1), body->heft->center) - stray.center) / tick);
    }
}

void Strays::push(uint32_t obstacle, const Vec3f& normal, const Vec3f& place, const Vec3d& impulse) {
    if (!yields(obstacle, normal)) {
        obstacles_.push(obstacle, place, impulse);
        return;
    }
    Stray& stray = strays_[index_of(obstacle)];
    stray.rate.add(stray.response(place, impulse));
}

void Strays::end_substep(double seconds) {
    for (size_t i = 0; i < velocities_.size(); ++i)
        strays_[i].center += seconds * velocities_[i], strays_[i].coast(seconds);
}

void Strays::end_tick() {
    for (uint32_t i = 0; i < velocities_.size(); ++i) strays_[i].hand_over(obstacles_.all[index_of(i)]);
}

void Strays::transfer(Archive& archive) { archive(strays_); }

}  // namespace halation::simulate
