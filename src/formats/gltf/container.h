#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "formats/source.h"

namespace halation::gltf {

using Bytes = std::span<const std::byte>;

// The parts of a .gltf or .glb file. They point into the file's bytes.
struct Container {
    std::string_view json;
    size_t json_offset = 0;
    std::optional<Bytes> binary;
};

// Tells GLB from plain JSON by the content, since downloads are often misnamed.
[[nodiscard]] Container open_container(const Source& source);

}  // namespace halation::gltf
