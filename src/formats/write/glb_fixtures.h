#pragma once

// Cameras and lights as glTF's.
#include <halation/scene.h>

#include "formats/write/json_text.h"

namespace halation::writing {

[[nodiscard]] JsonObject camera_json(const SceneCamera& camera, bool far_is_animated);
[[nodiscard]] JsonObject light_json(Light light);

// What a light's "color" or "intensity" is multiplied by in the file; 1 for any other property.
[[nodiscard]] float file_scale_of(const Light& light, std::string_view property);

}  // namespace halation::writing
