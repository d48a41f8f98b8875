#include "image/codecs.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <stdexcept>

#include "core/files.h"
#include "core/limits.h"
#include "image/file_types.h"

namespace halation {
namespace {

ImageBytes as_image_bytes(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
}

bool within_limits(int64_t width, int64_t height) {
    return std::min(width, height) >= 1 && std::max(width, height) <= limits::image_side;
}

template <class Pixel>
void check_savable(const Image<Pixel>& image) {
    if (within_limits(image.width, image.height) && image.pixels.size() == size_t(image.width) * image.height)
        return;
    throw std::invalid_argument(
        fmt::format("cannot save {} pixels as an image of {} x {}; sides run from 1 to {}",
                    image.pixels.size(), image.width, image.height, limits::image_side));
}

void write_encoded(const std::filesystem::path& file, const std::string& bytes) {
    write_file(file, std::as_bytes(std::span(bytes)));
}

}  // namespace

void check_image_size(int64_t width, int64_t height, uint64_t room) {
    if (!within_limits(width, height)) {
        throw Error(fmt::format("the image is {} x {} pixels, but each side must be from 1 to {}", width,
                                height, limits::image_side));
    }
    if (uint64_t(width * height) > room) {
        throw Error(fmt::format("the image is cut short: too few bytes for {} x {} pixels", width, height));
    }
}

DecodedImage decode_image(std::span<const std::byte> bytes) {
    const ImageBytes file = as_image_bytes(bytes);
    const std::string_view text = as_text(file);
    if (text.starts_with(png_signature)) return decode_png(file);
    if (text.starts_with("\xff\xd8")) return decode_jpeg(file);
    if (text.starts_with("BM")) return decode_bmp(file);
    if (looks_like_tga(file)) return decode_tga(file);
    throw Error(text.empty() ? "the image is empty" : "not a PNG, JPEG, TGA or BMP image");
}

LinearImage load_linear_image(const std::filesystem::path& file) {
    const Buffer<std::byte> content = read_file(file);
    const ImageBytes bytes = as_image_bytes(content);
    try {
        if (as_text(bytes).starts_with("#?")) return decode_hdr(bytes);
        if (as_text(bytes).starts_with("v/1\x01")) return decode_exr(bytes);
    } catch (const Error& error) {
        throw FileError(file, error.what());
    }
    throw FileError(file, "byte 0", "not a Radiance HDR or OpenEXR image");
}

std::optional<OutputFormat> output_format(const std::filesystem::path& file) {
    const std::string extension = extension_of(file);
    if (extension == ".png") return OutputFormat{.linear = false, .has_alpha = true};
    if (extension == ".jpg" || extension == ".jpeg") return OutputFormat{.linear = false, .has_alpha = false};
    if (extension == ".exr" || extension == ".npy") return OutputFormat{.linear = true, .has_alpha = true};
    return std::nullopt;
}

void save(const ColorImage& image, const std::filesystem::path& file) {
    check_savable(image);
    const auto format = output_format(file);
    if (!format || format->linear) throw FileError(file, "an sRGB image is saved as .png or .jpg");
    write_encoded(file, extension_of(file) == ".png" ? encode_png(image) : encode_jpeg(image));
}

void save(const LinearImage& image, const std::filesystem::path& file) {
    check_savable(image);
    const auto format = output_format(file);
    if (!format || !format->linear) throw FileError(file, "a linear image is saved as .exr or .npy");
    write_encoded(file, extension_of(file) == ".exr" ? encode_exr(image) : encode_npy(image));
}

}  // namespace halation
