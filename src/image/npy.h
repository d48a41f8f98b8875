#pragma once

#include "image/file_types.h"

namespace halation {

class ByteReader;

struct NpyHeader {
    std::string_view type;  // As in "<f4".
    bool fortran_order;
    std::vector<int64_t> shape;
};

// Leaves the reader at the first value.
[[nodiscard]] NpyHeader read_npy_header(ByteReader& reader);

// The two halves of an .npy file. The values stay where they are.
struct NpyArray {
    explicit NpyArray(const LinearImage& image);
    explicit NpyArray(const Layer& layer);
    NpyArray(std::span<const double> table, size_t columns);
    // `type` is in NumPy's words, as "<f4".
    NpyArray(std::string_view type, std::span<const int64_t> shape, ImageBytes content);

    [[nodiscard]] std::string file() const { return std::string(header).append(as_text(values)); }

    std::string header;
    ImageBytes values;
};

[[nodiscard]] std::string encode_npz(std::span<const std::pair<std::string, NpyArray>> arrays);

}  // namespace halation
