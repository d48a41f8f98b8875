#pragma once

// Finer meshes of the same shape, with the same UVs, colours and attributes.
#include <halation/mesh.h>

#include <optional>

namespace halation::simulate::cloth {

// A grid with cells of about this size, if the mesh is one evenly shaped quad. Its diagonals alternate, so
// that it folds alike both ways.
[[nodiscard]] std::optional<Mesh> grid_over_quad(const Mesh& mesh, double spacing);

// Halves each edge until it is no longer than this. That depends on the edge alone, so no seam opens.
void halve_long_edges(Mesh& mesh, double longest);

// About how many triangles that adds.
[[nodiscard]] double cost_of_halving(const Mesh& mesh, double longest);

}  // namespace halation::simulate::cloth
