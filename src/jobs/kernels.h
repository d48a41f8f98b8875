#pragma once

#include "core/instruction_sets.h"

namespace halation {

namespace factors {
struct Sight;
struct SightLines;
}  // namespace factors

// The entry points of this floor's kernels. See view_factors/sight.h.
struct JobKernels {
    float (*clear_share)(const factors::Sight&);
    void (*draw_sight_lines)(const factors::Sight&, factors::SightLines&);
};

}  // namespace halation
