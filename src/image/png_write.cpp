#include <algorithm>
#include <cstring>

#include "core/buffer.h"
#include "core/parallel.h"
#include "image/conversions.h"
#include "image/deflate.h"
#include "image/png_format.h"

namespace halation {
namespace {

std::string big_endian_bytes(size_t value) {
    return {char(value >> 24), char(value >> 16), char(value >> 8), char(value)};
}

void append_chunk(std::string& file, std::string_view type, std::string_view data) {
    file += big_endian_bytes(data.size());
    const size_t start = file.size();
    file.append(type).append(data);
    file += big_endian_bytes(png::checksum(std::string_view(file).substr(start)));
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

Buffer<uint8_t> filter_deep_rows(std::span<const uint16_t> samples, size_t height) {
    const size_t count = samples.size() / height, line_size = 1 + 2 * count;
    const std::vector<uint16_t> zeros(count);
    Buffer<uint8_t> lines(line_size * height);
    for (size_t y = 0; y < height; ++y) {
        const uint16_t* row = &samples[y * count];
        const uint16_t* above = y == 0 ? zeros.data() : row - count;
        uint8_t* out = &lines[y * line_size];
        *out++ = uint8_t(png::Filter::up);
        for (size_t i = 0; i < count; ++i) {
            out[2 * i] = uint8_t((row[i] >> 8) - (above[i] >> 8));
            out[2 * i + 1] = uint8_t(row[i] - above[i]);
        }
    }
    return lines;
}

std::string header(int width, int height, char depth, png::ColorType type) {
    std::string file(png_signature);
    append_chunk(
        file, "IHDR",
        big_endian_bytes(width) + big_endian_bytes(height) + std::string{depth, char(type), 0, 0, 0});
    return file;
}

void finish(std::string& file, ImageBytes lines) {
    const std::string compressed = deflate(lines, DeflateStream::zlib);
    file.reserve(compressed.size() + 100);
    append_chunk(file, "IDAT", compressed);
    append_chunk(file, "IEND", "");
}

}  // namespace

std::string encode_png(const ColorImage& image) {
    const bool opaque = is_opaque(image);
    std::string file =
        header(image.width, image.height, 8, opaque ? png::ColorType::rgb : png::ColorType::rgba);
    const char perceptual_intent = 0;
    append_chunk(file, "sRGB", {&perceptual_intent, 1});
    finish(file, opaque ? filter_rows<3>(image) : filter_rows<4>(image));
    return file;
}

std::string encode_deep_png(int width, int height, std::span<const uint16_t> samples) {
    const bool grey = samples.size() == size_t(width) * height;
    std::string file = header(width, height, 16, grey ? png::ColorType::grey : png::ColorType::rgb);
    finish(file, filter_deep_rows(samples, height));
    return file;
}

}  // namespace halation
