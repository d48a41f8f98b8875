#pragma once

#include <halation/job.h>

#include "jobs/simulated.h"

namespace halation {

// As the public one, for a caller that keeps the scene's simulation.
[[nodiscard]] std::vector<Camera> sphere_cameras(const Scene& scene, const SphereOptions& sphere,
                                                 const RenderOptions& options, Simulated& simulated);

// Rather than a folder, numbered frames or a video.
[[nodiscard]] bool names_one_picture(const RenderJob& job);

// A job's `cameras`: none, those of a file, or those of a sphere around each model.
class CameraSource {
public:
    // Throws std::invalid_argument if the job's other options contradict them, and FileError.
    explicit CameraSource(const RenderJob& job);

    // A file's only camera, if the output is one picture. That makes a still, and no dataset.
    [[nodiscard]] std::optional<Camera> lone() const;
    // Of a dataset's.
    [[nodiscard]] size_t count() const {
        return sphere_ ? sphere_->count : lone() ? 0 : listed_.cameras.size();
    }
    [[nodiscard]] std::vector<Camera> around(const Scene& scene, Simulated& simulated) const;

    // The file, and those that it names.
    [[nodiscard]] std::vector<std::filesystem::path> files() const;

private:
    const RenderJob& job_;
    std::optional<SphereOptions> sphere_;
    Transforms listed_;
};

}  // namespace halation
