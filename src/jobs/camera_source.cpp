#include "jobs/camera_source.h"

#include <halation/error.h>

#include "image/codecs.h"
#include "jobs/option_text.h"

namespace halation {
namespace {

// Nothing if the text is a file's name.
std::optional<SphereOptions> read_sphere(std::string_view text) {
    const std::string_view shape = text.substr(0, text.find(':'));
    if (shape != "sphere" && shape != "hemisphere") return std::nullopt;
    const std::string_view numbers = text.substr(std::min(shape.size() + 1, text.size()));
    const size_t colon = numbers.find(':');
    const bool seeded = colon != std::string_view::npos;
    const std::optional<int> count = Text<int>::read(numbers.substr(0, colon));
    const std::optional<int> seed = seeded ? Text<int>::read(numbers.substr(colon + 1)) : std::nullopt;
    if (!count || (seeded && !seed)) {
        throw std::invalid_argument(
            printable(fmt::format("cameras must be {0}:COUNT or {0}:COUNT:SEED, not '{1}'", shape, text)));
    }
    const SphereOptions sphere{.count = *count, .hemisphere = shape == "hemisphere", .seed = seed};
    check(sphere);
    return sphere;
}

}  // namespace

bool names_one_picture(const RenderJob& job) {
    return job.output == "-" ||
           (output_format(job.output) && job.output.native().find("{frame}") == std::string::npos);
}

CameraSource::CameraSource(const RenderJob& job) : job_(job), sphere_(read_sphere(job.cameras)) {
    if (job.cameras.empty()) return;
    const RenderOptions& options = job.options;
    if (!job.views.empty() || options.view || options.camera || options.eye || options.checkpoint)
        throw std::invalid_argument("cameras cannot be combined with view, camera, eye or checkpoint");
    if (sphere_) return;
    if (options.fov || options.focal_length || options.ortho || options.target)
        throw std::invalid_argument(
            "a file of cameras cannot be combined with fov, focal-length, ortho or target");
    listed_ = read_transforms(job.cameras, job.resize_cameras ? std::optional(options.size) : std::nullopt);
}

std::optional<Camera> CameraSource::lone() const {
    return listed_.cameras.size() == 1 && names_one_picture(job_) ? std::optional(listed_.cameras[0])
                                                                  : std::nullopt;
}

std::vector<Camera> CameraSource::around(const Scene& scene, Simulated& simulated) const {
    return sphere_ ? sphere_cameras(scene, *sphere_, job_.options, simulated) : listed_.cameras;
}

std::vector<std::filesystem::path> CameraSource::files() const {
    if (listed_.cameras.empty()) return {};
    std::vector<std::filesystem::path> files = listed_.pictures;
    files.insert(files.end(), listed_.depth_maps.begin(), listed_.depth_maps.end());
    files.emplace_back(job_.cameras);
    return files;
}

}  // namespace halation
