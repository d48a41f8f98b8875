#include <fmt/format.h>

#include <fstream>

#include "formats/transforms_file.h"
#include "formats/write/json_text.h"
#include "image/codecs.h"
#include "jobs/inputs.h"
#include "jobs/transforms_write.h"

namespace halation {
namespace {

namespace fs = std::filesystem;
using writing::JsonObject;

constexpr std::string_view opening = R"({"generator":"halation",)";

template <int size>
std::vector<std::vector<double>> rows_of(const glm::mat<size, size, double>& matrix) {
    std::vector<std::vector<double>> rows(size);
    for (int row = 0; row < size; ++row) {
        for (int column = 0; column < size; ++column)
            rows[row].push_back(matrix[column][row] + 0.0);  // Not -0.
    }
    return rows;
}

JsonObject intrinsics_of(const Camera& camera) {
    const Vec2d focal = camera.focal_length, center = camera.principal_point + first_pixel_center;
    const auto [width, height] = camera.size;
    const bool full = needs_full_model(camera.distortion);
    JsonObject json;
    json.set("camera_model", camera.ortho ? "ORTHOPHOTO" : full ? "FULL_OPENCV" : "OPENCV");
    if (!camera.ortho) json.set("camera_angle_x", 2 * std::atan(width / (2 * focal.x)));
    json.set("w", width).set("h", height);
    json.set("fl_x", focal.x).set("fl_y", focal.y).set("cx", center.x).set("cy", center.y);
    for (size_t i = 0; i < distortion_keys.size(); ++i)
        json.set_unless(distortion_keys[i], camera.distortion[i], 0);
    return json;
}

JsonObject camera_object(const Camera& camera) {
    const Vec2d focal = camera.focal_length;
    const Mat3d intrinsics({focal.x, 0, 0}, {0, focal.y, 0}, Vec3d(camera.principal_point, 1));
    JsonObject json;
    json.set("size", std::vector{camera.size.width, camera.size.height});
    json.set("ortho", camera.ortho).set("K", rows_of(intrinsics));
    json.set("world_to_camera", rows_of(opencv_world_to_camera(camera)));
    if (camera.distortion != Distortion())
        json.set("distortion", std::vector(camera.distortion.begin(), camera.distortion.end()));
    if (camera.near > 0) json.set("near", camera.near);
    if (camera.far < Camera().far) json.set("far", camera.far);
    return json;
}

std::vector<JsonObject> box_objects(std::span<const Sighting> sightings) {
    const auto sides = [](const PixelBox& box) {
        return std::vector{box.left, box.top, box.right, box.bottom};
    };
    std::vector<JsonObject> objects;
    for (const Sighting& seen : sightings) {
        JsonObject& json = objects.emplace_back();
        json.set("id", seen.id).set("name", seen.name);
        json.set("box", sides(seen.box)).set("whole_box", sides(seen.whole_box));
        json.set("pixels", seen.pixels).set("whole_pixels", seen.whole_pixels);
        json.set("visible_fraction", seen.visible_fraction());
    }
    return objects;
}

std::string path_from(const fs::path& list, const fs::path& file) {
    return (resolved(file.parent_path()) / file.filename()).lexically_proximate(resolved(list.parent_path()));
}

// One frame to a line.
void write_list(const JsonObject& shared, std::span<const JsonObject> frames, const fs::path& file) {
    std::string text =
        fmt::format(R"({}{}{}"frames":[)", opening, shared.members(), shared.empty() ? "" : ",");
    for (const JsonObject& frame : frames) text += (&frame == frames.data() ? "\n" : ",\n") + to_json(frame);
    write_encoded(file, text + "\n]}\n");
}

}  // namespace

void write_transforms(const Transforms& transforms, const fs::path& file) {
    const auto& [cameras, pictures, depth_maps, depth_scale] = transforms;
    if (cameras.empty()) throw std::invalid_argument("there must be at least one camera");
    for (const size_t count : {pictures.size(), depth_maps.size()}) {
        if (count != 0 && count != cameras.size())
            throw std::invalid_argument(
                fmt::format("there are {} cameras, but {} files", cameras.size(), count));
    }
    check(SaveOptions{depth_scale});
    std::vector<JsonObject> frames;
    for (const Camera& camera : cameras) {
        check(camera);
        frames.push_back(intrinsics_of(camera));
    }
    // nerfstudio lets a shared value hide a frame's own, so either all are shared or none.
    JsonObject shared;
    if (std::ranges::count(frames, frames.front().members(), &JsonObject::members) == std::ssize(frames)) {
        shared = frames.front();
        std::ranges::fill(frames, JsonObject());
    }
    if (!depth_maps.empty()) shared.set("integer_depth_scale", 1 / depth_scale);
    for (size_t i = 0; i < frames.size(); ++i) {
        const auto add_file = [&](std::string_view key, const std::vector<fs::path>& files) {
            if (!files.empty() && !files[i].empty()) frames[i].set(key, path_from(file, files[i]));
        };
        add_file("file_path", pictures);
        add_file("depth_file_path", depth_maps);
        frames[i].set("transform_matrix", rows_of(cameras[i].opengl_camera_to_world));
    }
    write_list(shared, frames, file);
}

void write_boxes(std::span<const FrameReport> frames, const fs::path& file) {
    std::vector<JsonObject> objects(frames.size());
    for (size_t i = 0; i < frames.size(); ++i) {
        objects[i].set("file_path", path_from(file, frames[i].files.front()));
        objects[i].set("camera", camera_object(frames[i].camera)).set("boxes", box_objects(frames[i].boxes));
    }
    write_list({}, objects, file);
}

bool is_our_list(const fs::path& file) {
    std::error_code ignored;
    std::string start(opening.size(), 0);
    if (fs::is_regular_file(file, ignored)) std::ifstream(file).read(start.data(), std::ssize(start));
    return start == opening;
}

std::string camera_json(const Camera& camera) { return to_json(camera_object(camera)); }
std::string boxes_json(std::span<const Sighting> sightings) { return to_json(box_objects(sightings)); }

}  // namespace halation
