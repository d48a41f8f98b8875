#pragma once

// From all lanes to one number, always in the lanes' order.
#include "core/lanes.h"

namespace halation::HALATION_TARGET {

HALATION_INLINE float fold_lanes(Float values, const auto& combine) {
    float lanes[lane_count];
    store(values, lanes);
    for (int i = 1; i < lane_count; ++i) lanes[0] = combine(lanes[0], lanes[i]);
    return lanes[0];
}

HALATION_INLINE float sum_of_lanes(Float values) {
    return fold_lanes(values, [](float a, float b) { return a + b; });
}

HALATION_INLINE float most_of_lanes(Float values) {
    return fold_lanes(values, [](float a, float b) { return a > b ? a : b; });
}

}  // namespace halation::HALATION_TARGET
