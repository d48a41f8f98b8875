#pragma once

#include <halation/mesh.h>

#include <span>

namespace halation {

// The triangles' vertex indices as one list.
[[nodiscard]] inline std::span<uint32_t> corners_of(std::span<Triangle> triangles) {
    return {reinterpret_cast<uint32_t*>(triangles.data()), 3 * triangles.size()};
}

// Likewise for lines.
[[nodiscard]] inline std::span<uint32_t> ends_of(std::span<Line> lines) {
    return {reinterpret_cast<uint32_t*>(lines.data()), 2 * lines.size()};
}

// Returns `faces` with new vertices: vertex i copies vertex chosen[i] of `from`.
[[nodiscard]] Mesh with_vertices(Mesh faces, const Mesh& from, std::span<const uint32_t> chosen);

// Makes vertex i a copy of the old vertex chosen[i]. The faces are left as they are.
void choose_vertices(Mesh& mesh, std::span<const uint32_t> chosen);

// Removes the vertices that no triangle, polygon, line or point uses. The others keep their order.
void drop_unused_vertices(Mesh& mesh);

}  // namespace halation
