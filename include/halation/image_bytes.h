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

/// A JPEG of about a third the size of `encode`'s, for a picture that is only glimpsed.
[[nodiscard]] std::string encode_draft(const ColorImage& image);

/// As load_color_image. Throws Error.
[[nodiscard]] ColorImage decode_color_image(std::span<const std::byte> bytes);

/// An image's first channel as it is stored, with no decoding from sRGB: from 0 for black to 1 for white, or
/// any value in a file of floats. PNG, PGM, PPM and TIFF keep all 16 bits. Throws Error.
[[nodiscard]] Image<float> decode_height_image(std::span<const std::byte> bytes);

/// The same from a file. Throws FileError.
[[nodiscard]] Image<float> load_height_image(const std::filesystem::path& file);

}  // namespace halation
