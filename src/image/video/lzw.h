#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace halation {

// GIF's variant, for indices of 8 bits, without its blocks. There must be at least one index.
[[nodiscard]] std::string compress_lzw(std::span<const uint8_t> indices);

}  // namespace halation
