#pragma once

#include "formats/gltf/accessors.h"
#include "formats/gltf/hierarchy.h"

namespace halation::gltf {

// Gives the scene's nodes, which are the `placed` ones, their skins. The scene must have its meshes.
void read_skins(const Table& nodes, std::span<const PlacedNode> placed, Accessors& accessors,
                Document& document);

}  // namespace halation::gltf
