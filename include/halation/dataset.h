#pragma once

// One scene from many cameras. docs/layers.md describes the files.
#include <halation/frame_io.h>
#include <halation/live_scene.h>
#include <halation/transforms_file.h>

namespace halation {

struct SphereOptions {
    int count = 100;
    bool hemisphere = false;         ///< Only above the horizon.
    std::optional<double> distance;  ///< By default, where all of the scene just fits from any side.
    /// Without it the cameras follow a Fibonacci spiral from the top down. Each seed gives another set that
    /// is spread as evenly, for a test set.
    std::optional<int> seed;
};

/// Throws std::invalid_argument.
void check(const SphereOptions& sphere);

/// Level cameras that look at the middle of what shows of the scene. Of `options`, it heeds size, fov, ortho,
/// target, up, show and hide. Throws std::invalid_argument, and Error for an empty scene.
[[nodiscard]] std::vector<Camera> sphere_cameras(const Scene& scene, const SphereOptions& sphere = {},
                                                 const RenderOptions& options = {});

/// Throws std::invalid_argument, and FileError.
void write_transforms(const Transforms& transforms, const std::filesystem::path& file);

/// As JSON: the size, K, distortion and world_to_camera, all as OpenCV has them.
[[nodiscard]] std::string camera_json(const Camera& camera);
[[nodiscard]] std::string boxes_json(std::span<const Sighting> sightings);

struct DatasetOptions {
    std::string format = "png";  ///< Of the pictures: any extension that a frame is saved under.
    SaveOptions save;
    /// Where the flow layer leads. Without it, it leads to the next camera, and the last one's is 0.
    std::shared_ptr<const Snapshot> flow_pose;
};

/// What became of one picture.
struct FrameReport {
    std::vector<std::filesystem::path> files;
    Camera camera;
    std::vector<Sighting> boxes;
    bool blank = false;
};

struct Dataset {
    std::vector<FrameReport> frames;           ///< In order; fewer than the cameras if `stopped`.
    std::vector<std::filesystem::path> files;  ///< All that were written, or kept.
    size_t kept = 0;  ///< The frames that were there already, and were not drawn again.
    std::vector<std::string> warnings;
    bool stopped = false;
    double exposure = 0;
    int spp = 0;
    int64_t device_rays = 0;
    Timings ms;
};

/// Writes 0000.png, 0001.png and so on into `folder`, each with its layers; then transforms.json, and with
/// RenderOptions::boxes, boxes.json. Only a few frames are in memory at once. If `on_progress` stops it, the
/// frames that are finished are kept, and listed in transforms.partial.json.
/// The options may be those that sphere_cameras had: the cameras replace their fov, ortho and target.
/// Throws as LiveScene::render and `save` do. It replaces no file that the scene was read from, and its
/// lists step aside from another program's, as transforms.rendered.json.
Dataset render_dataset(LiveScene& scene, std::span<const Camera> cameras, const std::filesystem::path& folder,
                       const RenderOptions& options = {}, const DatasetOptions& dataset = {},
                       const OnProgress& on_progress = {});

}  // namespace halation
