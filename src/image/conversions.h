#pragma once

#include <halation/image.h>

#include <algorithm>

namespace halation {

[[nodiscard]] bool is_opaque(const ColorImage& image);

[[nodiscard]] LinearImage to_linear(const ColorImage& image);

// Clips to the range from 0 to 1, where NaN is 0. Light is encoded as sRGB; data is only rounded.
[[nodiscard]] ColorImage to_bytes(const LinearImage& image, bool is_data);

// NaN and negative values become 0, and the rest stay small enough to be squared.
[[nodiscard]] inline Vec4f usable_light(Vec4f pixel) {
    for (int c = 0; c < 4; ++c) pixel[c] = pixel[c] > 0 ? std::min(pixel[c], 1e15f) : 0;
    return pixel;
}

}  // namespace halation
