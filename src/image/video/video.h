#pragma once

#include <halation/image.h>

#include <memory>
#include <optional>
#include <string>

namespace halation {

// Whether the name ends in .mp4, .webm or .gif.
[[nodiscard]] bool is_video(const std::filesystem::path& file);

struct VideoShape {
    int width, height;
    double fps;
    bool alpha = false;               // For WebM only.
    std::optional<Rgba8> background;  // A GIF has this very colour.
};

// Takes frames one by one. If it is destroyed unfinished, it leaves no file. Every call throws FileError.
class VideoWriter {
public:
    virtual ~VideoWriter() = default;

    virtual void add(const ColorImage& frame) = 0;
    // After at least one frame. `name` is in the folder of the file that was opened.
    virtual void finish(const std::filesystem::path& name) = 0;
};

// Throws FileError at once if the file cannot be written, as for want of ffmpeg.
[[nodiscard]] std::unique_ptr<VideoWriter> open_video(const std::filesystem::path& file,
                                                      const VideoShape& shape,
                                                      std::vector<std::string>& warnings);

// For open_video.
[[nodiscard]] std::unique_ptr<VideoWriter> open_gif(const std::filesystem::path& file,
                                                    const VideoShape& shape);

}  // namespace halation
