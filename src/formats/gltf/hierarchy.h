#pragma once

#include "formats/gltf/document.h"

namespace halation::gltf {

struct PlacedNode {
    const Json* json;
    std::optional<uint32_t> parent;  // An earlier PlacedNode.
    Mat4d transform;                 // To the parent's space.
};

// The nodes of the default scene, depth first. They point into `nodes`.
[[nodiscard]] std::vector<PlacedNode> flatten_scene(const Table& nodes, const Document& document);

}  // namespace halation::gltf
