#pragma once

#include <halation/math.h>

#include <array>
#include <vector>

#include "raster/tiles.h"

namespace halation {

// Triangles that stay within this many pixels of a tile's corner need no clipping at its sides: their edge
// functions fit in 32 bits.
inline constexpr int guard_band = 4096;

// In subpixels from a tile's top left corner. Kernels read it as four words.
struct ScreenVertex {
    int32_t x, y;
    float depth;
    int32_t needs_clipping;
};

// The part of a clip-space triangle that is behind the near plane and within the tile's guard band, as a
// convex polygon. Triangles that share an edge get the same vertices on it, so clipping opens no cracks.
void clip_triangle(const std::array<Vec4f, 3>& triangle, const Tile& tile,
                   std::vector<ScreenVertex>& polygon);

}  // namespace halation
