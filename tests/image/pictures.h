#pragma once

#include <halation/error.h>

#include <gmock/gmock.h>
#include <stb_image.h>

#include <random>
#include <string>

#include "image/codecs.h"
#include "support/scratch.h"

namespace halation {

inline ColorImage noise_image(int width, int height, bool opaque) {
    std::mt19937 random(width);
    const auto byte = [&] { return uint8_t(random()); };
    ColorImage image(width, height);
    for (Rgba8& pixel : image.pixels) pixel = {byte(), byte(), byte(), opaque ? uint8_t{255} : byte()};
    return image;
}

inline std::string content_of(const std::filesystem::path& file) {
    const Buffer<std::byte> bytes = read_file(file);
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

template <class Pixel>
std::string saved_as(std::string_view name, const Image<Pixel>& image) {
    const Scratch scratch;
    save(image, scratch / name);
    return content_of(scratch / name);
}

// Decodes a copy of exactly the right size, so that AddressSanitizer sees any read past its end.
inline DecodedImage decoded(std::string_view file, const DecodeOptions& options = {}) {
    const std::vector<char> copy(file.begin(), file.end());
    return decode_image(std::as_bytes(std::span(copy)), options);
}

// stb_image is the second opinion on PNG and JPEG. It widens all samples to 16 bits.
inline ColorImage decoded_by_stb(std::string_view file) {
    int width = 0;
    int height = 0;
    uint16_t* samples = stbi_load_16_from_memory(reinterpret_cast<const stbi_uc*>(file.data()),
                                                 int(file.size()), &width, &height, nullptr, STBI_rgb_alpha);
    if (samples == nullptr) throw std::runtime_error(stbi_failure_reason());
    const auto byte = [&](size_t i) { return uint8_t((samples[i] + 128) / 257); };
    ColorImage image(width, height);
    for (size_t i = 0; i < image.pixels.size(); ++i) {
        image.pixels[i] = {byte(4 * i), byte(4 * i + 1), byte(4 * i + 2), byte(4 * i + 3)};
    }
    stbi_image_free(samples);
    return image;
}

inline void expect_refused(std::string_view file, const std::string& cause) {
    EXPECT_THAT([&] { return decoded(file); }, testing::ThrowsMessage<Error>(testing::HasSubstr(cause)));
}

inline void expect_every_cut_refused(std::string_view file) {
    for (size_t size = 0; size < file.size(); ++size) {
        EXPECT_THROW(decoded(file.substr(0, size)), Error) << size << " of " << file.size() << " bytes";
    }
}

}  // namespace halation
