// The weights and ranges are those of ITU-R BT.709, parts 3 and 4. Pixels are handled as little-endian words,
// so that the compiler vectorises these loops.
#include "image/video/yuv.h"

#include <algorithm>
#include <cstring>

#include "core/parallel.h"

namespace halation {
namespace {

constexpr float red_weight = 0.2126f, blue_weight = 0.0722f, green_weight = 1 - red_weight - blue_weight;

// From red and blue in the halves of one word, and green in another.
float luma_of(uint32_t red_blue, uint32_t green) {
    return red_weight * float(int(red_blue & 0xffff)) + green_weight * float(int(green)) +
           blue_weight * float(int(red_blue >> 16));
}

uint32_t red_and_blue(uint32_t pixel) { return pixel & 0x00ff00ff; }
uint32_t green_of(uint32_t pixel) { return (pixel >> 8) & 0xff; }

// With one more pixel before it, and with its last pixel repeated to the end of `row`.
void copy_row(const ColorImage& image, int y, std::vector<uint32_t>& row) {
    std::memcpy(&row[1], &image.at(0, std::min(y, image.height - 1)), image.width * sizeof(Rgba8));
    row[0] = row[1];
    std::fill(row.begin() + image.width + 1, row.end(), row[image.width]);
}

void luma_row(const uint32_t* pixels, size_t count, uint8_t* __restrict out) {
    for (size_t x = 0; x < count; ++x)
        out[x] = uint8_t(int(16.5f + 219.f / 255 * luma_of(red_and_blue(pixels[x]), green_of(pixels[x]))));
}

// Players take a sample to lie on an even column and between two rows, so it weighs three columns 1 : 2 : 1.
void chroma_row(const uint32_t* upper, const uint32_t* lower, size_t count, uint8_t* __restrict blue,
                uint8_t* __restrict red) {
    constexpr float scale = 224.f / 255 / 8;
    for (size_t x = 0; x < count; ++x) {
        uint32_t red_blue = 0, green = 0;
        const auto add = [&](uint32_t pixel, uint32_t weight) {
            red_blue += weight * red_and_blue(pixel), green += weight * green_of(pixel);
        };
        for (const uint32_t* row : {upper, lower})
            add(row[2 * x], 1), add(row[2 * x + 1], 2), add(row[2 * x + 2], 1);
        const float luma = luma_of(red_blue, green);
        blue[x] = uint8_t(int(128.5f + scale / (2 - 2 * blue_weight) * (float(int(red_blue >> 16)) - luma)));
        red[x] = uint8_t(int(128.5f + scale / (2 - 2 * red_weight) * (float(int(red_blue & 0xffff)) - luma)));
    }
}

}  // namespace

void to_yuv420(const ColorImage& image, const VideoShape& shape, std::vector<uint8_t>& planes) {
    const size_t width = shape.width, height = shape.height;
    const size_t half_width = (width + 1) / 2, half_height = (height + 1) / 2;
    planes.resize(width * height * (shape.alpha ? 2 : 1) + 2 * half_width * half_height);
    uint8_t *const luma = planes.data(), *const blue = luma + width * height;
    uint8_t *const red = blue + half_width * half_height, *const alpha = red + half_width * half_height;

    parallel_ranges(half_height, 64, [&](size_t begin, size_t end) {
        std::array rows{std::vector<uint32_t>(width + 2), std::vector<uint32_t>(width + 2)};
        for (size_t y = 2 * begin; y < 2 * end; ++y) {
            std::vector<uint32_t>& row = rows[y % 2];
            copy_row(image, int(y), row);
            if (y < height) luma_row(&row[1], width, luma + y * width);
            if (y < height && shape.alpha)
                std::transform(&row[1], &row[1] + width, alpha + y * width,
                               [](uint32_t p) { return p >> 24; });
            if (y % 2 == 1)
                chroma_row(rows[0].data(), row.data(), half_width, blue + y / 2 * half_width,
                           red + y / 2 * half_width);
        }
    });
}

}  // namespace halation
