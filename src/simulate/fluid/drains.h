#pragma once

#include "simulate/fluid/scale.h"
#include "simulate/world.h"

namespace halation::simulate::fluid {

// The scene's drains: what is inside one, or within a cell of a flat one. Points are in the grid's units.
class Drains {
public:
    Drains(const World& world, const Scale& scale);

    void seek(double share_of_tick);
    [[nodiscard]] bool may_hold_any(const Box3f& box) const;
    [[nodiscard]] bool holds(const Vec3f& point) const;

private:
    struct Drain {
        const Matter* matter;
        Shell shell;
        Box3d first_bounds;
        Box3f bounds = {};
        Mat4d to_shell{1};
    };

    const World& world_;
    Scale scale_;
    std::vector<Drain> drains_;
};

}  // namespace halation::simulate::fluid
