#pragma once

// From light to pixel values.
#include <halation/tone.h>

#include "color/balance.h"
#include "core/lane_vectors.h"

namespace halation::HALATION_TARGET {

// A strong colour may be carried out of the gamut, and is clipped.
HALATION_INLINE Float3 balanced(const Balance& balance, Float3 light) {
    if (!balance.is_used) return light;
    return {max(dot(light, splat(balance.rows[0])), 0.f), max(dot(light, splat(balance.rows[1])), 0.f),
            max(dot(light, splat(balance.rows[2])), 0.f)};
}

// Khronos PBR Neutral: colours below 0.8 keep their hue and saturation, less the 4% that a highlight adds.
HALATION_INLINE Float3 neutral_tone(Float3 color) {
    constexpr float knee = 0.76f;
    constexpr float desaturation = 0.15f;
    const Float darkest = smallest(color);
    color = color - splat(select(darkest < 0.08f, darkest - 6.25f * square(darkest), Float(0.04f)));
    const Float peak = largest(color);
    const Mask bright = peak > knee;
    if (!any(bright)) return color;
    const Float new_peak = 1.f - (1 - knee) * (1 - knee) / (peak + (1 - 2 * knee));
    const Float whiteness = 1.f - 1.f / (desaturation * (peak - new_peak) + 1.f);
    return select(bright, mix(color * (new_peak / peak), splat(new_peak), whiteness), color);
}

// Stephen Hill's fit of the ACES output transform, brightened by 1 / 0.6 as in three.js.
HALATION_INLINE Float3 aces_tone(Float3 color) {
    color = color * (1 / 0.6f);
    const Float3 wide{dot(color, {0.59719f, 0.35458f, 0.04823f}), dot(color, {0.07600f, 0.90834f, 0.01566f}),
                      dot(color, {0.02840f, 0.13383f, 0.83777f})};
    const Float3 toned = each(wide, [](Float v) {
        return (v * (v + 0.0245786f) - 0.000090537f) / (v * (0.983729f * v + 0.4329510f) + 0.238081f);
    });
    return {dot(toned, {1.60475f, -0.53108f, -0.07367f}), dot(toned, {-0.10208f, 1.10813f, -0.00605f}),
            dot(toned, {-0.00327f, -0.07276f, 1.07602f})};
}

// Linear in, and linear out, between 0 and 1.
HALATION_INLINE Float3 apply_tone(Tonemap curve, Float3 color) {
    if (curve != Tonemap::none) {
        color = each(color, [](Float v) { return clamp(v, 0.f, 1e15f); });  // Squares must stay finite.
        color = curve == Tonemap::neutral ? neutral_tone(color) : aces_tone(color);
    }
    return {saturate(color.x), saturate(color.y), saturate(color.z)};
}

// The sRGB curve times 255, within 0.15. The power law is a minimax cubic in the fourth root.
HALATION_INLINE Float encode_srgb(Float linear) {
    const Float root = fast_rsqrt(fast_rsqrt(linear));
    const Float curve = -18.299039f + root * (65.227831f + root * (242.907108f + root * -34.890662f));
    return select(linear > 0.0031308f, curve, linear * (12.92f * 255));
}

}  // namespace halation::HALATION_TARGET
