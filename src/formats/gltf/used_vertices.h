#pragma once

#include "formats/gltf/accessors.h"

namespace halation::gltf {

// Selects the vertices that `corners` use, in their old order, and renumbers `corners` to match.
// Time and memory follow the number of corners, however large `vertex_count` is: exporters often give
// thousands of small primitives one shared vertex array.
[[nodiscard]] Selection renumber_used_vertices(std::span<uint32_t> corners, size_t vertex_count);

}  // namespace halation::gltf
