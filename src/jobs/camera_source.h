#pragma once

#include <halation/job.h>

#include "jobs/simulated.h"

namespace halation {

// As the public one, for a caller that keeps the scene's simulation.
[[nodiscard]] std::vector<Viewpoint> sphere_viewpoints(const Scene& scene, const SphereOptions& sphere,
                                                       const RenderOptions& options, Simulated& simulated);

// A job's `cameras`: none, those of a file, or those of a sphere around each model.
class CameraSource {
public:
    // Throws std::invalid_argument if the job's other options contradict them, and FileError.
    explicit CameraSource(const RenderJob& job);

    [[nodiscard]] size_t count() const { return sphere_ ? sphere_->count : listed_.viewpoints.size(); }
    [[nodiscard]] std::vector<Viewpoint> around(const Scene& scene, Simulated& simulated) const;

    // The file, and those that it names.
    [[nodiscard]] std::vector<std::filesystem::path> files() const;

private:
    const RenderJob& job_;
    std::optional<SphereOptions> sphere_;
    Transforms listed_;
};

}  // namespace halation
