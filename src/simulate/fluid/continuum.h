#pragma once

#include "simulate/fluid/course.h"

namespace halation::simulate::fluid {

// The grid of the material point method. Its values are at the cells' corners.
struct ContinuumGrid {
    BlockGrid grid;
    Vectors velocity;  // Until find_velocities, the momentum.
    Cells mass;
};

// What one body is made of.
struct Substance {
    enum class Kind : uint8_t { jelly, snow, sand };

    Kind kind;
    float mass;        // Of a particle.
    float mu, lambda;  // Lamé's constants over the density.

    float shortest = 0, longest = 0;  // The logarithms of the stretches at which snow yields.
    float hardening = 0;
    float friction = 0;  // The tangent of sand's angle.
};

inline constexpr float hardest_snow =
    4;  // Times as stiff as it starts. Harder snow would need shorter steps.

struct ContinuumKernels {
    // Also takes the particles' strains on by a step. Returns how many times stiffer the hardest has become.
    float (*to_grid)(const Substance& substance, float seconds, Bucket& bucket, ContinuumGrid& continuum);
    void (*find_velocities)(ContinuumGrid& continuum, const Vec3f& kick);
    void (*to_particles)(const ContinuumGrid& continuum, const Course& course, Bucket& bucket);
};

}  // namespace halation::simulate::fluid
