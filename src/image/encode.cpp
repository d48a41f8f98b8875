// Which encoder a file's extension asks for.
#include <halation/error.h>

#include <fmt/format.h>

#include <stdexcept>

#include "core/files.h"
#include "core/limits.h"
#include "image/npy.h"

namespace halation {
namespace {

template <class Pixel>
void check_savable(const Image<Pixel>& image) {
    if (has_allowed_sides(image.width, image.height) &&
        image.pixels.size() == size_t(image.width) * image.height)
        return;
    throw std::invalid_argument(
        fmt::format("cannot save {} pixels as an image of {} x {}; sides run from 1 to {}",
                    image.pixels.size(), image.width, image.height, limits::image_side));
}

constexpr const char* color_formats = "an sRGB image is saved as .png, .jpg or .webp";
constexpr const char* linear_formats = "a linear image is saved as .exr, .npy or .npz";

bool suits(const std::filesystem::path& file, bool linear) {
    const auto format = output_format(file);
    return format && format->linear == linear;
}

}  // namespace

std::optional<OutputFormat> output_format(const std::filesystem::path& file) {
    const std::string extension = extension_of(file);
    if (extension == ".png" || extension == ".webp") return OutputFormat{.linear = false, .has_alpha = true};
    if (extension == ".jpg" || extension == ".jpeg") return OutputFormat{.linear = false, .has_alpha = false};
    if (extension == ".npy") return OutputFormat{.linear = true, .has_alpha = true};
    if (extension == ".exr" || extension == ".npz")
        return OutputFormat{.linear = true, .has_alpha = true, .holds_layers = true};
    return std::nullopt;
}

std::filesystem::path name_with(std::string_view extension) {
    return std::filesystem::path("picture").replace_extension(extension);
}

std::string encode(const ColorImage& image, std::string_view extension) {
    check_savable(image);
    const std::filesystem::path file = name_with(extension);
    if (!suits(file, false)) throw std::invalid_argument(color_formats);
    if (extension_of(file) == ".webp") return encode_webp(image);
    return extension_of(file) == ".png" ? encode_png(image) : encode_jpeg(image);
}

std::string encode(const LinearImage& image, std::span<const Layer> layers, std::string_view extension) {
    check_savable(image);
    const std::filesystem::path file = name_with(extension);
    if (!suits(file, true)) throw std::invalid_argument(linear_formats);
    if (extension_of(file) == ".npy") return NpyArray(image).file();
    return extension_of(file) == ".exr" ? encode_exr(image, layers) : encode_npz(image, layers);
}

std::string encode(const LinearImage& image, std::string_view extension) {
    return encode(image, {}, extension);
}

void write_encoded(const std::filesystem::path& file, std::string_view bytes) {
    write_file(file, std::as_bytes(std::span(bytes)));
}

void save(const ColorImage& image, const std::filesystem::path& file) {
    if (!suits(file, false)) throw FileError(file, color_formats);
    write_encoded(file, naming(file, [&] { return encode(image, extension_of(file)); }));
}

void save(const LinearImage& image, const std::filesystem::path& file) {
    if (!suits(file, true)) throw FileError(file, linear_formats);
    write_encoded(file, encode(image, extension_of(file)));
}

}  // namespace halation
