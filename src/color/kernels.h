#pragma once

#include <halation/color.h>

#include "core/instruction_sets.h"

namespace halation {

inline constexpr size_t color_group = 16;  // The most colours that any instruction set takes at once.

// Converts whole groups of colours. `out` may be `in`, unless they differ in channels.
template <class T>
using ColorStep = void (*)(const T* in, T* out, size_t count);

// The spaces form a tree, whose root is `linear`.
template <class T>
struct ColorLink {
    ColorSpace parent;
    ColorStep<T> to_parent, from_parent;
};

template <class T>
using ColorTree = std::array<ColorLink<T>, color_space_names.size()>;

struct ColorKernels {
    ColorTree<float> floats;
    ColorTree<double> doubles;
};

}  // namespace halation
