#pragma once

#include "formats/source.h"

namespace halation {

// Fills source.scene from one of Cem Yuksel's .hair files, or throws FileError.
void read_hair(Source& source);

// For hair that is given none: mid brown, or as its mesh's vertex colours dye it.
[[nodiscard]] Material default_hair_material(bool is_dyed);

}  // namespace halation
