#pragma once

#include "image/file_types.h"

namespace halation {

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

// What an .npy file holds, in C's order.
struct NpyContent {
    std::string_view type;
    std::vector<int64_t> shape;
    ImageBytes values;  // However many there are.
};

// Throws Error with the cause alone.
[[nodiscard]] NpyContent read_npy(ImageBytes file);

[[nodiscard]] std::string encode_npz(std::span<const std::pair<std::string, NpyArray>> arrays);

}  // namespace halation
