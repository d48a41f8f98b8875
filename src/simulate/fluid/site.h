#pragma once

// Stencils over the sparse grid, for kernels.
#include "core/lane_sums.h"
#include "core/lane_vectors.h"
#include "simulate/fluid/blocks.h"

namespace halation::HALATION_TARGET {

using simulate::fluid::BlockGrid, simulate::fluid::Cells, simulate::fluid::cells_in_block,
    simulate::fluid::Int3, simulate::fluid::Vectors;

// One cell for each lane, next to each other in a block.
struct Site {
    const BlockGrid::Around& around;
    uint32_t block;
    int first;

    [[nodiscard]] HALATION_INLINE Float operator()(const Cells& field) const {
        return load(field.block(block) + first);
    }
    [[nodiscard]] HALATION_INLINE Float3 operator()(const Vectors& fields) const {
        return {(*this)(fields[0]), (*this)(fields[1]), (*this)(fields[2])};
    }
    HALATION_INLINE void put(Cells& field, Float value) const { store(value, field.block(block) + first); }
    HALATION_INLINE void put(Vectors& fields, Float3 value) const {
        put(fields[0], value.x), put(fields[1], value.y), put(fields[2], value.z);
    }

    // Of the cells that are one `step`, -1 or 1, along an axis. No thread may be writing the field.
    [[nodiscard]] HALATION_INLINE Float beside(const Cells& field, int axis, int step) const {
        const int stride = 1 << (3 * axis), edge = step < 0 ? 0 : 7;
        const int neighbor = 13 + step * (axis == 0 ? 1 : axis == 1 ? 3 : 9);
        const float* within = field.block(block) + (first + step * stride);
        const float* across = field.block(around[neighbor]) + (first - 7 * step * stride);
        if (stride >= lane_count) return load((first >> (3 * axis) & 7) == edge ? across : within);
        return select(
            (((lane_index() + (axis == 0 && lane_count >= 8 ? 0 : first)) >> (3 * axis)) & 7) == edge,
            load(across), load(within));
    }
};

HALATION_INLINE Float3 cells_in_lanes(const Site& at) {
    const Int index = lane_index() + at.first;
    return {to_float(index & 7), to_float(index >> 3 & 7), to_float(index >> 6)};
}

// These unroll, so that the axis and the step are constants.
HALATION_INLINE void each_axis(const auto& visit) { visit(0), visit(1), visit(2); }
HALATION_INLINE void each_side(const auto& visit) {
    each_axis([&](int axis) { visit(axis, -1), visit(axis, 1); });
}
HALATION_INLINE Float3 on_each_axis(const auto& component) {
    return {component(0), component(1), component(2)};
}

HALATION_LOOP void each_site(const BlockGrid& grid, uint32_t block, const auto& visit) {
    const BlockGrid::Around around = grid.around(block);  // A copy, which no store can change.
    for (int first = 0; first < cells_in_block; first += lane_count) visit(Site{around, block, first});
}

// On many threads.
inline void each_site(const BlockGrid& grid, const auto& visit) {
    grid.for_each([&](uint32_t block) { each_site(grid, block, visit); });
}

// What a cell owns for the face on one of its sides.
HALATION_INLINE Float on_face(const Site& at, const Vectors& faces, int axis, int step) {
    return step < 0 ? at(faces[axis]) : at.beside(faces[axis], axis, 1);
}

// The box around those cells of a block that hold any of some points.
class CellBounds {
public:
    HALATION_INLINE void add(Mask chosen, Float3 point) {
        const auto widen = [&](Float3& most, Float3 next) {
            most =
                select(chosen, Float3{max(most.x, next.x), max(most.y, next.y), max(most.z, next.z)}, most);
        };
        widen(most_, point), widen(most_below_, -point);
    }
    [[nodiscard]] Int3 low() const { return -of_all_lanes(most_below_); }
    [[nodiscard]] Int3 high() const { return of_all_lanes(most_); }  // Negative if there is none.

private:
    static Int3 of_all_lanes(Float3 most) {
        return {most_of_lanes(most.x), most_of_lanes(most.y), most_of_lanes(most.z)};
    }

    Float3 most_ = splat(-1.f), most_below_ = splat(-8.f);
};

// Rounding may leave a weight that should be 0 just below it.
HALATION_INLINE Float per_weight(Float weight) { return select(weight > 1e-15f, 1.f / weight, Float(0.f)); }

// NaN becomes infinite, so that taking the largest does not lose it.
HALATION_INLINE Float loud(Float size) { return select(size >= 0.f, size, Float(INFINITY)); }

}  // namespace halation::HALATION_TARGET
