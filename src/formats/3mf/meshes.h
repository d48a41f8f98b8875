#pragma once

#include <halation/mesh.h>

#include "formats/3mf/palette.h"
#include "formats/3mf/slicers.h"

namespace halation::three_mf {

// An object's triangles, but for those in `hidden`: a mesh for each of its materials.
[[nodiscard]] std::vector<Mesh> read_meshes(Source& source, Palette& palette, const Element& object,
                                            std::vector<TriangleRange> hidden);

}  // namespace halation::three_mf
