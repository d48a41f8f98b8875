#pragma once

#include "formats/scene_file/description.h"

namespace halation::scene_file {

// A file. It gives an index into the scene's images.
extern const Custom<uint32_t> image_form;

// Of a file, or of a camera's picture.
extern const OrNone<Texture> texture_form;

// Of a file only.
extern const OrNone<Texture> stored_texture_form;

// Finds the cameras that textures have named, among the scene's and those that are about to follow them.
void find_pictured_cameras(Library& library, std::span<const SceneCamera> more);

}  // namespace halation::scene_file
