#pragma once

#include <halation/mesh.h>

#include <span>

namespace halation {

// The given vertices keep their indices. One on which mirrored and unmirrored triangles meet is split.
struct Tangents {
    std::vector<Vec4f> tangents;           // As in Mesh::tangents: for the given vertices, then the copies.
    std::vector<uint32_t> split_vertices;  // For each copy, the vertex that it copies.
    std::vector<Triangle> triangles;       // Over the new vertices; empty if none was split.
};

// The tangents that normal maps are baked against, and that glTF asks for where a file has none (Mikkelsen
// 2008, "Simulation of Wrinkled Surfaces Revisited").
[[nodiscard]] Tangents find_tangents(std::span<const Vec3f> positions, std::span<const Vec3f> normals,
                                     std::span<const Vec2f> uvs, std::span<const Triangle> triangles);

}  // namespace halation
