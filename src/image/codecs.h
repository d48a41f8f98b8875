#pragma once

#include <halation/image.h>

#include <cstddef>
#include <optional>
#include <span>

namespace halation {

struct DecodedImage {
    ColorImage image;        // The stored values: gamma and colour profiles are ignored, as glTF demands.
    bool has_alpha = false;  // Whether the file stores alpha at all.
};

// Decodes a PNG, JPEG, TGA or BMP file, known by its content. Throws Error with the cause alone.
[[nodiscard]] DecodedImage decode_image(std::span<const std::byte> bytes);

struct OutputFormat {
    bool linear;  // Takes a LinearImage rather than a ColorImage.
    bool has_alpha;
};

// What `save` would write under this name; nothing if it does not know the extension.
[[nodiscard]] std::optional<OutputFormat> output_format(const std::filesystem::path& file);

}  // namespace halation
