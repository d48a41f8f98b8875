#pragma once

#include <halation/medium.h>

#include <span>

namespace halation {

// The content decides the format, and `name` is for messages. Throws FileError.
[[nodiscard]] VoxelGrid read_grid(const std::filesystem::path& name, std::span<const std::byte> bytes);

}  // namespace halation
