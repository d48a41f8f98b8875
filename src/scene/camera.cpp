#include <halation/camera.h>
#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/limits.h"
#include "scene/lens.h"
#include "scene/validate.h"

namespace halation {
namespace {

const Mat4d opencv_axes(1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1);

void require(bool holds, std::string_view message) {
    if (!holds) throw std::invalid_argument(std::string(message));
}

// Calibration files round their rotations, often to four places. The nearest exact one is returned.
Mat4d rigid(const Mat4d& map, std::string_view name) {
    require(is_finite(map), fmt::format("{} is not finite", name));
    require(glm::transpose(map)[3] == Vec4d(0, 0, 0, 1),
            fmt::format("{}'s last row must be 0, 0, 0, 1; is it transposed?", name));
    require(classify(map, 5e-3) == MapClass(),
            fmt::format("{} must be a rotation and a translation, with no scale or mirror", name));
    Mat3d turn(map);
    for (int step = 0; step < 3; ++step) turn = (turn + transpose(inverse(turn))) / 2.0;  // Higham 1986.
    return basis(turn[0], turn[1], turn[2], map[3]);
}

Camera aimed(const Vec3d& eye, const Vec3d& target, const Vec3d& up, Size size, double focal_length) {
    require(is_finite(eye), "eye is not finite");
    require(is_finite(target), "target is not finite");
    require(is_finite(up) && up != Vec3d(0), "up must be finite and not zero");
    require(eye != target, "eye and target must differ");
    const Camera camera{.size = size,
                        .opengl_camera_to_world = look_at(eye, target, up),
                        .focal_length = Vec2d(focal_length),
                        .principal_point = (Vec2d(size.width, size.height) - 1.0) / 2.0};
    check(camera);
    return camera;
}

}  // namespace

Camera Camera::look_at(const Vec3d& eye, const Vec3d& target, Size size, double fov, const Vec3d& up) {
    require(fov > 0 && fov < 180, "fov must be between 0 and 180 degrees");
    return aimed(eye, target, up, size, size.height / (2 * std::tan(glm::radians(fov) / 2)));
}

Camera Camera::orbit(const Vec3d& target, double distance, double azimuth, double elevation, Size size,
                     double fov, const Vec3d& up) {
    require(distance > 0 && is_finite(distance), "distance must be positive and finite");
    require(is_finite(azimuth) && is_finite(elevation), "azimuth and elevation must be finite");
    require(is_finite(target), "target is not finite");
    require(is_finite(up) && up != Vec3d(0), "up must be finite and not zero");
    const Vec3d top = normalize(up), across = std::abs(top.x) < 0.9 ? Vec3d(1, 0, 0) : Vec3d(0, -top.x, 0);
    const Vec3d front = normalize(cross(across, top));
    const Mat4d turn = basis(cross(top, front), top, front) * rotation({0, 1, 0}, glm::radians(azimuth)) *
                       rotation({1, 0, 0}, -glm::radians(elevation));
    return look_at(target + Vec3d(turn[2]) * distance, target, size, fov, turn[1]);
}

Camera Camera::ortho_at(const Vec3d& eye, const Vec3d& target, Size size, double height, const Vec3d& up) {
    require(height > 0 && is_finite(height), "height must be positive and finite");
    Camera camera = aimed(eye, target, up, size, size.height / height);
    camera.ortho = true;
    return camera;
}

Camera Camera::from_opencv(const Mat3d& intrinsics, Size size, const Mat4d& world_to_camera,
                           std::span<const double> coefficients) {
    const Mat3d& k = intrinsics;
    require(is_finite(k), "K is not finite");
    require(k[0][1] == 0 && glm::transpose(k)[2] == Vec3d(0, 0, 1),
            "K must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]; is it transposed?");
    require(k[0][0] > 0 && k[1][1] > 0, "K's fx and fy must be positive");
    require(std::abs(k[1][0]) < 1e-6 * k[0][0],
            "K has skew, which OpenCV's projection leaves out; set K[0][1] to 0");
    const size_t count = coefficients.size();
    require(std::ranges::count(std::array<size_t, 6>{0, 4, 5, 8, 12, 14}, count) > 0,
            fmt::format("distortion must have 4, 5, 8, 12 or 14 values, not {}", count));
    require(count < 14 || (coefficients[12] == 0 && coefficients[13] == 0),
            "distortion has a tilted sensor, which is not supported");

    Camera camera{.size = size,
                  .opengl_camera_to_world = inverse(opencv_axes * rigid(world_to_camera, "world_to_camera")),
                  .focal_length = {k[0][0], k[1][1]},
                  .principal_point = k[2]};
    camera.opengl_camera_to_world[3][3] = 1;
    std::copy_n(coefficients.begin(), std::min(count, camera.distortion.size()), camera.distortion.begin());
    check(camera);
    return camera;
}

void check(const Camera& camera) {
    const auto [width, height] = camera.size;
    require(std::min(width, height) >= 1 && std::max(width, height) <= limits::image_side,
            fmt::format("size must be from 1 to {}, not {}x{}", limits::image_side, width, height));
    (void)rigid(camera.opengl_camera_to_world, "opengl_camera_to_world");
    const Vec2d least(camera.ortho ? 1e-12 : 1e-3), most(camera.ortho ? 1e12 : 1e9);
    require(all(greaterThan(camera.focal_length, least) && lessThan(camera.focal_length, most)),
            fmt::format("focal_length must be between {:g} and {:g} pixels", least.x, most.x));
    require(all(lessThan(abs(camera.principal_point), Vec2d(1e6))),
            "principal_point must be within a million pixels of the picture");
    require(std::ranges::all_of(camera.distortion, [](double k) { return std::abs(k) < 1e9; }),
            "distortion is not finite");
    require(!camera.ortho || camera.distortion == Distortion(),
            "an orthographic camera cannot have distortion");
    require(camera.near >= 0 && camera.far > camera.near,
            "near must not be negative, and far must be beyond it");
}

std::optional<Vec2d> project(const Camera& camera, const Vec3d& point) {
    const Vec3d seen =
        (point - Vec3d(camera.opengl_camera_to_world[3])) * Mat3d(camera.opengl_camera_to_world);
    if (seen.z >= 0) return std::nullopt;
    Vec2d ideal = Vec2d(seen.x, -seen.y) / (camera.ortho ? 1 : -seen.z);
    scalar::distort(camera.distortion.data(), ideal.x, ideal.y);
    return ideal * camera.focal_length + camera.principal_point;
}

Mat4d opencv_world_to_camera(const Camera& camera) {
    const Mat3d turn = transpose(Mat3d(camera.opengl_camera_to_world * opencv_axes));
    return basis(turn[0], turn[1], turn[2], -turn * Vec3d(camera.opengl_camera_to_world[3]));
}

}  // namespace halation
