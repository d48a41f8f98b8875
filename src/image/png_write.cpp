#include <halation/error.h>

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "core/buffer.h"
#include "core/parallel.h"
#include "image/png_format.h"

namespace halation {
namespace {

std::string big_endian(size_t value) {
    return {char(value >> 24), char(value >> 16), char(value >> 8), char(value)};
}

void append_chunk(std::string& file, std::string_view type, std::string_view data) {
    file += big_endian(data.size());
    const size_t start = file.size();
    file.append(type).append(data);
    file += big_endian(png::checksum(std::string_view(file).substr(start)));
}

bool is_opaque(const ColorImage& image) {
    return std::ranges::all_of(image.pixels, [](Rgba8 pixel) { return pixel.a == 255; });
}

// Every row is predicted from the one above. On rendered pictures, dearer filters save little.
template <size_t Channels>
Buffer<uint8_t> filter_rows(const ColorImage& image) {
    const size_t width = image.width;
    const size_t line_size = 1 + Channels * width;
    const std::vector<Rgba8> zeros(width);
    Buffer<uint8_t> lines(line_size * image.height);
    parallel_ranges(image.height, 64, [&](size_t begin, size_t end) {
        std::vector<uint8_t> difference(sizeof(Rgba8) * width);
        for (size_t y = begin; y < end; ++y) {
            const auto* row = reinterpret_cast<const uint8_t*>(&image.pixels[y * width]);
            const auto* above =
                y == 0 ? reinterpret_cast<const uint8_t*>(zeros.data()) : row - difference.size();
            std::transform(row, row + difference.size(), above, difference.begin(), std::minus());
            uint8_t* out = &lines[y * line_size];
            *out++ = uint8_t(png::Filter::up);
            for (auto pixel = difference.begin(), last = difference.end(); pixel != last;
                 pixel += sizeof(Rgba8)) {
                std::memcpy(out, &*pixel, Channels);
                out += Channels;
            }
        }
    });
    return lines;
}

// `out` has room for `bytes` in uncompressed blocks, which is the worst case.
ImageBytes deflate(std::span<uint8_t> bytes, std::span<uint8_t> out) {
    std::vector<uint8_t> workspace(ISAL_DEF_LVL1_DEFAULT);
    const auto stream = std::make_unique<isal_zstream>();
    isal_deflate_stateless_init(stream.get());
    stream->level = 1;
    stream->level_buf = workspace.data();
    stream->level_buf_size = uint32_t(workspace.size());
    stream->gzip_flag = IGZIP_ZLIB;
    stream->end_of_stream = 1;
    stream->next_in = bytes.data();
    stream->avail_in = uint32_t(bytes.size());
    stream->next_out = out.data();
    stream->avail_out = uint32_t(out.size());
    if (isal_deflate_stateless(stream.get()) != COMP_OK) throw Error("cannot compress the PNG");
    return out.first(stream->total_out);
}

}  // namespace

std::string encode_png(const ColorImage& image) {
    const bool opaque = is_opaque(image);
    Buffer<uint8_t> lines = opaque ? filter_rows<3>(image) : filter_rows<4>(image);
    Buffer<uint8_t> room(lines.size() + lines.size() / 1000 + 1000);
    const ImageBytes compressed = deflate(lines, room);

    const char depth = 8;
    const auto color_type = char(opaque ? png::ColorType::rgb : png::ColorType::rgba);
    const char perceptual_intent = 0;
    std::string file(png_signature);
    file.reserve(compressed.size() + 100);
    append_chunk(
        file, "IHDR",
        big_endian(image.width) + big_endian(image.height) + std::string{depth, color_type, 0, 0, 0});
    append_chunk(file, "sRGB", {&perceptual_intent, 1});
    append_chunk(file, "IDAT", as_text(compressed));
    append_chunk(file, "IEND", "");
    return file;
}

}  // namespace halation
