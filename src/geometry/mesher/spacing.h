#pragma once

#include <string>

#include "geometry/field/compile.h"
#include "geometry/mesher/contour.h"

namespace halation::mesher {

// A lattice around the field. With a `resolution` its cells are cubes. With 0, its planes lie closer together
// where they pass through small shapes, as far as a budget of triangles allows.
// Throws Error if the mesh would be too large, and adds a warning if shapes are too small for the cells.
[[nodiscard]] Lattice choose_lattice(const CompiledField& field, int resolution,
                                     std::vector<std::string>& warnings);

}  // namespace halation::mesher
