#pragma once

// From the light that reached a pixel to what is stored for it.
#include "color/tone_curve.h"
#include "render/film.h"

namespace halation::HALATION_TARGET {

// `light` is premultiplied by `alpha`, as the result is. `unlit` is a further part of the pixel, within that
// alpha, whose colour is to come back as it is.
HALATION_INLINE Float4 develop_linear(const Film& film, Float3 light, Float alpha,
                                      const Float4* unlit = nullptr) {
    light = light * film.linear_exposure;
    if (unlit) light += xyz(*unlit);
    if (film.backdrop == Backdrop::color) {
        light += splat(film.backdrop_color) * (1.f - alpha);
        alpha = 1.f;
    }
    return {light.x, light.y, light.z, alpha};
}

// The four bytes of an Rgba8, red lowest.
HALATION_INLINE Int develop_color(const Film& film, Float3 light, Float alpha,
                                  const Float4* unlit = nullptr) {
    const bool opaque = all(alpha == 1.f);
    const Float lit = max(unlit ? alpha - unlit->w : alpha, 1e-9f);
    Float3 color =
        apply_tone(film.tonemap, light * (opaque && !unlit ? Float(film.exposure) : film.exposure / lit));
    if (unlit) color = each(color * lit + xyz(*unlit), [&](Float sum) { return saturate(sum / alpha); });
    if (film.backdrop == Backdrop::color) {
        if (!opaque) color = mix(splat(film.backdrop_color), color, alpha);
        alpha = 1.f;
    }
    return to_index(encode_srgb(color.x)) | to_index(encode_srgb(color.y)) << 8 |
           to_index(encode_srgb(color.z)) << 16 | to_index(alpha * 255.f) << 24;
}

}  // namespace halation::HALATION_TARGET
