#pragma once

#include <halation/field.h>

namespace halation {

// All of `check` that can be told from each member alone.
void check_members(const Field& field);

}  // namespace halation
