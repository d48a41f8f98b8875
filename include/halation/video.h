#pragma once

// A scene through time: an animation, a turntable, or both. docs/video.md explains them.
#include <halation/dataset.h>

namespace halation {

/// When the frames of a sequence are taken.
struct Timeline {
    size_t frames = 1;
    double fps = 30;
    double start = 0;  ///< In seconds.

    [[nodiscard]] double time_of(size_t frame) const { return start + double(frame) / fps; }
};

/// From the options `time`, `animation`, `duration`, `fps` and `loop`, with the scene's settings. Throws
/// std::invalid_argument for an animation that the scene lacks, a start past its end, or over a million
/// frames.
[[nodiscard]] Timeline timeline_of(const Scene& scene, const RenderOptions& options = {});

/// Draws each frame of the timeline, with one framing and one exposure. `on_frame` gets them in order, on the
/// caller's thread. `on_progress` is also called between frames; if it stops the work, the frame under way is
/// dropped. The scene's own time is as before afterwards. Throws as timeline_of and LiveScene::render do.
void render_frames(LiveScene& scene, const RenderOptions& options, Pixels pixels,
                   const std::function<void(size_t number, Frame frame)>& on_frame,
                   const OnProgress& on_progress = {});

struct VideoOptions {
    SaveOptions save;            ///< For the layers of numbered frames.
    bool skip_existing = false;  ///< Leave a video, or those numbered frames, that are there already.
};

/// Writes those frames to an .mp4, .webm or .gif file; or, if `output` holds "{frame}", to numbered pictures
/// with their layers. Only a few are in memory at once. If `on_progress` stops it, the finished ones are
/// kept, a video's as NAME.partial.EXT. It replaces no file that the scene was read from. Also throws
/// FileError: before any rendering, if the format needs an ffmpeg that is not on PATH.
Dataset render_video(LiveScene& scene, const std::filesystem::path& output, const RenderOptions& options = {},
                     const VideoOptions& video = {}, const OnProgress& on_progress = {});

}  // namespace halation
