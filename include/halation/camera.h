#pragma once

#include <halation/math.h>

#include <array>
#include <limits>
#include <optional>
#include <span>

namespace halation {

struct Size {
    int width, height;
    bool operator==(const Size&) const = default;
};

/// OpenCV's coefficients, in its order: k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4.
using Distortion = std::array<double, 12>;

/// A camera that is no part of a scene, with the size of its picture.
struct Camera {
    Size size{1024, 1024};
    /// Rigid. As in glTF and OpenGL, the camera looks down its -Z, and +Y is up in the picture.
    Mat4d opengl_camera_to_world{1};
    bool ortho = false;
    /// In pixels, across and down. If orthographic, in pixels for each unit of the scene.
    Vec2d focal_length{1024};
    /// Where the axis meets the picture. As in OpenCV, (0, 0) is the middle of the top left pixel.
    Vec2d principal_point{511.5};
    Distortion distortion{};
    double near = 0;  ///< Nothing closer is drawn.
    double far = std::numeric_limits<double>::infinity();

    // Each of these throws std::invalid_argument, naming the argument that makes no sense.

    /// `fov` is vertical, in degrees.
    [[nodiscard]] static Camera look_at(const Vec3d& eye, const Vec3d& target, Size size, double fov = 30,
                                        const Vec3d& up = {0, 1, 0});

    /// In degrees, round from the front towards the right and above the horizon. The front is +Z if Y is up,
    /// and -Y if Z is.
    [[nodiscard]] static Camera orbit(const Vec3d& target, double distance, double azimuth, double elevation,
                                      Size size, double fov = 30, const Vec3d& up = {0, 1, 0});

    /// `height` is what the picture spans, in scene units.
    [[nodiscard]] static Camera ortho_at(const Vec3d& eye, const Vec3d& target, Size size, double height,
                                         const Vec3d& up = {0, 1, 0});

    /// OpenCV's camera looks down +Z, with +Y down. `intrinsics` is its K, so intrinsics[2] is (cx, cy, 1).
    /// `coefficients` has 0, 4, 5, 8 or 12 values, or 14 whose tilt is 0.
    [[nodiscard]] static Camera from_opencv(const Mat3d& intrinsics, Size size, const Mat4d& world_to_camera,
                                            std::span<const double> coefficients = {});
};

/// Throws std::invalid_argument, naming the member that makes no sense.
void check(const Camera& camera);

/// Where a point is drawn, in the pixels of `principal_point`; nothing if it is behind the camera.
[[nodiscard]] std::optional<Vec2d> project(const Camera& camera, const Vec3d& point);

/// The pose in OpenCV's axes: its R and t.
[[nodiscard]] Mat4d opencv_world_to_camera(const Camera& camera);

}  // namespace halation
