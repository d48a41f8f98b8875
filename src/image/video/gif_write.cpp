// GIF89a. One palette serves all frames, so they wait on disk, as PNG, until their colours have been counted.
#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "core/pending_file.h"
#include "image/codecs.h"
#include "image/video/lzw.h"
#include "image/video/palette.h"
#include "image/video/video.h"

namespace halation {
namespace {

using namespace std::string_literals;
using Indices = std::vector<uint8_t>;

constexpr uint8_t unchanged = 255;  // The transparent index, through which the last frame shows.

std::string word(int64_t value) { return {char(value), char(value >> 8)}; }

std::string header(const VideoShape& shape, std::vector<Rgba8> colors) {
    std::string bytes = "GIF89a" + word(shape.width) + word(shape.height) + "\xf7\0\0"s;  // A table of 256.
    colors.resize(256);
    for (const Rgba8 color : colors) bytes += {char(color.r), char(color.g), char(color.b)};
    return bytes + "\x21\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"s;  // Loop for ever.
}

// At least one pixel.
PixelBox changed_box(const Indices& now, const Indices& before, const VideoShape& shape) {
    if (before.empty()) return {0, 0, shape.width, shape.height};
    PixelBox box{shape.width, shape.height, 0, 0};
    for (int y = 0; y < shape.height; ++y) {
        const uint8_t *row = &now[size_t(y) * shape.width], *old_row = &before[size_t(y) * shape.width];
        if (std::equal(row, row + shape.width, old_row)) continue;
        int left = 0, right = shape.width;
        while (row[left] == old_row[left]) ++left;
        while (row[right - 1] == old_row[right - 1]) --right;
        box = {std::min(box.left, left), std::min(box.top, y), std::max(box.right, right), y + 1};
    }
    return box.bottom > 0 ? box : PixelBox{0, 0, 1, 1};
}

// Only what differs from the frame before is stored.
std::string encode_frame(const Indices& now, const Indices& before, const VideoShape& shape, size_t number) {
    const PixelBox box = changed_box(now, before, shape);
    Indices changes;
    changes.reserve(size_t(box.right - box.left) * (box.bottom - box.top));
    for (size_t y = box.top; y < size_t(box.bottom); ++y) {
        for (size_t i = y * shape.width + box.left; i < y * shape.width + box.right; ++i)
            changes.push_back(!before.empty() && now[i] == before[i] ? unchanged : now[i]);
    }
    // Each frame starts at the hundredth nearest its true time, so that rounding does not add up.
    const auto start = [&](size_t frame) { return std::llround(100 * double(frame) / shape.fps); };
    std::string bytes = "\x21\xf9\x04\x05" + word(start(number + 1) - start(number)) + char(unchanged) + '\0';
    bytes += ',' + word(box.left) + word(box.top) + word(box.right - box.left) + word(box.bottom - box.top) +
             "\0\x08"s;
    const std::string codes = compress_lzw(changes);
    for (size_t i = 0; i < codes.size(); i += 255)
        bytes.append(1, char(std::min<size_t>(codes.size() - i, 255))).append(codes, i, 255);
    return bytes + '\0';
}

class GifWriter final : public VideoWriter {
public:
    GifWriter(const std::filesystem::path& file, const VideoShape& shape)
        : shape_(shape), palette_(shape.background), store_(file) {}

    void add(const ColorImage& frame) override {
        palette_.count(frame);
        const std::string png = encode(frame, "png");
        store_.append(std::as_bytes(std::span(png)));
        offsets_.push_back(offsets_.back() + png.size());
    }

    void finish(const std::filesystem::path& name) override {
        palette_.choose();
        PendingFile file(name);
        const auto append = [&](std::string_view bytes) { file.append(std::as_bytes(std::span(bytes))); };
        append(header(shape_, palette_.colors()));

        const size_t count = offsets_.size() - 1, pixels = size_t(shape_.width) * shape_.height;
        const size_t round = std::clamp<size_t>((32 << 20) / pixels, 1, size_t{4} * thread_count());
        std::vector<Indices> frames(round + 1);  // The last of the round before, and then this round's.
        for (size_t first = 0; first < count; first += round) {
            std::vector<std::string> encoded(std::min(round, count - first));
            std::swap(frames.front(), frames.back());
            parallel_jobs(encoded.size(), [&](size_t i) { frames[i + 1] = indices_of(first + i); });
            parallel_for(encoded.size(), [&](size_t i) {
                encoded[i] = encode_frame(frames[i + 1], frames[i], shape_, first + i);
            });
            std::ranges::for_each(encoded, append);
        }
        append(";");
        file.keep_as(name);
    }

private:
    [[nodiscard]] Indices indices_of(size_t number) const {
        std::vector<std::byte> png(offsets_[number + 1] - offsets_[number]);
        store_.read(offsets_[number], png);
        return palette_.indices(decode_image(png).image);
    }

    VideoShape shape_;
    Palette palette_;
    PendingFile store_;
    std::vector<uint64_t> offsets_{0};
};

}  // namespace

std::unique_ptr<VideoWriter> open_gif(const std::filesystem::path& file, const VideoShape& shape) {
    // Browsers stretch a frame of less than two hundredths to ten.
    if (shape.fps > 50)
        throw FileError(file, fmt::format("a GIF plays at most 50 frames a second, not {:g}", shape.fps));
    return std::make_unique<GifWriter>(file, shape);
}

}  // namespace halation
