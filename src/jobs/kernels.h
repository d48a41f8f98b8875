#pragma once

#include <halation/math.h>

#include "core/instruction_sets.h"

namespace halation {

struct Receptor;

namespace factors {
struct Sight;
struct SightLines;
}  // namespace factors

// The entry points of this floor's kernels. See view_factors/sight.h, and RayList::add_fan.
struct JobKernels {
    float (*clear_share)(const factors::Sight&);
    void (*draw_sight_lines)(const factors::Sight&, factors::SightLines&);
    void (*spread_fan)(const Receptor&, uint32_t seed, uint32_t first, float far, std::span<Vec4f> origins,
                       std::span<Vec4f> directions);
};

}  // namespace halation
