#include "pivot.h"

#include <algorithm>

namespace halation::viewer {

std::optional<double> depth_around(const Frame& frame, Vec2d place, int reach) {
    const auto layer = std::ranges::find(frame.layers, "depth", &Layer::name);
    if (layer == frame.layers.end()) return std::nullopt;
    const int column = int(place.x * layer->width), row = int(place.y * layer->height);
    std::vector<float> depths;
    for (int y = std::max(row - reach, 0); y <= std::min(row + reach, layer->height - 1); ++y) {
        for (int x = std::max(column - reach, 0); x <= std::min(column + reach, layer->width - 1); ++x) {
            const float depth = std::get<LayerValues<float>>(layer->values)[size_t(y) * layer->width + x];
            if (depth > 0) depths.push_back(depth);
        }
    }
    if (depths.empty()) return std::nullopt;
    const auto quartile = depths.begin() + std::ssize(depths) / 4;
    std::ranges::nth_element(depths, quartile);
    return *quartile;
}

double pivot_distance(const Drawn& drawn, const Box3d& bounds) {
    const Camera& view = drawn.frame.camera;
    // The middle of a room, or of a subject with its backdrop, says little about what a file's camera looks
    // at.
    const int reach = std::min(view.size.width, view.size.height) / 6;
    if (const auto depth = drawn.by_file_camera ? depth_around(drawn.frame, Vec2d(0.5), reach) : std::nullopt)
        return *depth;
    const Vec3d eye = view.opengl_camera_to_world[3], back = view.opengl_camera_to_world[2];
    const double distance = dot(eye - drawn.options.target.value_or(bounds.center()), back);
    return distance > 0 ? distance : std::max(length(bounds.size()) / 4, 1e-6);
}

}  // namespace halation::viewer
