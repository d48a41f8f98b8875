#pragma once

// An object's faces may be spread over several meshes, such as one for each material.
#include <halation/mesh.h>

#include <span>

namespace halation {

// Copies that all have the first one's origin, and no field.
[[nodiscard]] std::vector<Mesh> copies_to_reshape(std::span<const Mesh> meshes);

// Meshes with one origin as a single list of vertices and one of triangles.
struct Joined {
    std::vector<Vec3f> positions;
    std::vector<Triangle> triangles;
    std::vector<uint32_t> first_vertex;  // Of each mesh, and then the total.

    explicit Joined(std::span<const Mesh> meshes);
};

enum class Normals : uint8_t { ignored, compared };

// For each vertex, the first that has the same position and values, with or without normals and tangents.
[[nodiscard]] std::vector<uint32_t> first_alike(const Mesh& mesh, Normals normals);

// Gives meshes with one origin the normals of their joint shape, also in their morph targets, and drops their
// tangents. Vertices on creases are split.
void renew_normals(std::span<Mesh> meshes, float crease_degrees);

}  // namespace halation
