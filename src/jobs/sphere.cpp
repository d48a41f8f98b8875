#include <halation/dataset.h>
#include <halation/error.h>

#include <fmt/format.h>

#include <numbers>
#include <random>

#include "animate/pose.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "jobs/camera_options.h"
#include "jobs/camera_source.h"
#include "jobs/framing.h"
#include "jobs/selection.h"
#include "jobs/settings.h"
#include "jobs/timeline.h"
#include "scene/validate.h"

namespace halation {
namespace {

// A box for each instance, around what `map` makes of its vertices.
template <class Map>
Box3d bounds_of(const Pose& pose, const Map& map) {
    std::vector<Box3d> boxes(pose.instances.size());
    parallel_for(boxes.size(), [&](size_t i) {
        const Instance& instance = pose.instances[i];
        Box3d box;
        for (const Vec3f& position : pose.meshes[instance.mesh]->positions)
            box.add(map(Vec3d(instance.to_world * Vec4d(position, 1))));
        boxes[i] = box;
    });
    Box3d all;
    for (const Box3d& box : boxes) all.add(box);
    return all;
}

struct Ball {
    Vec3d center;
    double radius;
};

Ball ball_around(const Scene& scene, const RenderOptions& options, Simulated& simulated) {
    const Pose pose = pose_of(scene, simulated.state_at(scene, moment_of_still(scene, options)),
                              hidden_nodes(scene, options));
    const Box3d box = bounds_of(pose, std::identity());
    if (box.empty()) throw Error("there is nothing for the cameras to look at");
    const Vec3d center = options.target.value_or(box.center());
    const double reach = bounds_of(pose, [&](const Vec3d& p) { return Vec3d(distance(p, center)); }).max.x;
    constexpr double margin = 1.03;
    return {center, reach > 0 ? margin * reach : 1};
}

// Where along its turn, and along its first step, the spiral starts; each from 0 to 1.
Vec2d start_of(std::optional<int> seed) {
    if (!seed) return {0, 0.5};
    std::mt19937 random(*seed);
    const double turn = double(random()) + 0.5, step = double(random()) + 0.5;
    return Vec2d(turn, step) * 0x1p-32;
}

}  // namespace

void check(const SphereOptions& sphere) {
    if (sphere.count < 1 || sphere.count > limits::cameras)
        throw std::invalid_argument(
            fmt::format("the count of cameras must be from 1 to {}, not {}", limits::cameras, sphere.count));
}

std::vector<Camera> sphere_cameras(const Scene& scene, const SphereOptions& sphere,
                                   const RenderOptions& options) {
    Simulated simulated;
    return sphere_cameras(scene, sphere, options, simulated);
}

// Equal steps in height cut a sphere into equal areas, and steps of the golden angle never line up
// (González 2010, "Measurement of Areas on a Sphere Using Fibonacci and Latitude-Longitude Lattices").
std::vector<Camera> sphere_cameras(const Scene& scene, const SphereOptions& sphere,
                                   const RenderOptions& options, Simulated& simulated) {
    check(sphere);
    const RenderOptions all = with_settings(scene, with_own_camera(options));
    check(all);
    validate(scene);
    const auto [center, radius] = ball_around(scene, all, simulated);
    const double fov = fov_of(all).value_or(30);
    const double narrowness = std::min(1.0, double(all.size.width) / all.size.height);
    const double half_angle = std::atan(std::tan(glm::radians(fov) / 2) * narrowness);
    const double distance = sphere.distance.value_or(radius / std::sin(half_angle));
    const Vec3d up = upright(all.up.value_or(scene.up))[1];
    const Vec2d start = start_of(sphere.seed);

    std::vector<Camera> cameras(sphere.count);
    for (int i = 0; i < sphere.count; ++i) {
        const double height = 1 - (sphere.hemisphere ? 1 : 2) * (i + start.y) / sphere.count;
        const double turns = start.x + i * (2 - std::numbers::phi);
        cameras[i] =
            Camera::orbit(center, distance, 360 * turns, glm::degrees(std::asin(height)), all.size, fov, up);
        cameras[i].ortho = all.ortho;
        if (all.ortho) cameras[i].focal_length = Vec2d(narrowness * all.size.height / (2 * radius));
    }
    return cameras;
}

}  // namespace halation
