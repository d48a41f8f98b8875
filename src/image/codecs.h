#pragma once

#include <halation/image.h>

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

// Whether it is of a type that holds floating-point values, for which `is_data` matters.
[[nodiscard]] bool holds_floats(std::span<const std::byte> bytes);

struct OutputFormat {
    bool linear;  // Takes a LinearImage rather than a ColorImage.
    bool has_alpha;
};

// What `save` would write under this name; nothing if it does not know the extension.
[[nodiscard]] std::optional<OutputFormat> output_format(const std::filesystem::path& file);

}  // namespace halation
