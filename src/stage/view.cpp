#include "stage/view.h"

#include <algorithm>

namespace halation {

View shifted(View view, const Vec2d& offset) {
    view.middle += Vec2d(offset.x, -offset.y) / view.focal_length();
    return view;
}

RayGrid camera_rays(const View& view) {
    const Vec2d focal = view.focal_length(), principal = view.principal_point();
    const Vec3d right = Vec3d(view.camera_to_stage[0]) / focal.x,
                down = Vec3d(view.camera_to_stage[1]) / -focal.y;
    const Vec3d forward = -view.camera_to_stage[2];
    const Vec3d eye = view.camera_to_stage[3];
    const Vec3d to_corner = -(right * principal.x + down * principal.y);
    const Vec3d none(0);
    RayGrid grid =
        view.ortho ? RayGrid{eye + forward * view.near + to_corner, right, down, forward, none, none, true}
                   : RayGrid{eye, none, none, forward + to_corner, right, down, false};
    grid.step_x = right, grid.step_y = down;
    for (Vec3f* change : {&grid.origin_dx, &grid.origin_dy, &grid.direction_dx, &grid.direction_dy})
        *change *= view.footprint;
    grid.near = float(view.near), grid.range = float(view.far - view.near);
    grid.lens = {view.is_distorted(), focal, principal};
    std::ranges::copy(view.distortion, grid.lens.coefficients);
    grid.optics = view.optics.get();
    return grid;
}

Mat4d stage_to_clip(const View& view) {
    const Vec2d focal = view.focal_length(), principal = view.principal_point();
    const Vec4d one(0, 0, 0, 1), distance(0, 0, -1, 0);
    const Vec4d w = view.ortho ? one : distance;
    const Vec4d x = Vec4d(focal.x, 0, 0, 0) + w * principal.x;
    const Vec4d y = Vec4d(0, -focal.y, 0, 0) + w * principal.y;
    const Vec4d depth = view.ortho ? (one * view.far - distance) / (view.far - view.near) : one * view.near;
    return transpose(Mat4d(x, y, depth, w)) * inverse(view.camera_to_stage);
}

double far_depth(const View& view) { return view.ortho ? 0 : view.near / view.far; }

}  // namespace halation
