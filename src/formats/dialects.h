#pragma once

#include <filesystem>
#include <span>

#include "core/buffer.h"

// Rewrites text as Windows and its locales save it into the one form that the readers know.
namespace halation {

// Whether the bytes begin with UTF-16's byte order mark.
[[nodiscard]] bool is_utf16(std::span<const std::byte> bytes);

// Throws FileError.
[[nodiscard]] Buffer<std::byte> utf16_to_utf8(const std::filesystem::path& file,
                                              std::span<const std::byte> bytes);

// Turns "v 0,5 1,25 2" into "v 0.5 1.25 2", and returns whether it did. It does not if every comma could be
// one that marks thousands, as in "1,250".
bool replace_decimal_commas(std::span<std::byte> bytes);

}  // namespace halation
