#pragma once

#include <halation/layer.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "image/codecs.h"

// One decoder or encoder for each type of image file. Decoders throw Error, which decode.cpp gives a file
// name; encoders return the file's bytes.
namespace halation {

using ImageBytes = std::span<const uint8_t>;

// A whole file. With `header_only`, check_image_size ends its decoding by throwing the ImageSize.
struct ImageFile : ImageBytes {
    bool header_only = false;
    Image<float>* deep = nullptr;  // Gets the first channel, from 0 to 1, if that has more than 8 bits.
};

[[nodiscard]] DecodedImage decode_png(ImageFile bytes);
[[nodiscard]] DecodedImage decode_jpeg(ImageFile bytes, std::string* repair);
[[nodiscard]] DecodedImage decode_bmp(ImageFile bytes);
[[nodiscard]] DecodedImage decode_tga(ImageFile bytes);
[[nodiscard]] DecodedImage decode_webp(ImageFile bytes);
[[nodiscard]] DecodedImage decode_tiff(ImageFile bytes);
[[nodiscard]] DecodedImage decode_gif(ImageFile bytes);
[[nodiscard]] DecodedImage decode_pnm(ImageFile bytes);
[[nodiscard]] LinearImage decode_npy(ImageFile bytes);
[[nodiscard]] LinearImage decode_hdr(ImageFile bytes);
[[nodiscard]] LinearImage decode_exr(ImageFile bytes);

[[nodiscard]] std::string encode_png(const ColorImage& image);
[[nodiscard]] std::string encode_jpeg(const ColorImage& image);
[[nodiscard]] std::string encode_webp(const ColorImage& image);
[[nodiscard]] std::string encode_exr(const LinearImage& image, std::span<const Layer> layers);
[[nodiscard]] std::string encode_npz(const LinearImage& image, std::span<const Layer> layers);
// Of data rather than colours, with one or three samples for each pixel.
[[nodiscard]] std::string encode_deep_png(int width, int height, std::span<const uint16_t> samples);

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";

// TGA has no signature, so this asks whether the header makes sense.
[[nodiscard]] bool looks_like_tga(ImageBytes bytes);

[[nodiscard]] bool has_allowed_sides(int64_t width, int64_t height);
[[nodiscard]] uint64_t memory_allowed_for(ImageBytes file);

// Throws Error unless the size is within the limits and at most `room`: the number of pixels that the file
// could hold at its format's best compression.
void check_image_size(int64_t width, int64_t height, size_t pixel_size, ImageFile file, uint64_t room);
inline constexpr uint64_t any_number = UINT64_MAX;

template <class Pixel>
[[nodiscard]] Image<Pixel> new_image(int64_t width, int64_t height, ImageFile file, uint64_t room) {
    check_image_size(width, height, sizeof(Pixel), file, room);
    return {int(width), int(height)};
}

// For decoders that give four channels, whatever the file holds.
[[nodiscard]] DecodedImage with_alpha_if_used(ColorImage image);

// Samples of 1, 2, 4, 8 or 16 bits, packed from the highest bit down.
[[nodiscard]] inline unsigned sample_at(const uint8_t* row, size_t index, unsigned depth) {
    if (depth == 16) return 256U * row[2 * index] + row[2 * index + 1];
    const size_t bit = index * depth;
    return (row[bit / 8] >> (8 - depth - bit % 8)) & ((1U << depth) - 1);
}

template <class T>
[[nodiscard]] ImageBytes as_image_bytes(std::span<T> values) {
    return {reinterpret_cast<const uint8_t*>(values.data()), values.size_bytes()};
}

[[nodiscard]] inline std::string_view as_text(ImageBytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace halation
