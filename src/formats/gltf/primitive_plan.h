#pragma once

#include "formats/gltf/draco.h"
#include "formats/gltf/primitive.h"

namespace halation::gltf {

// Finds and checks all of a primitive's accessors; it must have a POSITION. `draco` is its decoded stream, or
// null.
[[nodiscard]] Primitive plan_primitive(const Json& json, const DracoMesh* draco, Accessors& accessors,
                                       Document& document);

}  // namespace halation::gltf
