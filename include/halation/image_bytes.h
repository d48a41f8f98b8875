#pragma once

// Image files in memory.
#include <halation/image.h>

#include <span>
#include <string>
#include <string_view>

namespace halation {

/// What `save` would write under a name with this extension, given as "png" or ".png".
/// Throws std::invalid_argument if that format cannot hold this kind of image.
[[nodiscard]] std::string encode(const ColorImage& image, std::string_view extension);
[[nodiscard]] std::string encode(const LinearImage& image, std::string_view extension);

/// As load_color_image. Throws Error.
[[nodiscard]] ColorImage decode_color_image(std::span<const std::byte> bytes);

}  // namespace halation
