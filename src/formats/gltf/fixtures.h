#pragma once

#include "formats/gltf/document.h"

// Cameras and lights, not yet placed at a node. One that cannot be used is left out with a warning.
namespace halation::gltf {

[[nodiscard]] std::optional<SceneCamera> read_camera(const Json& json, const Document& document);
[[nodiscard]] std::optional<Light> read_light(const Json& json, const Document& document);

}  // namespace halation::gltf
