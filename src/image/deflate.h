#pragma once

#include "image/file_types.h"

namespace halation {

enum class DeflateStream : uint8_t {
    zlib,        // Whole, with a header and a checksum.
    part,        // Bare, and ending on a byte, so that another part can follow.
    final_part,  // Bare.
};

// Quickly rather than well.
[[nodiscard]] std::string deflate(ImageBytes bytes, DeflateStream kind);

}  // namespace halation
