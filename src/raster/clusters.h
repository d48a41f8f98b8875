#pragma once

#include <array>
#include <vector>

#include "stage/stage.h"

namespace halation {

// A run of a mesh's triangles that share few vertices. The rasterizer culls, sorts and bins these rather than
// single triangles.
struct Cluster {
    static constexpr int max_vertices = 64;
    static constexpr int triangle_bits = 7;
    static constexpr int max_triangles = 1 << triangle_bits;

    Vec3f center, half_size;
    const int32_t* vertices;  // Their numbers in the mesh. A SIMD load may run past the last.
    int32_t first_triangle;
    uint8_t vertex_count, triangle_count;
};

struct Clusters {
    struct OfMesh {
        std::vector<Cluster> clusters;
        std::vector<std::vector<int32_t>> vertex_lists;
        uint64_t version = 0, triangles_version = 0;  // The mesh's.
    };

    std::vector<OfMesh> of_mesh;
    // For each of the stage's triangles, where its three vertices are in its cluster's list.
    std::array<Buffer<uint8_t>, 3> corners;

    // Cuts the meshes whose triangles are new. If only vertices have moved, the clusters just get new bounds.
    void update(const StageMeshes& meshes);
};

}  // namespace halation
