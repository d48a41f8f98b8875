#pragma once

#include <algorithm>

#include "simulate/fluid/blocks.h"
#include "simulate/obstacles.h"

namespace halation::simulate::fluid {

// No fluid is followed further from the grid's origin, in cells.
inline constexpr int farthest_cell = 16'000;

// Between a grid's units, which are cells and seconds, and the simulation's.
struct Scale {
    Vec3f origin{0};
    float cell = 1;

    [[nodiscard]] Vec3f to_space(const Vec3f& point) const { return origin + point * cell; }
    [[nodiscard]] Vec3f to_grid(const Vec3f& point) const { return (point - origin) / cell; }
    [[nodiscard]] Box3f to_space(const Box3f& box, float margin) const {
        return {to_space(box.min - margin), to_space(box.max + margin)};
    }
    [[nodiscard]] Box3f block_in_space(const Int3& place, float margin) const {
        return to_space({place * block_side, (place + 1) * block_side}, margin);
    }

    // Obstacles::near, all in the grid's units.
    [[nodiscard]] Touches near(const Obstacles& obstacles, const Vec3f& point, float reach,
                               size_t most_of_each = 3) const {
        Touches touches = obstacles.near(to_space(point), reach * cell, most_of_each);
        for (Touch& touch : std::span(touches.all).first(touches.count))
            touch.distance /= cell, touch.velocity /= cell;
        return touches;
    }
    // Without those that face nearly as a nearer one does, which would count the same solid twice.
    [[nodiscard]] Touches distinct_near(const Obstacles& obstacles, const Vec3f& point, float reach) const {
        Touches distinct{};
        for (const Touch& touch : near(obstacles, point, reach)) {
            const auto is_like = [&](const Touch& nearer) { return dot(nearer.normal, touch.normal) > 0.6f; };
            if (std::ranges::none_of(distinct, is_like)) distinct.add(touch);
        }
        return distinct;
    }
};

}  // namespace halation::simulate::fluid
