#pragma once

#include <halation/image.h>
#include <halation/tone.h>

namespace halation {

enum class Backdrop : uint8_t { transparent, color, environment };

// Where a picture goes, and how its light becomes pixel values.
struct Film {
    ColorImage* color = nullptr;  // Either image may be null.
    LinearImage* linear = nullptr;
    float exposure = 1;  // The pixel value of one nit.
    Tonemap tonemap = Tonemap::neutral;
    Backdrop backdrop = Backdrop::transparent;
    Vec3f backdrop_color{0};  // Linear. It is neither exposed nor tone mapped, so it comes back exactly.
};

}  // namespace halation
