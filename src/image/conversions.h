#pragma once

#include <halation/image.h>

namespace halation {

[[nodiscard]] LinearImage to_linear(const ColorImage& image);

// Clips to the range from 0 to 1, where NaN is 0. Light is encoded as sRGB; data is only rounded.
[[nodiscard]] ColorImage to_bytes(const LinearImage& image, bool is_data);

}  // namespace halation
