#pragma once

#include <halation/image.h>

#include <string_view>

namespace halation {

// How much of each pixel a word covers, in capitals, in the middle of a strip. The font has only the letters
// of the views' names.
[[nodiscard]] Image<float> lettering(std::string_view word, int width, int height);

}  // namespace halation
