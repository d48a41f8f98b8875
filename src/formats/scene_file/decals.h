#pragma once

#include "formats/scene_file/description.h"

namespace halation::scene_file {

// The decals, with their nodes.
extern const Custom<Scene> decals_form;

}  // namespace halation::scene_file
