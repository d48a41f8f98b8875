// The built-in environment: a photographer's studio with neutral soft boxes. It is laid out for the default
// view, 30 degrees round from +Z, but leaves no side of a model dark.
#include <array>
#include <cmath>

#include "image/panorama.h"
#include "make_tables.h"
#include "stage/tables.h"

namespace halation {
namespace {

struct SoftBox {
    double azimuth, elevation;  // Degrees: from +Z towards +X, and above the horizon.
    double width, height;       // Degrees.
    double nits;
};

constexpr std::array<SoftBox, 5> soft_boxes{{
    {-12, 42, 42, 34, 7.0},  // The key light, above the camera and to its left.
    {100, 14, 26, 46, 2.2},  // The fill light, on its right.
    {195, 38, 60, 22, 3.6},  // The rim light, behind the model.
    {-95, 10, 12, 55, 2.2},  // A strip, for highlights along edges.
    {30, 88, 36, 36, 1.2},   // The skylight.
}};

double soft_box_nits(const SoftBox& box, const Vec3d& direction) {
    const double azimuth = glm::radians(box.azimuth), elevation = glm::radians(box.elevation);
    const Vec3d axis(std::sin(azimuth) * std::cos(elevation), std::sin(elevation),
                     std::cos(azimuth) * std::cos(elevation));
    const Vec3d right(std::cos(azimuth), 0, -std::sin(azimuth));
    if (dot(direction, axis) <= 0) return 0;
    const Vec2d on_panel =
        Vec2d(dot(direction, right), dot(direction, cross(axis, right))) / dot(direction, axis);
    const Vec2d half_size = glm::tan(glm::radians(Vec2d(box.width, box.height) / 2.0));
    constexpr double corner_radius = 0.06, softness = 0.02;
    const double outside = length(max(abs(on_panel) - half_size + corner_radius, 0.0)) - corner_radius;
    const double hot_spot = 1.15 - 0.3 * length(on_panel / half_size);
    return box.nits * std::max(hot_spot, 0.0) * (1 - glm::smoothstep(-softness, softness, outside));
}

// Grey walls that darken towards the horizon, over a floor that is brightest under the lights.
double room_nits(const Vec3d& direction) {
    const double wall = 0.24 + 0.16 * direction.y, floor = 0.14 - 0.14 * direction.y;
    return glm::mix(floor, wall, glm::smoothstep(-0.12, 0.06, direction.y));
}

}  // namespace

LinearImage paint_studio() {
    LinearImage image(tables::studio_width, tables::studio_width / 2);
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            const Vec3d direction = panorama_direction((x + 0.5) / image.width, (y + 0.5) / image.height);
            double nits = room_nits(direction);
            for (const SoftBox& box : soft_boxes) nits += soft_box_nits(box, direction);
            image.at(x, y) = Vec4d(Vec3d(nits), 1);
        }
    }
    return image;
}

}  // namespace halation
