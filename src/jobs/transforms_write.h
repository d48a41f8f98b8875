#pragma once

#include <halation/dataset.h>

namespace halation {

// Each frame's picture, camera and boxes.
void write_boxes(std::span<const FrameReport> frames, const std::filesystem::path& file);

// Whether write_transforms or write_boxes made this file.
[[nodiscard]] bool is_our_list(const std::filesystem::path& file);

}  // namespace halation
