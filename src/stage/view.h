#pragma once

#include <halation/math.h>

#include "stage/data.h"

namespace halation {

// A camera placed on the stage, with the size of its picture.
struct View {
    Mat4d camera_to_stage{1};  // Rigid. The camera looks down its -Z.
    bool orthographic = false;
    double half_height = 1;  // Of the view; in perspective, at a distance of 1.
    double near = 0, far = 1;
    int width = 1, height = 1;
};

[[nodiscard]] RayGrid camera_rays(const View& view);

// To (x, y, depth, w). After dividing by w, x and y are in pixels from the top left corner, and depth falls
// from 1 at the near plane towards 0. Floats are densest near 0, just where perspective needs them to be.
[[nodiscard]] Mat4d stage_to_clip(const View& view);

// The depth of the far plane.
[[nodiscard]] double far_depth(const View& view);

}  // namespace halation
