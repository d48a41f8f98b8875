#include "simulate/strays.h"

#include <halation/transform.h>

#include "simulate/tick.h"

namespace halation::simulate {

Strays::Drift Strays::at(uint32_t obstacle, const Vec3f& place) const {
    if (index_of(obstacle) >= strays_.size()) return {};
    const Stray& stray = strays_[index_of(obstacle)];
    const Vec3d arm = Vec3d(place) - stray.center;
    return {stray.offset.shift + cross(stray.offset.turn, arm),
            stray.rate.shift + cross(stray.rate.turn, arm)};
}

bool Strays::yields(uint32_t obstacle, const Vec3f& normal) const {
    if (index_of(obstacle) >= strays_.size()) return false;
    const Vec3d& support = obstacles_.all[obstacle].support;
    return dot(Vec3d(normal), support) <= 0.99 * length(support);
}

float Strays::mobility(uint32_t obstacle, const Vec3f& place, const Vec3f& direction) const {
    const Stray& stray = strays_[index_of(obstacle)];
    const Vec3d lever = cross(Vec3d(place) - stray.center, Vec3d(direction));
    return float(1 / stray.mass + dot(lever, stray.per_inertia * lever));
}

void Strays::begin_tick() {
    size_t index = 0;
    for (auto obstacle = obstacles_.all.rbegin(); obstacle != obstacles_.all.rend(); ++obstacle, ++index) {
        const std::optional<Obstacle::Heft>& heft = obstacle->heft;
        if (!heft) break;
        Stray& stray = index < strays_.size() ? strays_[index] : strays_.emplace_back();
        const Mat4d motion = obstacle->motion(0);
        stray.mass = heft->mass, stray.center = transform_point(motion, heft->center);
        stray.velocity = (transform_point(obstacle->motion(1), heft->center) - stray.center) / tick;
        stray.inertia = Mat3d(motion) * heft->inertia * transpose(Mat3d(motion));
        stray.per_inertia = inverse(stray.inertia);
    }
}

void Strays::push(uint32_t obstacle, const Vec3f& normal, const Vec3f& place, const Vec3d& impulse) {
    if (!yields(obstacle, normal)) {
        obstacles_.push(obstacle, place, impulse);
        return;
    }
    Stray& stray = strays_[index_of(obstacle)];
    stray.rate.shift += impulse / stray.mass;
    stray.rate.turn += stray.per_inertia * cross(Vec3d(place) - stray.center, impulse);
}

void Strays::end_substep(double seconds) {
    for (Stray& stray : strays_) {
        stray.center += seconds * stray.velocity;
        stray.offset.shift += seconds * stray.rate.shift, stray.offset.turn += seconds * stray.rate.turn;
    }
}

// A change of velocity p that is spread over a tick moves a body by p / 2 on average, and its path counts
// that from the start. An error e in place and r in velocity are both gone after two ticks if
// p = e / tick + 1.5 r.
void Strays::end_tick() {
    const auto catch_up = [](const Vec3d& offset, Vec3d& rate, Vec3d& given) {
        rate -= given / 2.0, given = offset / tick + 1.5 * rate, rate -= given / 2.0;
    };
    for (size_t index = 0; index < strays_.size(); ++index) {
        Stray& stray = strays_[index];
        catch_up(stray.offset.shift, stray.rate.shift, stray.given.shift);
        catch_up(stray.offset.turn, stray.rate.turn, stray.given.turn);
        // One that has caught up is let go, so that it can sleep.
        if (length(stray.given.shift) + length(stray.given.turn) < 1e-12) stray.given = {};
        const auto obstacle = uint32_t(index_of(uint32_t(index)));
        obstacles_.push(obstacle, stray.center, stray.mass * stray.given.shift);
        obstacles_.all[obstacle].angular_impulse += stray.inertia * stray.given.turn;
    }
}

void Strays::transfer(Archive& archive) { archive(strays_); }

}  // namespace halation::simulate
