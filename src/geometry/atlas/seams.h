#pragma once

#include <halation/atlas.h>

namespace halation::atlas {

// For each triangle, the polygon that it was cut from, or else a number of its own above all of those.
[[nodiscard]] std::vector<uint32_t> polygons_of_triangles(const Mesh& mesh);

// Gives each triangle's corners their `uvs`, copying the vertices that lie in several `charts`.
[[nodiscard]] UnwrappedMesh cut_seams(const Mesh& mesh, std::vector<uint32_t> charts,
                                      std::span<const std::array<Vec2f, 3>> uvs, size_t uv_set);

}  // namespace halation::atlas
