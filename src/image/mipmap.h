#pragma once

#include <halation/image.h>

#include <array>
#include <vector>

#include "core/buffer.h"

namespace halation {

// One image of a pyramid. Each has an extra column and row, copies of its first ones, so that the four texels
// around any point are two adjacent pairs. Kernels read a level as four words.
struct Level {
    float width, height;
    int32_t first_texel;
    int32_t row_length;
};

// How many texels a pyramid has, up to the end of this level.
constexpr size_t texels_through(const Level& level) {
    return level.first_texel + size_t(level.row_length) * (int(level.height) + 1);
}

// Appends a level, and returns the number of texels in the pyramid so far.
size_t add_level(std::vector<Level>& levels, int width, int height);

// The shares of source texels 2i, 2i + 1 and 2i + 2 in texel i of the next level. An even size needs two; an
// odd one needs three for every texel to count equally.
constexpr std::array<float, 3> halving_shares(int i, int source_size) {
    if (source_size == 1) return {1, 0, 0};
    if (source_size % 2 == 0) return {0.5f, 0.5f, 0};
    const int half = source_size / 2;
    const float unit = 1 / float(source_size);
    return {float(half - i) * unit, float(half) * unit, float(i + 1) * unit};
}

// A texel is one 32-bit word, in one of two forms.
enum class TexelFormat : uint8_t {
    // Red, green and blue in 11, 11 and 10 bits from the lowest, each the square root of linear light. Every
    // sRGB byte survives that, and a single multiplication undoes it, so filtering in linear light is cheap.
    color,
    // The image's four bytes, red lowest.
    data,
};

struct Mipmap {
    std::vector<Level> levels;  // Halving down to 1 x 1.
    Buffer<uint32_t> texels;
};

[[nodiscard]] Mipmap make_mipmap(const ColorImage& image, TexelFormat format);

}  // namespace halation
