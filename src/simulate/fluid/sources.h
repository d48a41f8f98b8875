#pragma once

// Where fluid appears. Points are in the grid's units.
#include "simulate/fluid/scale.h"
#include "simulate/voxels.h"
#include "simulate/world.h"

namespace halation::simulate::fluid {

// The inside of a body's shape, as eight sites in each cell.
class Region {
public:
    Region(const World& world, const Matter& body, const Scale& scale);

    [[nodiscard]] bool holds(const Vec3f& point) const;
    // Those that are in no obstacle, and in none of the `earlier` regions. Each strays from its place by up
    // to `jitter` along each axis. Refuses the body if there is none.
    [[nodiscard]] std::vector<Vec3f> sites(float jitter, std::span<const Region> earlier) const;

private:
    struct Search;

    const World& world_;
    const Matter& body_;
    Scale scale_;
    Vec3f anchor_{0}, spacing_{0.5};
    Int3 first_, last_;  // Its sites.
    Voxels voxels_;
};

// Rays of particles, half a cell apart, that leave a shape on the side towards which they go.
class Spout {
public:
    Spout(const Matter& body, const Scale& scale, const Vec3d& velocity);

    // Those that set out between two times, as they are at the later, if the shape had stayed where it was.
    [[nodiscard]] std::vector<Vec3f> emitted(double from, double to, float jitter) const;
    [[nodiscard]] const Vec3f& velocity() const { return velocity_; }
    [[nodiscard]] const Vec3f& middle() const { return middle_; }

private:
    Vec3f velocity_, middle_;
    std::vector<Vec3f> mouths_;
};

// A body's animation, as a map of the grid.
[[nodiscard]] glm::mat4x3 motion_in_grid(const World& world, uint32_t node, const Scale& scale, double share);

}  // namespace halation::simulate::fluid
