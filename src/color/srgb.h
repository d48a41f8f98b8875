#pragma once

#include <array>

// The sRGB transfer curve of IEC 61966-2-1, exactly. Kernels have a fast fit in color/tone_curve.h.
namespace halation {

[[nodiscard]] double srgb_to_linear(double encoded);
[[nodiscard]] double linear_to_srgb(double linear);

// What each of the 256 bytes stands for.
[[nodiscard]] const std::array<double, 256>& linear_of_bytes();

}  // namespace halation
