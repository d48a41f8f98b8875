#pragma once

#include "formats/obj/statements.h"

namespace halation::obj {

// Gives a file that has no normals those that its smoothing groups imply. Returns whether the faces that are
// left without any are meant to be flat.
bool apply_smoothing_groups(Statements& file);

}  // namespace halation::obj
