#pragma once

#include <halation/error.h>
#include <halation/image_bytes.h>
#include <halation/layer.h>

#include <cstddef>
#include <optional>
#include <span>
#include <string>

namespace halation {

struct DecodedImage {
    ColorImage image;        // The stored values: gamma and colour profiles are ignored, as glTF demands.
    bool has_alpha = false;  // Whether the file stores alpha at all.
};

struct DecodeOptions {
    // Floating-point files hold light, which is encoded as sRGB, unless they hold data such as normals.
    bool is_data = false;
    // Gets a warning if slight damage was mended. Without it, such a file is refused.
    std::string* repair = nullptr;
};

// Decodes any type of image file, known by its content. Throws Error with the cause alone.
[[nodiscard]] DecodedImage decode_image(std::span<const std::byte> bytes, const DecodeOptions& options = {});

// As load_linear_image. Throws Error with the cause alone.
[[nodiscard]] LinearImage decode_linear_image(std::span<const std::byte> content);

struct ImageSize {
    uint64_t width = 0, height = 0;
};

// From the header alone; zero if decode_image would refuse that.
[[nodiscard]] ImageSize image_size(std::span<const std::byte> bytes);

// Whether it is of a type that holds floating-point values, for which `is_data` matters.
[[nodiscard]] bool holds_floats(std::span<const std::byte> bytes);

struct OutputFormat {
    bool linear;  // Takes a LinearImage rather than a ColorImage.
    bool has_alpha;
    bool holds_layers = false;
};

// What `save` would write under this name; nothing if it does not know the extension.
[[nodiscard]] std::optional<OutputFormat> output_format(const std::filesystem::path& file);

// A file's name, for an extension that is given as "png" or ".png".
[[nodiscard]] std::filesystem::path name_with(std::string_view extension);

// The layers, which are of the image's size, are left out unless the format holds them.
[[nodiscard]] std::string encode(const LinearImage& image, std::span<const Layer> layers,
                                 std::string_view extension);

void write_encoded(const std::filesystem::path& file, std::string_view bytes);

// Runs `work`, and puts the file's name on its errors.
template <class Work>
auto naming(const std::filesystem::path& file, const Work& work) {
    try {
        return work();
    } catch (const Error& error) {
        throw FileError(file, error.what());
    }
}

}  // namespace halation
