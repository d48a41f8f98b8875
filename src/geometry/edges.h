#pragma once

// The lines of wireframes and outlines. Vertices at equal positions count as one, and each edge comes once.
#include <halation/mesh.h>

namespace halation {

// The faces' own edges, without the diagonals that cut polygons into triangles.
[[nodiscard]] std::vector<Line> polygon_edges(const Mesh& mesh);

// Where the surface bends by more than `degrees`, ends, or branches. Winding and doubled faces do not matter.
[[nodiscard]] std::vector<Line> sharp_edges(const Mesh& mesh, float degrees);

}  // namespace halation
