#pragma once

#include "image/cube_map.h"
#include "image/skybox_files.h"

namespace halation {

// Throws FileError.
[[nodiscard]] CubeMap load_skybox(const SkyboxFiles& files);

}  // namespace halation
