#pragma once

#include <cstdint>

namespace halation {

/// The structure that finds what rays hit. All give the same picture; docs/accelerators.md compares their
/// speed.
enum class Accel : uint8_t {
    embree,
    bvh,         ///< Split by the surface area heuristic.
    bvh_median,  ///< Split at the median.
    kd,
    bsp,
    octree,
    grid,
};

}  // namespace halation
