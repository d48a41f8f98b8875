// MP4 and WebM: frames go to ffmpeg ready for its encoder, so that it has nothing to convert or to guess.
#include "image/video/video.h"

#include <fmt/format.h>

#include "core/files.h"
#include "core/pending_file.h"
#include "image/codecs.h"
#include "image/video/ffmpeg.h"
#include "image/video/yuv.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

struct Codec {
    const char* encoder;
    std::vector<std::string> settings;
};

// docs/video.md has the measurements behind these.
Codec codec_for(const fs::path& file) {
    if (extension_of(file) == ".mp4")
        return {"libx264", {"-preset", "veryfast", "-crf", "18", "-movflags", "+faststart", "-f", "mp4"}};
    return {
        "libvpx-vp9",
        {"-deadline", "realtime", "-cpu-used", "7", "-row-mt", "1", "-crf", "20", "-b:v", "0", "-f", "webm"}};
}

std::vector<std::string> arguments_for(const Codec& codec, const VideoShape& shape, const fs::path& output) {
    std::vector<std::string> all;
    const auto add = [&](const std::vector<std::string>& more) {
        all.insert(all.end(), more.begin(), more.end());
    };
    add({"-loglevel", "error", "-f", "rawvideo", "-pixel_format", shape.alpha ? "yuva420p" : "yuv420p"});
    add({"-video_size", fmt::format("{}x{}", shape.width, shape.height)});
    add({"-framerate", fmt::format("{}", shape.fps), "-i", "pipe:0"});
    // The values are sRGB's. Called BT.709's, they would look paler than a PNG in QuickTime and Safari.
    // Before version 7, ffmpeg takes these tags from its options; from then on, from the frames.
    add({"-color_range", "tv", "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc",
         "iec61966-2-1"});
    add({"-vf", "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1,setsar=1"});
    // x264's output depends on how many threads it has, so that is not left to the machine.
    add({"-c:v", codec.encoder, "-threads", "8", "-fflags", "+bitexact"});
    add(codec.settings);
    add({"-y", "file:" + output.string()});  // Or a dash would begin an option, and a colon end a protocol.
    return all;
}

class PipedVideo final : public VideoWriter {
public:
    PipedVideo(const fs::path& file, const Codec& codec, const VideoShape& shape)
        : name_(file), shape_(shape), file_(file) {
        naming(name_, [&] { ffmpeg_.emplace(arguments_for(codec, shape, file_.temporary_name())); });
    }

    void add(const ColorImage& frame) override {
        to_yuv420(frame, shape_, planes_);
        naming(name_, [&] { ffmpeg_->send(planes_); });
    }

    void finish(const fs::path& name) override {
        naming(name_, [&] { ffmpeg_->finish(); });
        if (file_size(file_.temporary_name()) == 0) throw FileError(name_, "ffmpeg wrote nothing");
        file_.keep_as(name);
    }

private:
    fs::path name_;
    VideoShape shape_;
    PendingFile file_;
    std::optional<Ffmpeg> ffmpeg_;
    std::vector<uint8_t> planes_;
};

}  // namespace

bool is_video(const fs::path& file) {
    const std::string extension = extension_of(file);
    return extension == ".mp4" || extension == ".webm" || extension == ".gif";
}

std::unique_ptr<VideoWriter> open_video(const fs::path& file, const VideoShape& shape,
                                        std::vector<std::string>& warnings) {
    if (extension_of(file) == ".gif") return open_gif(file, shape);
    const Codec codec = codec_for(file);
    naming(file, [&] { require_encoder(codec.encoder); });
    VideoShape stored = shape;
    if (extension_of(file) == ".mp4" && (shape.width % 2 != 0 || shape.height % 2 != 0)) {
        stored.width += shape.width % 2, stored.height += shape.height % 2;
        warnings.push_back(
            fmt::format("an MP4's sides must be even, so its edge is repeated to make it {}x{}", stored.width,
                        stored.height));
    }
    return std::make_unique<PipedVideo>(file, codec, stored);
}

}  // namespace halation
