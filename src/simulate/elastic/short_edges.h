#pragma once

#include <halation/mesh.h>

namespace halation::simulate::elastic {

// Halves edges and lines until none is longer than `longest`, so that a box can be seen to bend. Whether an
// edge is cut depends only on its ends, so no cracks open, even between meshes.
void shorten_edges(Mesh& mesh, float longest);

}  // namespace halation::simulate::elastic
