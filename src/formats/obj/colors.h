#pragma once

#include <halation/mesh.h>

#include <span>
#include <string_view>

#include "formats/source.h"

namespace halation::obj {

// What follows the position in a `v` line.
struct VertexColor {
    uint32_t vertex = 0;
    Vec4f color{0};
};

// Gives `vertices` the colours from each chunk's `v` lines or, if there are none, those that ZBrush puts in
// the comments of `text`.
void color_vertices(Source& source, std::string_view text, std::span<const std::vector<VertexColor>> chunks,
                    Mesh& vertices);

}  // namespace halation::obj
