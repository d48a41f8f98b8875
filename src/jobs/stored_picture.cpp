#include "jobs/stored_picture.h"

#include <halation/error.h>

#include <stb_image.h>

#include <cstring>

#include "core/files.h"
#include "image/file_types.h"

namespace halation {
namespace {

DeepImage decode_deep_png(ImageBytes bytes) {
    (void)decode_png({bytes});  // It checks what stb_image takes on trust.
    int width = 0, height = 0, channels = 0;
    const std::unique_ptr<stbi_us, void (*)(void*)> samples(
        stbi_load_16_from_memory(bytes.data(), int(bytes.size()), &width, &height, &channels, 4),
        stbi_image_free);
    if (!samples) throw Error("the PNG cannot be read at its full depth");
    DeepImage image(width, height);
    std::memcpy(image.pixels.data(), samples.get(), std::span(image.pixels).size_bytes());
    return image;
}

}  // namespace

StoredPicture load_picture(const std::filesystem::path& file) {
    const Buffer<std::byte> content = read_file(file);
    const ImageBytes bytes(reinterpret_cast<const uint8_t*>(content.data()), content.size());
    if (holds_floats(content)) return load_linear_image(file);
    try {
        constexpr size_t png_depth_byte = 24;
        if (as_text(bytes).starts_with(png_signature) && bytes.size() > png_depth_byte &&
            bytes[png_depth_byte] == 16)
            return decode_deep_png(bytes);
        return decode_image(content).image;
    } catch (const Error& error) {
        throw FileError(file, error.what());
    }
}

}  // namespace halation
