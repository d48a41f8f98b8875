#pragma once

// Images in the forms that decor needs, which hold more than a byte's precision or range.
#include <halation/texture.h>

#include "stage/maps.h"

namespace halation {

enum class DecorForm : uint8_t {
    light,          // Colours as three 9-bit mantissas and a 5-bit exponent, as in OpenGL's RGB9_E5.
    values,         // The same, of the first channel as it is stored.
    slopes,         // Of heights, along u and v.
    tiling_slopes,  // The same, where each edge meets the opposite one.
    paint,          // The square roots of premultiplied colours, and alpha, in a byte each.
};

struct Pyramid {
    Mipmap mipmap;
    float scale = 1;  // What a texel of 1 stands for.
};

// Makes it, unless `image` has it already. `slices` lie one below the other, and are halved too. A failure is
// a warning, and gives null.
[[nodiscard]] const Pyramid* decor_image(const EncodedImage& encoded, DecorForm form, int slices,
                                         StageImage& image, std::set<std::string>& warnings);

}  // namespace halation
