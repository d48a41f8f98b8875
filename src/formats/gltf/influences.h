#pragma once

#include "formats/gltf/primitive.h"

namespace halation::gltf {

// Fills the mesh's influences from all of the primitive's joints and weights, and counts `unweighted`.
void read_influences(const Primitive& primitive, const Selection& vertices, BuiltMesh& built);

}  // namespace halation::gltf
