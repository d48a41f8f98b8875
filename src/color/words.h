#pragma once

#include <halation/math.h>

#include <charconv>
#include <optional>
#include <string_view>

#include "color/srgb.h"

namespace halation {

// The sRGB bytes of "white", "black", "#RRGGBB" or "#RGB". The # may be left out, since a shell takes it for
// a comment.
[[nodiscard]] inline std::optional<glm::ivec3> color_bytes_in(std::string_view text) {
    if (text == "white" || text == "black") return glm::ivec3(text == "white" ? 255 : 0);
    if (text.starts_with('#')) text.remove_prefix(1);
    if (text.size() != 6 && text.size() != 3) return std::nullopt;
    const size_t digits = text.size() / 3;
    glm::ivec3 bytes;
    for (int i = 0; i < 3; ++i) {
        const char* first = &text[i * digits];
        unsigned code = 0;
        if (std::from_chars(first, first + digits, code, 16).ptr != first + digits) return std::nullopt;
        bytes[i] = int(digits == 1 ? 17 * code : code);
    }
    return bytes;
}

[[nodiscard]] inline std::optional<Vec3d> linear_color_in(std::string_view text) {
    const std::optional<glm::ivec3> bytes = color_bytes_in(text);
    if (!bytes) return std::nullopt;
    return Vec3d(srgb_to_linear(bytes->r / 255.0), srgb_to_linear(bytes->g / 255.0),
                 srgb_to_linear(bytes->b / 255.0));
}

// Whether text that might also name a file is meant as one of those.
[[nodiscard]] inline bool looks_like_color(std::string_view text) {
    return text.starts_with('#') || text == "white" || text == "black";
}

}  // namespace halation
