#pragma once

#include <halation/lens.h>

#include <span>

namespace halation {

// As load_lens. `file` is for messages.
[[nodiscard]] Prescription read_lens(const std::filesystem::path& file, std::span<const std::byte> bytes);

}  // namespace halation
