#include "stage/view.h"

namespace halation {

RayGrid camera_rays(const View& view) {
    const double pixel = 2 * view.half_height / view.height;
    const Vec3d right = Vec3d(view.camera_to_stage[0]) * pixel;
    const Vec3d down = Vec3d(view.camera_to_stage[1]) * -pixel;
    const Vec3d forward = -view.camera_to_stage[2];
    const Vec3d eye = view.camera_to_stage[3];
    const Vec3d to_corner = -(right * double(view.width) + down * double(view.height)) / 2.0;
    const Vec3d none(0);
    if (view.orthographic)
        return {eye + forward * view.near + to_corner, right, down, forward, none, none, true};
    return {eye, none, none, forward + to_corner, right, down, false};
}

Mat4d stage_to_clip(const View& view) {
    const double scale = view.height / (2 * view.half_height);
    const Vec4d one(0, 0, 0, 1), distance(0, 0, -1, 0);
    const Vec4d w = view.orthographic ? one : distance;
    const Vec4d x = Vec4d(scale, 0, 0, 0) + w * (view.width / 2.0);
    const Vec4d y = Vec4d(0, -scale, 0, 0) + w * (view.height / 2.0);
    const Vec4d depth =
        view.orthographic ? (one * view.far - distance) / (view.far - view.near) : one * view.near;
    return transpose(Mat4d(x, y, depth, w)) * inverse(view.camera_to_stage);
}

double far_depth(const View& view) { return view.orthographic ? 0 : view.near / view.far; }

}  // namespace halation
