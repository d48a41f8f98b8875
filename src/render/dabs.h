#pragma once

#include <halation/image.h>
#include <halation/tone.h>

#include <span>

#include "color/balance.h"

namespace halation {

// A spot on a surface, and the light that falls there. Kernels read it four words at a time.
struct Dab {
    Vec3f position;
    float width = 0;       // Over which textures are filtered.
    Vec3f light{0};        // What a white, matte surface would send out.
    float lamp_light = 0;  // The part of its mean that comes straight from lamps and suns.
    int32_t instance, triangle;
    float side = 1;  // -1 on the back.
    int32_t unused = 0;
};

// Dabs on one material, which are to get the colours that stand in for it from every direction.
struct DabPainting {
    std::span<const Dab> dabs;
    float exposure = 1;  // The pixel value of one nit.
    Tonemap tonemap = Tonemap::none;
    bool shows_relief = false;  // Normal maps and bumps then turn towards the lights, or away.
    Vec4f* colors = nullptr;    // Linear, with straight alpha. Either list may be null.
    Rgba8* pixels = nullptr;
    Balance balance;
};

}  // namespace halation
