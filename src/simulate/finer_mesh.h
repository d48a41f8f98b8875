#pragma once

// Finer meshes of the same shape, with the same UVs, colours and attributes.
#include <halation/mesh.h>

#include <optional>

namespace halation::simulate {

// A grid with cells of about this size, if the mesh is one evenly shaped quad. Its diagonals alternate, so
// that it folds alike both ways.
[[nodiscard]] std::optional<Mesh> grid_over_quad(const Mesh& mesh, double spacing);

// Halves each edge and line until it is no longer than this. That depends on its ends alone, so no seam
// opens, even between meshes. The mesh loses its polygons.
void halve_long_edges(Mesh& mesh, double longest);

// About how many triangles that adds.
[[nodiscard]] double cost_of_halving(const Mesh& mesh, double longest);

}  // namespace halation::simulate
