#pragma once

// What render_video shares with a RenderJob, which chooses other names.
#include <halation/job.h>

#include "image/codecs.h"
#include "image/video/video.h"

namespace halation {

struct Footage {
    std::span<const std::filesystem::path> pictures;  // One video, or a picture for each frame.
    std::filesystem::path partial;                    // For a video that is stopped.
    VideoOptions options;
    bool strict = false;
    JobShard shard = {};  // Of numbered frames.
};

// The names that render_video gives.
struct FootagePlan {
    size_t frames;
    std::vector<std::filesystem::path> pictures;
    std::filesystem::path partial;
};

// `options` have the scene's settings. Throws if the output is no sequence's, or would replace a source.
[[nodiscard]] FootagePlan plan_footage(const Scene& scene, const std::filesystem::path& output,
                                       const RenderOptions& options);

// What a video, or a numbered picture, can hold.
[[nodiscard]] OutputFormat footage_format(const std::filesystem::path& file, const RenderOptions& options);

[[nodiscard]] std::unique_ptr<VideoWriter> open_footage(const std::filesystem::path& file,
                                                        const RenderOptions& options,
                                                        std::vector<std::string>& warnings);

// `options` have the scene's settings, and have been checked. `done` is kept up to date, even if this throws.
void write_footage(LiveScene& scene, const Footage& footage, const RenderOptions& options,
                   const OnProgress& on_progress, Dataset& done);

// Throws std::invalid_argument if the options ask for what only numbered frames can hold.
void check_fit_for_video(const RenderOptions& options);

}  // namespace halation
