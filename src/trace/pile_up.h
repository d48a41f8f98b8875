#pragma once

#include "trace/assembly.h"

namespace halation {

// No structure can tell apart faces that lie in one place, so every ray that came by would test them all.
// Each throws Error if that would be more than limits::piled_faces anywhere.
void refuse_pile_ups(const Soup& soup);
void refuse_pile_ups(const Stage& stage, std::span<const Copy> copies, std::span<const Soup> originals);

}  // namespace halation
