#pragma once

#include <halation/scene.h>

#include <span>

#include "core/buffer.h"
#include "stage/data.h"

namespace halation {

// Which of a mesh's attributes its material needs, and where they go.
struct VertexPlan {
    VertexLayout layout;
    std::vector<uint32_t> uv_sets;  // The mesh's set for each slot that is in use.
};

[[nodiscard]] VertexPlan plan_vertices(const Mesh& mesh, const Material& material);

struct StageMesh {
    int32_t first_vertex_word = 0, vertex_count = 0, stride = 0;
    int32_t first_triangle = 0, triangle_count = 0;
    Box3f bounds;
};

// Every mesh's vertices in one array, and its triangles in another, so that lanes can differ in their mesh.
struct StageMeshes {
    std::vector<StageMesh> meshes;  // One for each of the scene's.
    Buffer<float> vertices;
    Buffer<Triangle> triangles;  // Neighbours in this array are near each other in space.

    [[nodiscard]] Vec3f position(const StageMesh& mesh, int32_t vertex) const {
        const float* row = &vertices[mesh.first_vertex_word + vertex * mesh.stride];
        return {row[0], row[1], row[2]};
    }
};

// Meshes without a plan stay empty.
[[nodiscard]] StageMeshes stage_meshes(std::span<const Mesh* const> meshes,
                                       std::span<const std::optional<VertexPlan>> plans);

}  // namespace halation
