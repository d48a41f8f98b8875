#pragma once

// What the reader and the writer of transforms.json share.
#include <halation/dataset.h>

#include <algorithm>

namespace halation {

// NeRF's tools count pixels from the picture's corner. OpenCV, and Viewpoint, count from this point.
inline constexpr double first_pixel_center = 0.5;

inline constexpr std::array distortion_keys{"k1", "k2", "p1", "p2", "k3", "k4",
                                            "k5", "k6", "s1", "s2", "s3", "s4"};

// From k4 on, nerfstudio's model is not OpenCV's.
[[nodiscard]] inline bool needs_full_model(const Distortion& distortion) {
    return std::any_of(distortion.begin() + 5, distortion.end(), [](double k) { return k != 0; });
}

// Each frame's picture, camera and boxes.
void write_boxes(std::span<const FrameReport> frames, const std::filesystem::path& file);

// Whether write_transforms or write_boxes made this file.
[[nodiscard]] bool is_our_list(const std::filesystem::path& file);

}  // namespace halation
