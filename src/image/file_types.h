#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "image/codecs.h"

// One decoder or encoder for each type of image file. Decoders throw Error, which codecs.cpp gives a file
// name; encoders return the file's bytes.
namespace halation {

using ImageBytes = std::span<const uint8_t>;

[[nodiscard]] DecodedImage decode_png(ImageBytes bytes);
[[nodiscard]] DecodedImage decode_jpeg(ImageBytes bytes);
[[nodiscard]] DecodedImage decode_bmp(ImageBytes bytes);
[[nodiscard]] DecodedImage decode_tga(ImageBytes bytes);
[[nodiscard]] LinearImage decode_hdr(ImageBytes bytes);
[[nodiscard]] LinearImage decode_exr(ImageBytes bytes);

[[nodiscard]] std::string encode_png(const ColorImage& image);
[[nodiscard]] std::string encode_jpeg(const ColorImage& image);
[[nodiscard]] std::string encode_exr(const LinearImage& image);
[[nodiscard]] std::string encode_npy(const LinearImage& image);

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";

// TGA has no signature, so this asks whether the header makes sense.
[[nodiscard]] bool looks_like_tga(ImageBytes bytes);

// Throws Error unless the size is within the limits and at most `room`: the number of pixels that the file
// could hold at its format's best compression.
void check_image_size(int64_t width, int64_t height, uint64_t room);

[[nodiscard]] inline std::string_view as_text(ImageBytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace halation
