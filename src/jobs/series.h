#pragma once

// What render_dataset shares with a RenderJob, which chooses other names.
#include <halation/job.h>

#include "image/codecs.h"

namespace halation {

// With a background that the format can hold.
[[nodiscard]] RenderOptions options_for(OutputFormat format, RenderOptions options);

// As 0007; all of a series have the same length.
[[nodiscard]] std::string frame_number(size_t index, size_t count);

// Adds a frame's times, warnings, camera and boxes, and returns its entry.
FrameReport& record(const Frame& frame, Dataset& dataset);

// Adds a frame's files to its entry, and to the whole.
void record(Saved saved, FrameReport& entry, Dataset& dataset);

// Throws Error if there is one.
void refuse_warnings(std::span<const std::string> warnings);

using IsProtected = std::function<bool(const std::filesystem::path&)>;

// The files that the scene and its environment were read from.
[[nodiscard]] IsProtected sources_of(const Scene& scene, const RenderOptions& options);

// Throws FileError if one of these, or one of their layers' files, is such a source.
void refuse_to_replace(std::span<const std::filesystem::path> pictures, std::span<const std::string> layers,
                       const IsProtected& is_source);

struct Series {
    std::span<const Viewpoint> viewpoints;
    std::span<const std::filesystem::path> pictures;
    std::filesystem::path list_prefix;  // "transforms.json" and "boxes.json" are added to this.
    IsProtected is_protected;
    bool strict = false;
    bool skip_existing = false;
    JobShard shard = {};  // Each writes the whole list of cameras.

    // The name for a list of frames. It steps aside from a protected file, and from another program's.
    [[nodiscard]] std::filesystem::path list(std::string_view name) const;
};

// `done` is kept up to date, even if this throws. The options' `format` is not heeded.
void render_series(LiveScene& scene, const Series& series, const RenderOptions& options,
                   const DatasetOptions& dataset, const OnProgress& on_progress, Dataset& done);

void warn_once(std::span<const std::string> warnings, Dataset& dataset);

}  // namespace halation
