#include "jobs/framing.h"

#include <halation/error.h>
#include <halation/transform.h>

#include "jobs/camera_options.h"
#include "jobs/flatness.h"
#include "jobs/option_text.h"
#include "stage/optics.h"

namespace halation {
namespace {

constexpr double default_fov = 30;
constexpr double fill = 0.92;  // The share of the picture's width or height that a framed model takes.

// In degrees: round from the front towards the right, and above the horizon.
Vec2d view_angles(std::optional<NamedView> view) {
    const double isometric = glm::degrees(std::atan(std::sqrt(0.5)));
    const std::array<Vec2d, 7> named{
        {{45, isometric}, {0, 0}, {180, 0}, {-90, 0}, {90, 0}, {0, 90}, {0, -90}}};
    return view ? named.at(size_t(*view)) : Vec2d(30, 20);
}

Mat3d view_axes(std::optional<NamedView> view, Axis up) {
    const Vec2d angles = glm::radians(view_angles(view));
    return upright(up) * Mat3d(rotation({0, 1, 0}, angles.x) * rotation({1, 0, 0}, -angles.y));
}

// For a camera that looks along `aim`, with its horizon level.
Mat3d level_axes(const Vec3d& aim, Axis up) {
    const Mat3d frame = upright(up);
    return frame * Mat3d(look_at(Vec3d(0), aim * frame, {0, 1, 0}));
}

double tangent_of_half(double degrees) { return std::tan(glm::radians(degrees) / 2); }

// Scales every tolerance, so that a model of any size is framed alike.
double diameter(const Stage& stage) {
    const double diagonal = stage.bounds.empty() ? 0 : length(stage.bounds.size());
    return diagonal > 0 ? diagonal : 1;
}

// Four planes that lean in by `slopes`, as the sides of a frustum do, pushed up against the model.
struct Fit {
    Vec2d center;     // Along the camera's X and Y.
    Vec2d half_size;  // Where the camera's Z is 0.

