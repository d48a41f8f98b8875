#pragma once

#include "geometry/field/compile.h"
#include "geometry/mesher/contour.h"

namespace halation::mesher {

// `field` must outlive the source. The source's parts are the nodes of the field's shapes.
[[nodiscard]] SurfaceSource field_source(const CompiledField& field, const Lattice& lattice);

// The blocks that the surface may pass through.
[[nodiscard]] std::vector<Int3> blocks_near_surface(const CompiledField& field, const Lattice& lattice);

// Roughly, in a time that does not grow with the answer. Blocks that must be searched in vain count for some.
[[nodiscard]] double estimate_triangles(const CompiledField& field, const Lattice& lattice);

}  // namespace halation::mesher
