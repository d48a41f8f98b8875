#pragma once

#include "core/buffer.h"
#include "formats/gltf/document.h"

namespace halation::gltf {

// A buffer view's EXT_meshopt_compression or KHR_meshopt_compression, which may be absent.
[[nodiscard]] Json meshopt_extension(const Json& view);

// What the extension uses that the meshoptimizer library cannot decode, if anything.
[[nodiscard]] std::optional<std::string_view> meshopt_obstacle(const Json& extension, Bytes stream);

[[nodiscard]] Buffer<std::byte> decode_meshopt(const Json& extension, Bytes stream, Document& document);

}  // namespace halation::gltf
