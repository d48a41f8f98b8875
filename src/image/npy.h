#pragma once

#include "image/file_types.h"

namespace halation {

// The two halves of an .npy file. The values stay where they are.
struct NpyArray {
    explicit NpyArray(const LinearImage& image);
    explicit NpyArray(const Layer& layer);
    NpyArray(std::span<const double> table, size_t columns);

    [[nodiscard]] std::string file() const { return std::string(header).append(as_text(values)); }

    std::string header;
    ImageBytes values;
};

}  // namespace halation
