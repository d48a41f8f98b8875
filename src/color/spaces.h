#pragma once

#include "color/kernels.h"

namespace halation {

// convert_colors on a chosen instruction set, from floats or doubles.
template <class In, class T>
void convert_along(const ColorTree<T>& tree, std::span<const In> in, std::span<T> out,
                   const ColorConversion& conversion);

}  // namespace halation
