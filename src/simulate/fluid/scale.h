#pragma once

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
    [[nodiscard]] Touches near(const Obstacles& obstacles, const Vec3f& point, float reach) const {
        Touches touches = obstacles.near(to_space(point), reach * cell);
        for (Touch& touch : std::span(touches.all).first(touches.count))
            touch.distance /= cell, touch.velocity /= cell;
        return touches;
    }
};

}  // namespace halation::simulate::fluid
