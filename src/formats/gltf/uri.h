#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "formats/gltf/json.h"

namespace halation::gltf {

[[nodiscard]] inline bool is_data_uri(const Json& uri) { return uri.text().starts_with("data:"); }

// The bytes that a "data:" URI (RFC 2397) holds. Throws FileError.
[[nodiscard]] std::vector<std::byte> read_data_uri(const Json& uri);

}  // namespace halation::gltf
