#pragma once

#include "core/lanes.h"

namespace halation::HALATION_TARGET {

// What is seen where: hits on one material. Shading takes a whole batch through one short loop after another,
// which keeps each loop's values in registers and lets the processor overlap neighbouring vectors.
struct HitBatch {
    static constexpr int max_vectors = on_device ? 1 : 12;
    static constexpr int capacity = max_vectors * lane_count;
    static constexpr int room = capacity + lane_count;  // For store_chosen.

    // Lanes after `count`, up to the end of the last vector, repeat a valid hit.
    alignas(Int) int32_t instance[room];
    alignas(Int) int32_t triangle[room];
    alignas(Int) float x[room];  // In pixels from the picture's top left corner.
    alignas(Int) float y[room];
    alignas(Int) float weight[room];  // The hit's share of its pixel.
    int count = 0;
    int material = 0;

    [[nodiscard]] HALATION_INLINE int vector_count() const { return (count + lane_count - 1) / lane_count; }
};

}  // namespace halation::HALATION_TARGET
