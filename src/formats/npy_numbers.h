#pragma once

#include <functional>

#include "image/npy.h"

namespace halation {

// Gives the place for so many bytes.
using MakeRoom = std::function<std::byte*(size_t bytes)>;

// Turns the values that follow a header into floats or doubles, in C's order. No side may be negative.
// Throws Error.
template <class Number>
void read_npy_numbers(const NpyHeader& array, const ByteReader& reader, const MakeRoom& make_room);

}  // namespace halation
