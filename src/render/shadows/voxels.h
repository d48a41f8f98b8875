#pragma once

#include "render/kernels.h"
#include "render/shadows/casters.h"

namespace halation {

// The cells of a grid that surfaces pass through. They stand in for the casters, however many triangles those
// have.
struct Voxels {
    Box3f bounds;
    float size;
    Vec3d middle_in_world;
    size_t count = 0;
    Buffer<float> middles[3];  // X, Y and Z. Each has room for a SIMD load after the last.
};

// One instance on its way into a grid that has a bit for each cell.
struct CellMarking {
    const Clusters& clusters;
    const float* rows;  // Of its vertices.
    int stride;
    glm::mat4x3 to_cells;
    glm::ivec3 counts;
    uint64_t* words;

    void mark(uint32_t cell) const { words[cell / 64] |= uint64_t{1} << cell % 64; }
};

// There are about `across` cells along the diagonal of `bounds`. They come in steps of size and lie on a
// grid in the world, so that one thing's motion does not stir another's shadow.
[[nodiscard]] Voxels voxelize(const Kernels& kernels, const Casters& casters, const Box3d& bounds,
                              int across);

}  // namespace halation
