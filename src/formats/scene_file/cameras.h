#pragma once

#include "formats/scene_file/description.h"

namespace halation::scene_file {

// The cameras, with their nodes.
extern const Custom<Scene> cameras_form;

}  // namespace halation::scene_file
