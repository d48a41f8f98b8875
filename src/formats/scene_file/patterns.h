#pragma once

#include "formats/scene_file/description.h"

namespace halation::scene_file {

// One pattern or a list of them.
extern const Custom<std::vector<Pattern>> patterns_form;

}  // namespace halation::scene_file
