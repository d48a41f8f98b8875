#pragma once

#include <halation/camera.h>

#include "stage/data.h"

namespace halation {

// A camera placed on the stage, with the size of its picture.
struct View {
    Mat4d camera_to_stage{1};  // Rigid. The camera looks down its -Z.
    bool ortho = false;
    double half_height = 1;  // Of the view; in perspective, at a distance of 1.
    double near = 0, far = 1;
    int width = 1, height = 1;
    Vec2d middle{0};          // Of the picture, along the camera's X and Y, in the units of `half_height`.
    double pixel_aspect = 1;  // Width over height.
    Distortion distortion{};  // Only rays can follow it.
    std::shared_ptr<const StageOptics> optics;  // Unless it is a pinhole.
    bool sees_backs = false;                    // Of single-sided faces, as a light does.
    bool sorts_triangles = false;  // The rasterizer then uses the painter's algorithm, and keeps no depths.
    float footprint = 1;           // The width, in pixels, over which a sample filters textures.

    [[nodiscard]] bool is_distorted() const { return distortion != Distortion(); }
    // `footprint` in the units of `half_height`.
    [[nodiscard]] float footprint_width() const { return float(2 * half_height / height) * footprint; }
    // As in Camera, but from the picture's top left corner.
    [[nodiscard]] Vec2d focal_length() const { return height / (2 * half_height) / Vec2d(pixel_aspect, 1); }
    [[nodiscard]] Vec2d principal_point() const {
        return Vec2d(width, height) / 2.0 + Vec2d(-middle.x, middle.y) * focal_length();
    }
};

// Its pixels' centres see what lay `offset` pixels to the right of them and down.
[[nodiscard]] View shifted(View view, const Vec2d& offset);

[[nodiscard]] RayGrid camera_rays(const View& view);

// To (x, y, depth, w). After dividing by w, x and y are in pixels from the top left corner, and depth falls
// from 1 at the near plane towards 0. Floats are densest near 0, just where perspective needs them to be.
[[nodiscard]] Mat4d stage_to_clip(const View& view);

// The depth of the far plane.
[[nodiscard]] double far_depth(const View& view);

}  // namespace halation
