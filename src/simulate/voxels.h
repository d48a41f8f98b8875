#pragma once

#include "simulate/matter.h"
#include "structure/lattice.h"

namespace halation::simulate {

// What is inside a surface, even one with holes or with parts that overlap. Coordinates count cells.
class Voxels {
public:
    Voxels() = default;
    Voxels(const structure::Extent& cells, const Surface& surface);

    [[nodiscard]] bool holds(const Vec3f& point) const;
    // For each cell, the share of it that is inside.
    [[nodiscard]] std::vector<float> fills() const;

private:
    static constexpr int per_cell = 4;  // Along each axis.

    void vote_along(int axis, const Surface& surface, std::vector<uint8_t>& votes) const;

    structure::Extent extent_;
    std::vector<bool> inside_;
};

// Gives `fill` to enough empty cells that all the others are joined face to face, by short bridges.
void join_cells(const structure::Extent& cells, float fill, std::span<float> fills);

}  // namespace halation::simulate
