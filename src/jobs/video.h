#pragma once

// What render_video shares with a RenderJob, which chooses other names.
#include <halation/video.h>

namespace halation {

struct Footage {
    std::span<const std::filesystem::path> pictures;  // One video, or a picture for each frame.
    std::filesystem::path partial;                    // For a video that is stopped.
    VideoOptions options;
    bool strict = false;
};

// `options` have the scene's settings, and have been checked. `done` is kept up to date, even if this throws.
void write_footage(LiveScene& scene, const Footage& footage, const RenderOptions& options,
                   const OnProgress& on_progress, Dataset& done);

// Throws std::invalid_argument if the options ask for what only numbered frames can hold.
void check_fit_for_video(const RenderOptions& options);

}  // namespace halation
