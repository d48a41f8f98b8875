#pragma once

// How finely to divide a tick.
#include <halation/integrators.h>

#include "simulate/world.h"

namespace halation::simulate {

inline constexpr int most_substeps = 10'000;

// The fastest of a system's modes: x'' = -frequency² x - damping x'.
struct Mode {
    double frequency = 0, damping = 0;
};

// The fewest substeps with which the mode does not grow, with a margin. Above most_substeps if none will do.
[[nodiscard]] int stable_substeps(Integrator method, const Mode& mode);

// About the fastest that a body will get by its start, the wind, and a fall to the foot of the scene.
[[nodiscard]] double expected_speed(const World& world, const Matter& body);

// No part of any obstacle is faster in this tick.
[[nodiscard]] inline float obstacle_speed(const World& world) {
    return world.obstacles.top_speed({Vec3f(-1e18), Vec3f(1e18)});
}

// Too few substeps may only make a body boil between walls, without ever reaching infinity. This is a speed
// that it cannot have by now in any other way.
[[nodiscard]] double runaway_speed(const World& world, double expected);

}  // namespace halation::simulate
