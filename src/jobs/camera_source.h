#pragma once

#include <halation/job.h>

namespace halation {

// A job's `cameras`: none, those of a file, or those of a sphere around each model.
class CameraSource {
public:
    // Throws std::invalid_argument if the job's other options contradict them, and FileError.
    explicit CameraSource(const RenderJob& job);

    [[nodiscard]] size_t count() const { return sphere_ ? sphere_->count : listed_.viewpoints.size(); }
    [[nodiscard]] std::vector<Viewpoint> around(const Scene& scene) const;

    // The file, and those that it names.
    [[nodiscard]] std::vector<std::filesystem::path> files() const;

private:
    const RenderJob& job_;
    std::optional<SphereOptions> sphere_;
    Transforms listed_;
};

}  // namespace halation
