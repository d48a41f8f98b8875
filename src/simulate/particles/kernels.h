#pragma once

#include <halation/integrators.h>
#include <halation/math.h>

#include "simulate/kernels.h"

namespace halation::simulate {

// Points come in bundles as wide as the widest lanes, and their arrays are padded to whole bundles.
inline constexpr size_t bundle = 16;

[[nodiscard]] constexpr size_t whole_bundles(size_t count) { return (count + bundle - 1) / bundle * bundle; }

// A row has one link for each point of a bundle. A point that has no more is linked to itself.
struct SpringRow {
    int32_t other[bundle];
    float rest_length[bundle];
};

struct NeighborRow {
    int32_t other[bundle];
    float shear[3][bundle];  // How far the two have slid since they stuck together.
};

// Bundle i's rows are those from starts[i] up to starts[i + 1].
template <class Row>
struct Links {
    std::vector<uint32_t> starts{0};
    std::vector<Row> rows;
};

struct Air {
    Vec3f gravity, wind;
    float drag;
};

// Of one body's beads.
struct BeadTraits {
    float mass, root_of_friction;
    float frequency, damping_ratio;  // Of the spring between two that touch.
};

// The spring that resists sliding, as shares of that frequency's square and of the frequency itself.
inline constexpr float shear_stiffness = 0.5, shear_damping = 0.3;

// A bead's position has its radius as w, and its velocity the index of its traits.
struct Beads {
    const Vec4f *positions, *velocities;
    const BeadTraits* traits;
};

struct SpringNet {
    Links<SpringRow> links;
    std::vector<float> inverse_masses;  // 0 for a point that is held.
    float stiffness, damping;
    Air air;
};

// Each works on the points from `begin`, which starts a bundle, up to `end`.
struct ParticleKernels {
    void (*add_scaled)(const Vec4f* y, float h, const Vec4f* slope, size_t begin, size_t end, Vec4f* sum);

    void (*fly)(Integrator method, const Air& air, float h, const Beads& beads, size_t begin, size_t end,
                Vec4f* positions, Vec4f* velocities);
    // The velocities after neighbours have pressed on each other for a time.
    void (*press)(const Beads& beads, Links<NeighborRow>& neighbors, float h, size_t begin,
                  Vec4f* velocities);
    // Keeps those of the candidates that are within `skin` of touching the bead, and returns how many.
    size_t (*keep_near)(const Vec4f* positions, int32_t bead, float skin, int32_t* candidates, size_t count);
    void (*carry_shear)(const Links<NeighborRow>& from, Links<NeighborRow>& to);

    void (*accelerate)(const SpringNet& net, const Vec4f* positions, const Vec4f* velocities, size_t begin,
                       size_t end, Vec4f* accelerations);
    // M^-1 (a K + b C) u, for the springs' matrices of mass, stiffness and damping at these positions.
    void (*resist)(const SpringNet& net, const Vec4f* positions, float a, float b, const Vec4f* u,
                   size_t begin, size_t end, Vec4f* product);
};

[[nodiscard]] inline const ParticleKernels& fastest_particle_kernels() {
    return *fastest<SimulateKernels>().particles;
}

}  // namespace halation::simulate
