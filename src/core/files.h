#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "core/buffer.h"

namespace halation {

// The whole of a regular file. Throws FileError, also if it is longer than `max_bytes`.
[[nodiscard]] Buffer<std::byte> read_file(const std::filesystem::path& file, uint64_t max_bytes = UINT64_MAX);

// Writes under a temporary name and renames it, so that `file` is never half-written. Missing folders are
// made. Throws FileError.
void write_file(const std::filesystem::path& file, std::span<const std::byte> bytes);

// In lower case, with its dot.
[[nodiscard]] std::string extension_of(const std::filesystem::path& file);

}  // namespace halation
