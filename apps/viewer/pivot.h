#pragma once

// What the camera turns about.
#include "easel.h"

namespace halation::viewer {

// The depth of the nearer surfaces within `reach` pixels of a place, which runs from 0 to 1, right and down.
// Nothing if none shows there, or the frame has no depth layer.
[[nodiscard]] std::optional<double> depth_around(const Frame& frame, Vec2d place, int reach);

// How far along the camera's axis the pivot is.
[[nodiscard]] double pivot_distance(const Drawn& drawn, const Box3d& bounds);

}  // namespace halation::viewer
