#pragma once

// An incompressible flow on a staggered grid: what liquids and smoke share.
#include "simulate/fluid/poisson.h"

namespace halation::simulate::fluid {

// The obstacles, as a flow sees them.
struct Solids {
    Vectors open;   // The share of each face that the fluid can pass through.
    Vectors drift;  // The velocity across it of the obstacle that is nearest.
    // For a closed face: 0 lets the fluid slip along it, 1 stops it, and 2 mirrors it.
    Vectors grip;
    Cells room;  // The share of the tent around each cell's middle that is outside the obstacles.
};

struct Flow {
    BlockGrid grid;
    Vectors velocity;
    Cells distance;  // From each cell's middle to the free surface, up to 1. It is negative in the fluid.
    Solids solids;
    Cells pressure;  // Times the step's length, over the density.
    Poisson poisson;
    std::array<Cells, 2> scratch;
};

struct FlowKernels {
    // Makes the velocity free of divergence. Returns the iterations that it took.
    int (*project)(Flow& flow);
    // One implicit step. `viscosity` is kinematic, at the cells' middles. If the fluid `sticks`, it does not
    // slip along obstacles. Where `held` is 1, it keeps to the velocity in solids.drift.
    void (*diffuse)(Flow& flow, const Cells& viscosity, const Cells& held, float seconds, bool sticks);
    // Carries the velocity out into the air and the obstacles, for interpolation to find. Beyond the first
    // layer, a face in the air keeps its own if it has any of `weights`, or if those are null. A `thick`
    // fluid holds on to two more layers, or drops would fall from its edges.
    void (*extend)(Flow& flow, const Vectors* weights, bool thick);
};

[[nodiscard]] inline const FlowKernels& flow_kernels() { return *fastest<SimulateKernels>().flow; }

}  // namespace halation::simulate::fluid
