#pragma once

#include <halation/medium.h>

#include "formats/scene_file/forms.h"

namespace halation::scene_file {

// A table, or its density alone; null for `false`.
extern const Custom<std::shared_ptr<const Medium>> medium_form;

}  // namespace halation::scene_file
