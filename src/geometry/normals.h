#pragma once

#include <halation/mesh.h>

#include <span>

namespace halation {

// Normals for a mesh that has none. A vertex on a crease is split, with one normal for each side.
// The input's vertices keep their indices, and the copies follow them.
struct CreasedNormals {
    std::vector<Triangle> triangles;        // In the input's order, over the new vertices.
    std::vector<uint32_t> source_vertices;  // For each new vertex, the input vertex that it copies.
    std::vector<Vec3f> normals;             // For each new vertex; zero where only degenerate faces meet.
};

// Smooths across edges whose faces meet at less than `crease_degrees`. Vertices at equal positions count as
// one, so that UV seams do not show.
[[nodiscard]] CreasedNormals creased_normals(std::span<const Vec3f> positions,
                                             std::span<const Triangle> triangles, float crease_degrees);

}  // namespace halation
