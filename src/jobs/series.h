#pragma once

// What render_dataset shares with a RenderJob, which chooses other names.
#include <halation/job.h>

#include "jobs/output_files.h"

namespace halation {

struct Series {
    std::span<const Camera> cameras;
    std::span<const std::filesystem::path> pictures;
    std::filesystem::path list_prefix;  // "transforms.json" and "boxes.json" are added to this.
    IsProtected is_protected;
    bool strict = false;
    bool skip_existing = false;
    JobShard shard = {};  // Each writes the whole list of cameras.

    // The name for a list of frames. It steps aside from a protected file, and from another program's.
    [[nodiscard]] std::filesystem::path list(std::string_view name) const;
};

// `done` is kept up to date, even if this throws. The dataset's `format` is not heeded.
void render_series(LiveScene& scene, const Series& series, const RenderOptions& options,
                   const DatasetOptions& dataset, const OnProgress& on_progress, Dataset& done);

}  // namespace halation
