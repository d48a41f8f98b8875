#pragma once

#include "formats/gltf/json.h"

namespace halation::gltf {

// Throws FileError, naming those of the extensions that we lack and that could change a still picture.
void check_required_extensions(const Json& required);

// What the picture loses if an optional extension is passed over. Nothing if it is read, or loses nothing.
[[nodiscard]] std::optional<std::string_view> loss_without(std::string_view extension);

}  // namespace halation::gltf
