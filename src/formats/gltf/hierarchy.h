#pragma once

#include "formats/gltf/document.h"

namespace halation::gltf {

struct PlacedNode {
    const Json* json;
    std::optional<uint32_t> parent;  // An earlier PlacedNode.
    Mat4d transform;                 // To the parent's space.
};

// With a last row of exactly 0, 0, 0, 1. Throws FileError if that is more than rounding away.
[[nodiscard]] Mat4d made_affine(const Mat4d& matrix, const Json& place);

// The nodes of the default scene, depth first. They point into `nodes`.
[[nodiscard]] std::vector<PlacedNode> flatten_scene(const Table& nodes, const Document& document);

}  // namespace halation::gltf
