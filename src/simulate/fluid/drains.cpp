#include "simulate/fluid/drains.h"

#include <halation/transform.h>

#include <glm/gtc/matrix_inverse.hpp>

#include <algorithm>

namespace halation::simulate::fluid {

Drains::Drains(const World& world, const Scale& scale) : world_(world), scale_(scale) {
    for (const Matter& drain : world.drains)
        drains_.push_back({&drain, Shell(drain.surface()), drain.bounds()});
}

void Drains::seek(double share_of_tick) {
    for (Drain& drain : drains_) {
        const Mat4d motion = world_.motion_of(drain.matter->node, share_of_tick);
        const Box3d box = transform_box(motion, drain.first_bounds);
        drain.bounds = {scale_.to_grid(box.min) - 1.f, scale_.to_grid(box.max) + 1.f};
        drain.to_shell = affineInverse(motion);
    }
}

bool Drains::may_hold_any(const Box3f& box) const {
    return std::ranges::any_of(drains_, [&](const Drain& drain) { return overlap(box, drain.bounds); });
}

bool Drains::holds(const Vec3f& point) const {
    return std::ranges::any_of(drains_, [&](const Drain& drain) {
        if (squared_distance(drain.bounds, point) > 0) return false;
        const auto foot =
            drain.shell.nearest(transform_point(drain.to_shell, scale_.to_space(point)), INFINITY);
        return foot && foot->distance < (drain.shell.is_closed() ? 0 : scale_.cell);
    });
}

}  // namespace halation::simulate::fluid
