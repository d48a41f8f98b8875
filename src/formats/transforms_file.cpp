// transforms.json has no specification. This follows what the readers of instant-ngp (nerf_loader.cu) and
// nerfstudio (nerfstudio_dataparser.py, cameras.py) make of it.
#include <halation/error.h>
#include <halation/image.h>
#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numbers>

#include "core/files.h"
#include "core/limits.h"
#include "formats/dialects.h"
#include "formats/gltf/json.h"
#include "formats/text.h"
#include "formats/transforms_file.h"

namespace halation {
namespace {

namespace fs = std::filesystem;
using gltf::Json;

// A frame's own value, or else the one that all share.
struct Settings {
    const Json& frame;
    const Json& shared;

    [[nodiscard]] Json operator[](std::string_view key) const {
        Json own = frame[key];
        return own ? own : shared[key];
    }
};

std::string_view camera_model(const Settings& settings) {
    if (const Json fisheye = settings["is_fisheye"]; fisheye.is_true())
        fisheye.fail("fisheye cameras are not supported");
    for (const char* lens : {"ftheta_p0", "latlong", "equirectangular"}) {
        if (const Json found = settings[lens]) found.fail("fisheye and panoramic cameras are not supported");
    }
    constexpr std::array known{"SIMPLE_PINHOLE", "PINHOLE",     "SIMPLE_RADIAL", "RADIAL",
                               "OPENCV",         "FULL_OPENCV", "ORTHOPHOTO"};
    const Json model = settings["camera_model"];
    const std::string_view name = model.text_or("OPENCV");
    if (std::ranges::find(known, name) == known.end())
        model.fail(
            fmt::format("{:.40} cameras are not supported; these are: {}", name, fmt::join(known, ", ")));
    return name;
}

Distortion read_distortion(const Settings& settings, std::string_view model) {
    Distortion distortion{};
    for (size_t i = 0; i < distortion.size(); ++i) distortion[i] = settings[distortion_keys[i]].number_or(0);
    const Json list = settings["distortion_params"];
    if (list) {
        const auto [k1, k2, k3, k4, p1, p2] = list.numbers_or(std::array<double, 6>());
        distortion = {k1, k2, p1, p2, k3, k4};
    }
    if (model != "FULL_OPENCV" && needs_full_model(distortion)) {
        (list ? list : settings.frame)
            .fail(
                "OpenCV and nerfstudio mean different things by coefficients past k3; if these are OpenCV's, "
                "set camera_model to FULL_OPENCV");
    }
    return distortion;
}

// In pixels; 0 if it is not given.
double focal_length(const Json& json, char axis, int pixels) {
    if (const Json length = json[fmt::format("fl_{}", axis)]) {
        if (length.number() <= 0) length.fail("must be above 0");
        return length.number();
    }
    const Json degrees = json[fmt::format("{}_fov", axis)];
    const Json angle = degrees ? degrees : json[fmt::format("camera_angle_{}", axis)];
    if (!angle) return 0;
    const double radians = degrees ? glm::radians(angle.number()) : angle.number();
    if (radians <= 0 || radians >= std::numbers::pi)
        angle.fail(fmt::format("must be between 0 and {}, not {}", degrees ? "180 degrees" : "pi radians",
                               angle.number()));
    return pixels / (2 * std::tan(radians / 2));
}

Vec2d focal_lengths(const Settings& settings, Size size) {
    for (const Json* json : {&settings.frame, &settings.shared}) {
        const double x = focal_length(*json, 'x', size.width), y = focal_length(*json, 'y', size.height);
        if (x > 0 || y > 0) return {x > 0 ? x : y, y > 0 ? y : x};
    }
    settings.frame.fail("has neither fl_x nor camera_angle_x, and nor has the top level");
}

Mat4d read_affine(const Json& json) {
    const std::vector<Json> rows = json.items();
    if (!json) json.fail("is missing");
    if (rows.size() != 3 && rows.size() != 4) json.fail("must have 3 or 4 rows of 4 numbers");
    Mat4d pose(1);
    for (int i = 0; i < std::ssize(rows); ++i) pose[i] = rows[i].numbers_or(Vec4d(NAN));
    if (pose[3] != Vec4d(0, 0, 0, 1)) json.fail("its last row must be 0, 0, 0, 1; is it transposed?");
    return transpose(pose);
}

Mat4d read_pose(const Json& json) {
    const Mat4d pose = read_affine(json);
    if (classify(pose, 1e-12) == MapClass()) return pose;
    // Files round their numbers, and Blender keeps a camera's scale, which changes nothing that it sees.
    const MapClass found = classify(pose, 5e-3);
    if (found.kind > MapKind::similar || found.mirrored || !(std::abs(determinant(pose)) > 0))
        json.fail("must be a rotation and a translation, with no stretch or mirror");
    return translation(pose[3]) * look_at(Vec3d(0), -Vec3d(pose[2]), pose[1]);
}

int read_side(const Json& json) {
    if (json.integer() < 1 || json.integer() > INT32_MAX) json.fail("is not a count of pixels");
    return int(json.integer());
}

// NeRF's own sets leave out the extension.
fs::path named_file(const Json& json, const fs::path& folder) {
    std::string name(json.text());
    std::ranges::replace(name, '\\', '/');
    const fs::path file = (folder / name).lexically_normal();
    return file.has_extension() ? file : fs::path(file) += ".png";
}

// The size that a file without `w` and `h` has in mind.
Size implied_size(const Settings& settings, const fs::path& folder, std::optional<Size> wanted) {
    const bool in_pixels = settings["fl_x"] || settings["fl_y"] || settings["cx"] || settings["cy"];
    if (wanted && !in_pixels) return *wanted;
    std::error_code ignored;
    if (const Json name = settings.frame["file_path"];
        name && fs::exists(named_file(name, folder), ignored)) {
        const ColorImage picture = load_color_image(named_file(name, folder));
        return {picture.width, picture.height};
    }
    if (wanted) return *wanted;
    if (in_pixels) settings.frame.fail("has no w and h, and its picture is not there; give the size");
    constexpr int side = 1024;
    const Vec2d focal = focal_lengths(settings, {side, side});
    return {side, int(std::clamp(std::round(side * focal.x / focal.y), 1.0, 1e6))};
}

Camera resized(Camera camera, Size size, const Json& json) {
    const Vec2d pixels(camera.size.width, camera.size.height),
        scale = Vec2d(size.width, size.height) / pixels;
    if (std::abs(scale.x - scale.y) * std::min(pixels.x, pixels.y) >= 1) {
        json.fail(fmt::format("is {}x{}, so size {}x{} would stretch it", pixels.x, pixels.y, size.width,
                              size.height));
    }
    if (size == camera.size) return camera;
    camera.size = size, camera.focal_length *= scale;
    camera.principal_point = (camera.principal_point + first_pixel_center) * scale - first_pixel_center;
    return camera;
}

Camera checked_camera(const Json& json, std::optional<Size> size, const std::function<Camera()>& make) try {
    const Camera own = make(), camera = resized(own, size.value_or(own.size), json);
    check(camera);
    return camera;
} catch (const std::invalid_argument& error) {
    json.fail(error.what());
}

Camera read_camera(const Settings& settings, Size size) {
    const std::string_view model = camera_model(settings);
    const Vec2d center(settings["cx"].number_or(size.width / 2.0),
                       settings["cy"].number_or(size.height / 2.0));
    return {.size = size,
            .opengl_camera_to_world = read_pose(settings.frame["transform_matrix"]),
            .ortho = model == "ORTHOPHOTO",
            .focal_length = focal_lengths(settings, size),
            .principal_point = center - first_pixel_center,
            .distortion = read_distortion(settings, model)};
}

Mat4d read_opencv_pose(const Json& json) {
    const Json axes = json["axes"], inverted = json["camera_to_world"];
    const std::string_view name = axes.text_or("opencv");
    if (name != "opencv" && name != "opengl") axes.fail("must be opencv or opengl");
    if (inverted && json["world_to_camera"]) inverted.fail("give this or world_to_camera, not both");
    const Mat4d pose = inverted ? inverse(read_pose(inverted)) : read_affine(json["world_to_camera"]);
    return name == "opengl" ? scaling(Vec3d(1, -1, -1)) * pose : pose;
}

// As camera_json writes it, or with the arguments of Python's from_opencv. Other programs have many names for
// these, so one that is not known may well be a lens.
Camera read_opencv_camera(const Json& json) {
    constexpr std::array<std::string_view, 9> known{
        "size", "K", "world_to_camera", "camera_to_world", "distortion", "axes", "near", "far", "ortho"};
    for (const std::string_view key : json.keys()) {
        if (std::ranges::count(known, key) == 0)
            json.fail(printable(
                fmt::format("a camera has no key \"{:.40}\"; it has {}", key, fmt::join(known, ", "))));
    }
    const std::vector<Json> size = json["size"].items(), rows = json["K"].items();
    if (size.size() != 2) json["size"].fail("must be a width and a height");
    if (rows.size() != 3) json["K"].fail("must have 3 rows of 3 numbers");
    Mat3d intrinsics;
    for (int i = 0; i < 3; ++i) intrinsics[i] = rows[i].numbers_or(Vec3d(NAN));
    std::vector<double> distortion;
    for (const Json& value : json["distortion"].items()) distortion.push_back(value.number());
    Camera camera = Camera::from_opencv(transpose(intrinsics), {read_side(size[0]), read_side(size[1])},
                                        read_opencv_pose(json), distortion);
    camera.ortho = json["ortho"].is_true();
    camera.near = json["near"].number_or(camera.near), camera.far = json["far"].number_or(camera.far);
    return camera;
}

}  // namespace

Transforms read_transforms(const fs::path& file, std::optional<Size> size) {
    Buffer<std::byte> bytes = read_file(file, limits::camera_file_bytes);
    if (is_utf16(bytes)) bytes = utf16_to_utf8(file, bytes);
    const std::string_view text = text_of(file, bytes);
    if (text.empty()) throw FileError(file, "the file is empty");
    const gltf::JsonFile json(file, text.substr(0, text.find_last_not_of(" \t\r\n") + 1), 0);
    for (const Json& lone : {json.root(), json.root()["camera"]}) {
        if (!json.root()["frames"] && lone.is_object() && lone["K"])
            return {.cameras = {checked_camera(lone, size, [&] { return read_opencv_camera(lone); })}};
    }
    const Json list = json.root()["frames"];
    const std::vector<Json> frames = list.items();
    if (frames.empty() || frames.size() > limits::cameras)
        list.fail(fmt::format("must list from 1 to {} cameras{}", limits::cameras,
                              list ? "" : "; or give one camera's K, size and world_to_camera"));

    Transforms transforms;
    if (const double unit = json.root()["integer_depth_scale"].number_or(0); unit > 0)
        transforms.depth_scale = 1 / unit;
    std::optional<Size> implied;
    for (const Json& frame : frames) {
        const Settings settings{frame, json.root()};
        const bool has_size = settings["w"] || settings["h"];
        if (!has_size && !implied) implied = implied_size(settings, file.parent_path(), size);
        const Size own = has_size ? Size{read_side(settings["w"]), read_side(settings["h"])} : *implied;
        transforms.cameras.push_back(checked_camera(frame, size, [&] { return read_camera(settings, own); }));
        const auto add_file = [&](std::string_view key, std::vector<fs::path>& files) {
            if (!frame[key]) return;
            files.resize(frames.size());
            files[&frame - frames.data()] = named_file(frame[key], file.parent_path());
        };
        add_file("file_path", transforms.pictures);
        add_file("depth_file_path", transforms.depth_maps);
    }
    return transforms;
}

}  // namespace halation
