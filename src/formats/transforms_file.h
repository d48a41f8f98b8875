#pragma once

// What the reader and the writer of transforms.json share.
#include <halation/transforms_file.h>

#include <algorithm>

namespace halation {

// NeRF's tools count pixels from the picture's corner. OpenCV, and Camera, count from this point.
inline constexpr double first_pixel_center = 0.5;

inline constexpr std::array distortion_keys{"k1", "k2", "p1", "p2", "k3", "k4",
                                            "k5", "k6", "s1", "s2", "s3", "s4"};

// From k4 on, nerfstudio's model is not OpenCV's.
[[nodiscard]] inline bool needs_full_model(const Distortion& distortion) {
    return std::any_of(distortion.begin() + 5, distortion.end(), [](double k) { return k != 0; });
}

}  // namespace halation
