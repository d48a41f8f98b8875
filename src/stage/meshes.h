#pragma once

#include <halation/scene.h>

#include <span>

#include "core/buffer.h"
#include "stage/vertex_plan.h"

namespace halation {

struct Arrangement;

struct StageMesh {
    int32_t first_vertex_word = 0, vertex_count = 0, stride = 0;
    int32_t first_triangle = 0, triangle_count = 0;
    Box3f bounds;
    int32_t room = 0;                // For vertices.
    uint64_t version = 0;            // It changes when the rest does.
    uint64_t triangles_version = 0;  // It stays while only vertices move.
    // For each triangle, what of the scene's mesh it draws, counted as in the triangle layer. Empty if that
    // is the triangle with the same number.
    std::vector<int32_t> sources;
    // Of a deformed mesh that was arranged at rest, and so keeps its triangles from pose to pose.
    std::shared_ptr<const Arrangement> kept;
};

// Every mesh's vertices in one array, and its triangles in another, so that lanes can differ in their mesh.
struct StageMeshes {
    std::vector<StageMesh> meshes;
    Buffer<float> vertices;
    Buffer<Triangle> triangles;  // Neighbours in this array are near each other in space.

    [[nodiscard]] float* row(const StageMesh& mesh, size_t vertex) {
        return &vertices[mesh.first_vertex_word + vertex * mesh.stride];
    }
    [[nodiscard]] const float* row(const StageMesh& mesh, size_t vertex) const {
        return &vertices[mesh.first_vertex_word + vertex * mesh.stride];
    }
    [[nodiscard]] Vec3f position(const StageMesh& mesh, int32_t vertex) const {
        const float* words = &vertices[mesh.first_vertex_word + vertex * mesh.stride];
        return {words[0], words[1], words[2]};
    }

    // Adds a mesh after the last. There is no room for it until `allocate`.
    StageMesh& add(size_t vertex_count, int stride, size_t triangle_count);
    // The first `kept` meshes keep their contents.
    void allocate(size_t kept);
    // Stores a mesh again, after its vertices have moved.
    void replace(size_t index, const VertexPlan& plan);
    // Likewise for deformed meshes that have been bent again, but in parallel, and mostly just their rows.
    void refill(std::span<const uint32_t> indices, std::span<const VertexPlan> plans);

    uint64_t last_version = 0;
};

// One for each plan.
[[nodiscard]] StageMeshes stage_meshes(std::span<const VertexPlan> plans);

}  // namespace halation
