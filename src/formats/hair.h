#pragma once

#include <halation/scene.h>

namespace halation {

// For hair that is given none: mid brown, or as its mesh's vertex colours dye it.
[[nodiscard]] Material default_hair_material(bool is_dyed);

}  // namespace halation
