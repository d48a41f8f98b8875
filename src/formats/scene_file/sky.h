#pragma once

#include "formats/scene_file/forms.h"

namespace halation::scene_file {

// As `asset`, but it may also be a skybox, whose faces are then all files that the scene may read.
struct SkyPath : Path {
    [[nodiscard]] static std::filesystem::path read(const Given& given);
};

}  // namespace halation::scene_file
