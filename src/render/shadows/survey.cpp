#include "render/shadows/survey.h"

#include "stage/rays.h"

namespace halation {

std::vector<Receiver> pick_receivers(const Survey& survey, int frame_height) {
    const View& view = survey.view;
    const RayGrid rays = camera_rays(view);
    const int step = std::max(view.width, view.height) / 64 + 1;
    std::vector<Receiver> receivers;
    for (int y = std::min(step, view.height) / 2; y < view.height; y += step) {
        for (int x = std::min(step, view.width) / 2; x < view.width; x += step) {
            const float distance = std::abs(survey.distances.row(y)[x]);
            if (distance == 0) continue;
            const auto [from, along] = scalar::camera_ray(rays, float(x) + 0.5f, float(y) + 0.5f).ray;
            const Vec3f direction(along.x, along.y, along.z);
            const float view_height = float(2 * view.half_height) * (view.ortho ? 1 : distance);
            receivers.push_back({Vec3f(from.x, from.y, from.z) + direction * distance, -normalize(direction),
                                 view_height / float(frame_height),
                                 view_height * float(step) / float(view.height)});
        }
    }
    return receivers;
}

Projector projector_of(const View& view) {
    const Mat4d rows = transpose(stage_to_clip(view));
    const Vec2d focal = view.focal_length();
    return {rows[0],    rows[1],    rows[2], rows[3], float(1 / std::min(focal.x, focal.y)),
            view.width, view.height};
}

}  // namespace halation
