#pragma once

#include "geometry/mesher/crossings.h"

namespace halation::mesher {

// A piece of surface within one cell, known by its crossings.
using Patch = std::span<const Crossing* const>;

// A patch's vertex. Creases may meet there, and divide the patch into smooth sides.
struct PatchVertex {
    Vec3f position;
    int side_count = 0;
    std::array<Vec3f, 12> normals;    // For each side.
    std::array<uint8_t, 12> side_of;  // For each crossing.
};

// A vertex on a crease may lie a little outside `cell`: a crease need not enter each cell that its sides do.
[[nodiscard]] PatchVertex place_vertex(const SurfaceSource& source, Patch patch, const Box3f& cell);

}  // namespace halation::mesher
