#pragma once

#include <isa-l/crc.h>

#include "image/file_types.h"

// What PNG's reader and writer share. Both follow the W3C's PNG specification, and leave compression to
// ISA-L, which inflates as fast as libdeflate and deflates two to four times as fast.
namespace halation::png {

enum class ColorType : uint8_t { grey = 0, rgb = 2, palette = 3, grey_alpha = 4, rgba = 6 };

// Each row stores its bytes' differences from a prediction, which its first byte names.
enum class Filter : uint8_t { none, left, up, average, paeth };

inline uint32_t checksum(std::string_view type_and_data) {
    return crc32_gzip_refl(0, reinterpret_cast<const uint8_t*>(type_and_data.data()), type_and_data.size());
}

}  // namespace halation::png
