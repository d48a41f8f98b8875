#pragma once

// Videos as ffmpeg reads them.
#include <halation/image.h>

#include <fmt/format.h>

#include <cstring>

#include "support/scratch.h"

namespace halation {

struct Played {
    std::vector<ColorImage> frames;
    std::string description;  // What ffmpeg says of the file.
};

inline Played play(const std::filesystem::path& file, int width, int height) {
    const Scratch scratch;
    // ffmpeg's own VP9 decoder drops alpha.
    const std::string command = fmt::format(
        "ffmpeg -nostdin -xerror {0} -i '{1}' -vsync passthrough -sws_flags "
        "bilinear+accurate_rnd+full_chroma_int "
        "-f rawvideo -pix_fmt rgba '{2}/raw' 2>'{2}/log'",
        file.extension() == ".webm" ? "-c:v libvpx-vp9" : "", file.string(), scratch.folder().string());
    const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor)
    const Buffer<std::byte> log = read_file(scratch / "log");
    Played played{{}, {reinterpret_cast<const char*>(log.data()), log.size()}};
    EXPECT_EQ(status, 0) << played.description;
    const Buffer<std::byte> raw = read_file(scratch / "raw");
    const size_t frame_bytes = sizeof(Rgba8) * width * height;
    EXPECT_EQ(raw.size() % frame_bytes, 0);
    for (size_t at = 0; at + frame_bytes <= raw.size(); at += frame_bytes)
        std::memcpy(static_cast<void*>(played.frames.emplace_back(width, height).pixels.data()), &raw[at],
                    frame_bytes);
    return played;
}

inline int largest_difference(Rgba8 a, Rgba8 b) {
    return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b), std::abs(a.a - b.a)});
}

inline double mean_difference(const ColorImage& a, const ColorImage& b) {
    double sum = 0;
    for (size_t i = 0; i < a.pixels.size(); ++i) sum += largest_difference(a.pixels[i], b.pixels.at(i));
    return sum / double(a.pixels.size());
}

}  // namespace halation
