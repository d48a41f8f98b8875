#pragma once

#include "stage/stage.h"

namespace halation {

// The direction from the model to an automatic camera. It is `usual`, a unit vector, unless that would show
// a sheet edge-on or from its culled back, or a rod end-on; then it is turned no further than it must be.
[[nodiscard]] Vec3d telling_side(const Pose& pose, const Stage& stage, const Vec3d& usual);

}  // namespace halation
