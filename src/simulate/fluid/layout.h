#pragma once

// The size and the place of a grid, and whether there is memory for it.
#include "simulate/fluid/scale.h"
#include "simulate/world.h"

namespace halation::simulate::fluid {

inline constexpr double usual_duration = 4;  // Of a video, in seconds. Defaults are chosen for it.

[[nodiscard]] const body::Fluid& fluid_of(const Matter& body);
[[nodiscard]] bool emits(const Matter& body);

// Of its start, if it has one; and of its shape, if that is filled or emits.
[[nodiscard]] Box3d first_bounds(const World& world, const Matter& body);
// How fast it can get by falling.
[[nodiscard]] double falling_speed(const World& world, const Matter& body);
// The side of the cube that has as much surface as its shape, or of the square that has as much as a sheet.
[[nodiscard]] double width_of(const Matter& body);
// With which it leaves its shape. One that is given none falls out.
[[nodiscard]] Vec3d emission_velocity(const World& world, const Matter& body);
// The height of the lowest thing in the scene, against gravity.
[[nodiscard]] double lowest_level(const World& world);

// What the bodies on one grid need.
struct Demand {
    double usual_cell;
    double volume;  // That will be in use soon.
    double bytes_in_cell;
};

// Those that are made of particles, with so many cells by default.
[[nodiscard]] Demand demand_of_particles(const World& world, std::span<const Matter* const> bodies,
                                         double usual_cells, double bytes_in_cell);

// With the finest cell that any asks for. Refuses the first body if there is not the memory.
[[nodiscard]] Scale scale_for(const World& world, std::span<const Matter* const> bodies,
                              const Demand& demand);
void check_memory(const Matter& body, double cell, double bytes);

// Calls advance(share of the tick that is done, share to do) until it is all done. Unless a body has
// `substeps`, they are as many in a second as pace() asks for each time. It stops if that is not finite.
void divide_tick(World& world, std::span<const Matter* const> bodies, const std::function<double()>& pace,
                 const std::function<void(double, double)>& advance);

}  // namespace halation::simulate::fluid
