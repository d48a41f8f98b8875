#pragma once

#include "formats/scene_file/description.h"

namespace halation::scene_file {

// The [render] table. Only the floor above knows the options, and it checks them.
extern const Custom<std::vector<Setting>> settings_form;

}  // namespace halation::scene_file
