#pragma once

#include "simulate/fluid/flow.h"

namespace halation::simulate::fluid {

inline constexpr float longest_smoke_step = 2.99f;  // In cells. A longer one is cut short.

struct SmokeGrid : Flow {
    std::vector<Cells> densities;  // For each body. Each is 1 in its source.
    Cells heat;                    // In kelvin, above the air's.
    Vectors central;               // The velocity at the cells' middles, as the step began.
    Vectors work;
};

struct SmokeKernels {
    // Sets `central`, and returns the highest speed.
    float (*centre)(SmokeGrid& smoke);
    // Carries a field along, and multiplies it by `kept`. It is on the faces across `axis`, or at the middles
    // if that is negative.
    void (*advect)(SmokeGrid& smoke, Cells& field, int axis, float seconds, float kept);
    // Each kelvin adds `lift` to the velocity. `stir` is the speed that a unit of vorticity adds.
    void (*accelerate)(SmokeGrid& smoke, const Vec3f& lift, float stir);
    // Sets `distance`: the grid's rim is open to the air beyond.
    void (*open_rim)(SmokeGrid& smoke);
    // The least and the greatest of a block's cells that have more than `level`. False if there is none.
    bool (*extent)(const SmokeGrid& smoke, const Cells& field, uint32_t block, float level, Int3& low,
                   Int3& high);
};

}  // namespace halation::simulate::fluid
