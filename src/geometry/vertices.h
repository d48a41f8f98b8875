#pragma once

#include <halation/mesh.h>

#include <span>

namespace halation {

// The triangles' vertex indices as one list.
[[nodiscard]] inline std::span<uint32_t> corners_of(std::span<Triangle> triangles) {
    return {reinterpret_cast<uint32_t*>(triangles.data()), 3 * triangles.size()};
}

// A mesh without faces or points, whose vertex i copies vertex chosen[i] of `mesh`.
[[nodiscard]] Mesh select_vertices(const Mesh& mesh, std::span<const uint32_t> chosen);

// Removes the vertices that no triangle, polygon or point uses. The others keep their order.
void drop_unused_vertices(Mesh& mesh);

}  // namespace halation
