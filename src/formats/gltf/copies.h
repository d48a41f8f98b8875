#pragma once

#include "formats/gltf/accessors.h"

namespace halation::gltf {

// The transforms in the attributes of a node's EXT_mesh_gpu_instancing. There is at least one.
[[nodiscard]] std::vector<Mat4d> read_copies(const Json& attributes, Accessors& accessors,
                                             Document& document);

}  // namespace halation::gltf
