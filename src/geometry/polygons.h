#pragma once

// What the makers of meshes share.
#include <halation/mesh.h>

#include <span>
#include <string_view>

namespace halation {

// The most triangles that one shape may have, by the scene's limit and by this machine's memory.
[[nodiscard]] uint64_t most_triangles();

// Throws Error if `what` would have more. A double cannot overflow on its way here.
void check_triangle_count(double count, std::string_view what);

// Appends a face's corners, where neighbours at one position become one, and returns how many those are. A
// face that has fewer than three is left out.
size_t append_distinct(std::span<const uint32_t> corners, std::span<const Vec3f> positions,
                       std::vector<uint32_t>& list);

// Adds a convex polygon, in that way, and its triangles.
void add_polygon(Mesh& mesh, std::span<const uint32_t> corners);

// Adds the quads between rows of `columns` vertices each, from vertex `first` on. Seen from the front, a row
// runs to the right and the next one lies above it.
void add_grid(Mesh& mesh, uint32_t first, uint32_t columns, uint32_t rows);

}  // namespace halation
