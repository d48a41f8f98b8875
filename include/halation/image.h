#pragma once

#include <halation/math.h>
#include <halation/memory.h>

#include <cstdint>
#include <filesystem>
#include <vector>

namespace halation {

struct Rgba8 {
    uint8_t r = 0, g = 0, b = 0, a = 0;
    bool operator==(const Rgba8&) const = default;
};

/// Pixels row by row, from the top left.
template <class Pixel>
struct Image {
    int width = 0;
    int height = 0;
    std::vector<Pixel, PaddedAllocator<Pixel>> pixels;

    Image() = default;
    Image(int columns, int rows) : width(columns), height(rows), pixels(size_t(columns) * rows) {}

    [[nodiscard]] Pixel& at(int x, int y) { return pixels[size_t(y) * width + x]; }
    [[nodiscard]] const Pixel& at(int x, int y) const { return pixels[size_t(y) * width + x]; }
};

using ColorImage = Image<Rgba8>;   ///< sRGB, with straight alpha.
using LinearImage = Image<Vec4f>;  ///< Linear light, with premultiplied alpha.

/// Writes a .png, .jpg or lossless .webp file, whole or not at all. JPEG drops alpha. Throws FileError.
void save(const ColorImage& image, const std::filesystem::path& file);

/// Writes an .exr or .npy file of 32-bit floats, whole or not at all. Throws FileError.
void save(const LinearImage& image, const std::filesystem::path& file);

/// Reads an image of any type in docs/formats.md, known by its content. Linear light is clipped at 1 and
/// encoded as sRGB, with no tone curve. Throws FileError.
[[nodiscard]] ColorImage load_color_image(const std::filesystem::path& file);

/// The same as light: the values of an HDR, OpenEXR or .npy file as they are, and others decoded from sRGB.
[[nodiscard]] LinearImage load_linear_image(const std::filesystem::path& file);

}  // namespace halation
