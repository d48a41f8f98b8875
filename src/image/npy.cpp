#include <fmt/format.h>

#include <bit>

#include "image/file_types.h"

namespace halation {

// Version 1.0 of NumPy's format: a signature, the header's length in two bytes, the header, and the values.
std::string encode_npy(const LinearImage& image) {
    static_assert(std::endian::native == std::endian::little);
    constexpr size_t header_size = 118;  // Padded so that the values start at byte 128.
    std::string file{'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, header_size, 0};
    file += fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}, 4)}}", image.height,
                        image.width);
    file.resize(10 + header_size - 1, ' ');
    file += '\n';
    return file.append(reinterpret_cast<const char*>(image.pixels.data()),
                       image.pixels.size() * sizeof(Vec4f));
}

}  // namespace halation
