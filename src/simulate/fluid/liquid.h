#pragma once

#include "simulate/fluid/course.h"
#include "simulate/fluid/flow.h"

namespace halation::simulate::fluid {

inline constexpr float particles_in_cell = 8;

// What a liquid's particles and its grid tell each other in one substep.
struct LiquidGrid : Flow {
    Vectors weights;  // Of the particles around each face.
    Vectors before;   // The velocity as they gave it.
    Cells crowd;      // How many there are around each cell's middle.
    Cells viscosity;
    Cells unrest;  // They shift down its slope, which evens out the crowd.
};

// Of one body.
struct LiquidTraits {
    bool is_affine;
    float flip;  // The share of its own velocity that a particle keeps, rather than the grid's.
    float viscosity;
};

struct LiquidKernels {
    void (*to_grid)(const LiquidTraits& traits, Bucket& bucket, LiquidGrid& liquid);
    // From the particles' sums to velocities, which then gain `kick`, and to the surface's distance.
    void (*find_flow)(LiquidGrid& liquid, const Vec3f& kick);
    // Drops and films that are too thin for the grid lose speed along what they lie on: up to the length of
    // `loss`, which points as gravity does.
    void (*rub)(LiquidGrid& liquid, const Vec3f& loss);
    // After a projection, whose equations it uses again.
    void (*find_unrest)(LiquidGrid& liquid);
    void (*to_particles)(const LiquidTraits& traits, const LiquidGrid& liquid, const Course& course,
                         Bucket& bucket);
};

}  // namespace halation::simulate::fluid
