#pragma once

#include <array>
#include <cstdint>

#include "geometry/mesher/contour.h"

// How the surface can pass through one cell. The cell's corner x + 2y + 4z lies at (x, y, z). Its edge
// 4 axis + u + 2v runs along `axis`, at u on the next axis and v on the one after.
namespace halation::mesher {

[[nodiscard]] inline Int3 unit_step(int axis) { return {axis == 0, axis == 1, axis == 2}; }

[[nodiscard]] constexpr int first_corner_of(int edge) {
    const int axis = edge / 4;
    return (edge & 1) << (axis + 1) % 3 | (edge >> 1 & 1) << (axis + 2) % 3;
}

[[nodiscard]] inline Int3 corner_offset(int corner) { return {corner & 1, corner >> 1 & 1, corner >> 2}; }

// A bit for each corner of face 2 axis + high.
inline constexpr std::array<unsigned, 6> face_corners{0x55, 0xaa, 0x33, 0xcc, 0x0f, 0xf0};

[[nodiscard]] inline Int3 step_through(int face) { return unit_step(face / 2) * (face % 2 ? 1 : -1); }

struct CellPattern {
    // For each separate patch of surface, a bit for each edge that it crosses. Unused ones are 0.
    std::array<uint16_t, 4> patches{};
    int pinched_face = -1;  // The one that a patch crosses twice, if any does.
};

// Indexed by a bit for each corner that is inside. Where a face's corners are inside and outside by turns,
// the inside ones are kept apart.
[[nodiscard]] const std::array<CellPattern, 256>& cell_patterns();

}  // namespace halation::mesher