    // If `fixed_center` is given, the planes are placed evenly about it.
    Fit(const Bulk& bulk, const Mat3d& axes, const Vec2d& slopes, const std::optional<Vec3d>& fixed_center) {
        const Vec4d sides = bulk.sides(slopes);
        const Vec2d high(sides.x, sides.y), low(-sides.z, -sides.w);
        center = fixed_center ? Vec2d(*fixed_center * axes) : (high + low) / 2.0;
        half_size = max(high - center, center - low) + 1e-4 * bulk.diameter;
    }
};

// The nearest place from which a camera with these axes sees every vertex.
Vec3d framing_eye(const Bulk& bulk, const Mat3d& axes, Vec2d slopes, const std::optional<Vec3d>& target) {
    Fit fit(bulk, axes, slopes, target);
    const Vec2d distances = fit.half_size / slopes;
    const double distance = std::max(distances.x, distances.y);
    // One pair of planes has room to spare. Closing it in on the model centres the model in that direction
    // too.
    for (int step = 0; step < 2 && !target && distance > 0; ++step) {
        slopes = max(fit.half_size / distance, 0.0);
        fit = Fit(bulk, axes, slopes, target);
    }
    return axes * Vec3d(fit.center, distance);
}

View unplaced_view(const RenderOptions& options) {
    return {.far = std::numeric_limits<double>::infinity(),
            .width = options.size.width,
            .height = options.size.height};
}

// On a stage whose origin is the bulk's middle.
View place_by_options(const Bulk& bulk, const Mat3d& axes, const RenderOptions& options) {
    View view = unplaced_view(options);
    const Vec2d shape(double(view.width) / view.height, 1);
    std::optional<Vec3d> target;
    if (options.target) target = *options.target - bulk.middle;
    Vec3d eye(0);
    if (options.eye) target = eye = *options.eye - bulk.middle;

    view.ortho = options.ortho;
    if (options.ortho && options.fov) {
        view.half_height = tangent_of_half(*options.fov) * distance(*options.eye, *options.target);
    } else if (options.ortho) {
        const Fit fit(bulk, axes, Vec2d(0), target);
        view.half_height = std::max(fit.half_size.x / shape.x, fit.half_size.y) / fill;
        if (!options.eye) eye = axes * Vec3d(fit.center, bulk.diameter);
    } else {
        view.half_height = tangent_of_half(fov_of(options).value_or(default_fov));
        if (!options.eye && !options.panorama) eye = framing_eye(bulk, axes, framing_slopes(options), target);
        // Focusing narrows a real lens's view by as much as coming one focal length nearer would.
        if (!options.eye && options.lens)
            eye += axes[2] * (options.sensor.y * millimetre / (2 * view.half_height));
    }
    view.camera_to_stage = basis(axes[0], axes[1], axes[2], eye);
    return view;
}

const SceneCamera* find_camera(std::span<const SceneCamera> cameras, const RenderOptions& options) {
    if (const std::optional<size_t> index = camera_index(cameras, options)) return &cameras[*index];
    if (!options.camera || options.camera == "auto") return nullptr;

    std::string known = "auto";
    for (size_t i = 0; i < std::min<size_t>(cameras.size(), 20); ++i) {
        known +=
            cameras[i].name.empty() ? fmt::format(", {}", i) : fmt::format(", {} ({})", i, cameras[i].name);
    }
    throw Error(fmt::format("there is no camera '{}'; the choices are {}", *options.camera, known));
}

// A camera ignores its node's scale.
void place_at(const SceneCamera& camera, const Mat4d& to_stage, const RenderOptions& options, View& view) {
    const std::optional<double> fov = fov_of(options);
    if (camera.ortho && fov)
        throw Error(
            "the file's camera is orthographic, so it has no fov, focal length or lens; try camera auto");
    const Vec3d backward = to_stage[2];
    if (backward == Vec3d(0)) throw Error("the file's camera is scaled to nothing; try camera auto");
    view.camera_to_stage = translation(to_stage[3]) * look_at(Vec3d(0), -backward, to_stage[1]);
    view.ortho = camera.ortho;
    view.half_height = camera.ortho ? camera.height / 2 : tangent_of_half(fov.value_or(camera.fov));
    // So that a square picture does not crop a wide shot.
    if (const double excess = camera.aspect * view.height / view.width; !fov && excess > 1 && excess < 1e6)
        view.half_height *= excess;
    view.near = camera.near;
    view.far = camera.far;
}

// Brings the near and far planes close to the model, where depth is most precise.
void tighten_planes(const Stage& stage, View& view) {
    const Box3d seen =
        transform_box(inverse(view.camera_to_stage) * translation(-stage.origin), stage.bounds);
    const double size = diameter(stage), nearest = seen.empty() ? 0 : -seen.max.z;
    const double margin = 1e-3 * std::max(size, std::abs(nearest));
    view.near = std::max({view.near, nearest - margin, view.ortho ? 0 : 1e-9 * size});
    if (view.ortho) view.far = std::min(view.far, view.near + 4 * (size + margin));
    view.far = std::max(view.far, view.near * (1 + 1e-9) + 1e-9 * size);
}

View choose_view(const Scene& scene, const Pose& pose, const Stage& stage, const RenderOptions& options) {
    View view = unplaced_view(options);
    if (const SceneCamera* camera = find_camera(pose.cameras, options)) {
        place_at(*camera, translation(-stage.origin) * pose.node_to_world[camera->node], options, view);
    } else {
        const Mat3d axes = aimed_axes(scene, pose, stage, options, stage.origin);
        const auto sides = [&](const Vec2d& slopes) {
            return stage.instances.empty() ? Vec4d(1) : reach(stage, leaning_sides(axes, slopes));
        };
        view = place_by_options({stage.origin, diameter(stage), sides}, axes, options);
    }
    tighten_planes(stage, view);
    return view;
}

}  // namespace

std::optional<Camera> file_camera(const Pose& pose, const RenderOptions& options) {
    const SceneCamera* camera = find_camera(pose.cameras, options);
    if (!camera) return std::nullopt;
    View view = unplaced_view(options);
    place_at(*camera, pose.node_to_world[camera->node], options, view);
    Camera placed = camera_of(view, Vec3d(0));
    placed.near = view.near, placed.far = view.far;
    return placed;
}

std::array<Vec3d, 4> leaning_sides(const Mat3d& axes, const Vec2d& slopes) {
    const Vec3d lean_x = axes[2] * slopes.x, lean_y = axes[2] * slopes.y;
    return {lean_x + axes[0], lean_y + axes[1], lean_x - axes[0], lean_y - axes[1]};
}

Vec2d framing_slopes(const RenderOptions& options) {
    const Vec2d shape(double(options.size.width) / options.size.height, 1);
    return options.ortho ? Vec2d(0) : shape * (tangent_of_half(fov_of(options).value_or(default_fov)) * fill);
}

Mat3d aimed_axes(const Scene& scene, const Pose& pose, const Stage& stage, const RenderOptions& options,
                 const Vec3d& middle) {
    const Axis up = options.up.value_or(scene.up);
    const Mat3d axes = view_axes(options.view, up);
    if (options.eye) {
        // From the very middle of the model, with no target, the default direction serves.
        const Vec3d aim = options.target.value_or(middle) - *options.eye;
        return aim == Vec3d(0) ? axes : level_axes(aim, up);
    }
    const Vec3d side = options.view ? axes[2] : telling_side(pose, stage, axes[2]);
    return side == axes[2] ? axes : level_axes(-side, up);
}

Camera placed_camera(const Bulk& bulk, const Mat3d& axes, const RenderOptions& options) {
    return camera_of(place_by_options(bulk, axes, options), bulk.middle);
}

double ground_height(const Stage& stage, const Vec3d& up) {
    return -reach(stage, {-up, -up, -up, -up}).x - 1e-5 * length(stage.bounds.size());
}

Box3d bounds_in_world(const Stage& stage, const StageInstance& instance) {
    const Box3f& box = stage.meshes.meshes[instance.mesh].bounds;
    return transform_box(translation(stage.origin) * to_stage(instance), {box.min, box.max});
}

View view_from(const Camera& camera, const Stage& stage) {
    const Vec2d size(camera.size.width, camera.size.height), focal = camera.focal_length;
    View view{.camera_to_stage = translation(-stage.origin) * camera.opengl_camera_to_world,
              .ortho = camera.ortho,
              .half_height = size.y / (2 * focal.y),
              .near = camera.near,
              .far = camera.far,
              .width = camera.size.width,
              .height = camera.size.height,
              .middle = (size / 2.0 - (camera.principal_point + 0.5)) / focal * Vec2d(1, -1),
              .pixel_aspect = focal.y / focal.x,
              .distortion = camera.distortion};
    tighten_planes(stage, view);
    return view;
}

Camera camera_of(const View& view, const Vec3d& origin) {
    return {{view.width, view.height},
            translation(origin) * view.camera_to_stage,
            view.ortho,
            view.focal_length(),
            view.principal_point() - 0.5,
            view.distortion};
}

std::vector<View> choose_views(const Scene& scene, const Pose& pose, const Stage& stage,
                               const RenderOptions& options, std::span<const NamedView> sides) {
    if (sides.empty()) return {choose_view(scene, pose, stage, options)};
    std::vector<View> views;
    RenderOptions from_side = options;
    for (const NamedView side : sides) {
        from_side.view = side;
        views.push_back(choose_view(scene, pose, stage, from_side));
    }
    const double widest = std::ranges::max(views, {}, &View::half_height).half_height;
    for (View& view : views) view.half_height = widest;
    return views;
}

}  // namespace halation
