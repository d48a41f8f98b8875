#pragma once

#include "formats/scene_file/description.h"

namespace halation::scene_file {

// A material's `conductor` and `measured`, after its other keys.
void declare_own_lobes(Keys& key, Material& material);

}  // namespace halation::scene_file
