#pragma once

#include "jobs/bake/faces.h"

namespace halation::baking {

// A two-sided face shows the same texels from both sides, so one must be chosen, and many files wind their
// faces at random. Sets Faces::backs. `eyes` are the places on the stage that the scene is known to be seen
// from, and `up` is a direction.
void choose_sides(Faces& faces, std::span<const Vec3f> eyes, const Vec3f& up);

}  // namespace halation::baking
