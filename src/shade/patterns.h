#pragma once

// Solid textures (Peachey 1985, "Solid Texturing of Complex Surfaces"). Each kind finds the range of numbers
// that a pixel covers, and the colour is the ramp's mean over that range. So they neither alias nor change
// their colour with distance.
#include "shade/noise.h"
#include "stage/decor_data.h"
#include "stage/texture.h"

namespace halation::HALATION_TARGET {

// A point, and how it changes from one pixel to the next.
struct Spot {
    Float3 at, dx, dy;

    [[nodiscard]] HALATION_INLINE Spot mapped(const Affine& map) const {
        return {map.point(at), map.vector(dx), map.vector(dy)};
    }
    [[nodiscard]] HALATION_INLINE Spot scaled(Float3 scale) const {
        return {at * scale, dx * scale, dy * scale};
    }
    // The pixel's width along a direction, along each axis, and at its widest.
    [[nodiscard]] HALATION_INLINE Float width_along(Float3 way) const {
        return sqrt(square(dot(dx, way)) + square(dot(dy, way)));
    }
    [[nodiscard]] HALATION_INLINE Float3 widths() const {
        return each(dx * dx + dy * dy, [](Float x) { return sqrt(x); });
    }
    [[nodiscard]] HALATION_INLINE Float width() const { return sqrt(max(dot(dx, dx), dot(dy, dy))); }
};

struct NumberRange {
    Float middle, width;
};

// The even range that has a line's change over a pixel, and so much noise on top.
HALATION_INLINE NumberRange with_noise(NumberRange line, Spread noise, float amount) {
    return {line.middle + noise.mean * amount,
            sqrt(square(line.width) + noise.variance * (12 * amount * amount))};
}

HALATION_INLINE Spread noise_at(const Spot& spot, Float3 frequency, int octaves, uint32_t seed) {
    const Spot scaled = spot.scaled(frequency);
    return fractal_noise(scaled.at, scaled.width(), octaves, seed);
}

// The share of light squares. Along each axis, a square wave's mean is the change in a triangle wave.
HALATION_INLINE Float checker_at(const Spot& spot) {
    const auto wave = [](Float x, Float width) {
        const auto triangle = [](Float t) { return abs(t - 2.f * floor(t * 0.5f + 0.5f)); };
        x -= 2.f * floor(x * 0.5f), width = clamp(width, 1e-3f, 1e6f);
        return (triangle(x + 0.5f * width) - triangle(x - 0.5f * width)) / width;
    };
    const Float3 widths = spot.widths();
    return saturate(0.5f -
                    0.5f * wave(spot.at.x, widths.x) * wave(spot.at.y, widths.y) * wave(spot.at.z, widths.z));
}

HALATION_INLINE NumberRange clouds_at(const StagePattern& pattern, Spot spot) {
    const Float swirl = noise_at(spot, splat(2.5f), 2, ~pattern.seed).mean * (0.03f * pattern.turbulence);
    spot.at += Float3{1.f, 0.5f, -0.8f} * swirl;
    return with_noise({0.5f, 0.f}, noise_at(spot, {1.3f, 2.2f, 1.3f}, pattern.octaves, pattern.seed), 0.17f);
}

// A vein at each whole number.
HALATION_INLINE NumberRange marble_at(const StagePattern& pattern, const Spot& spot) {
    constexpr float veins = 2;
    return with_noise({veins * spot.at.y, veins * spot.widths().y},
                      noise_at(spot, {0.9f, 1.5f, 0.9f}, pattern.octaves, pattern.seed),
                      0.27f * pattern.turbulence);
}

// A ring for each whole number. The trunk is crooked, its years are uneven, and fibres run along it.
HALATION_INLINE NumberRange wood_at(const StagePattern& pattern, const Spot& spot) {
    constexpr float rings = 10;
    const Float3 from_pith{spot.at.x, 0.f, spot.at.z};
    const Float radius = sqrt(dot(from_pith, from_pith));
    NumberRange age{rings * radius, rings * spot.width_along(normalize(from_pith))};
    age = with_noise(age, fractal_noise({0.4f * age.middle, 0.f, 0.f}, 0.4f * age.width, 1, ~pattern.seed),
                     0.15f * fminf(pattern.turbulence, 1));
    age = with_noise(age, noise_at(spot, {1.2f, 0.45f, 1.2f}, (pattern.octaves + 1) / 2, pattern.seed),
                     0.4f * pattern.turbulence);
    return with_noise(age, noise_at(spot, {50.f, 2.5f, 50.f}, pattern.octaves / 2 + 1, pattern.seed + 1),
                      0.07f * fminf(pattern.turbulence, 1));
}

// From 0 to 1. See DecorForm::light.
HALATION_INLINE Float3 shared_exponent_color(Int texel) {
    return Float3{to_float(texel & 511), to_float(texel >> 9 & 511), to_float(texel >> 18 & 511)} *
           float_from_bits(((texel >> 27 & 31) + 88) << 23);
}

// Between the eight nearest texels in each of two levels. Beyond its box a volume is mirrored.
HALATION_LOOP Float3 volume_at(const Volume& volume, const Spot& spot) {
    const Float width = spot.scaled({volume.levels->width, volume.levels->height, volume.slices}).width();
    const auto last = float(volume.level_count - 1);
    const Float detail = clamp(rough_log2(width), 0.f, last), finer = floor(detail), blend = detail - finer;
    Float3 sum = splat(0.f);
    for (int i = 0; i < 2; ++i) {
        const Float level = min(finer + float(i), last);
        const Quad quad = find_quad(volume.levels, to_index(level), {spot.at.x + 0.5f, 0.5f - spot.at.y},
                                    Wrap::mirror, Wrap::mirror, i == 0 ? 1.f - blend : blend);
        const Float slices = max(floor(volume.slices * power_of_two(-level)), 1.f);
        const Int slice_length =
            quad.row_length * (to_index(look_up(&volume.levels->width, to_index(level) << 2).y) + 1);
        const TexelPosition z = find_texel(spot.at.z + 0.5f, slices, Wrap::mirror);
        for (int k = 0; k < 2; ++k) {
            const Int first = quad.top_left + to_index(min(z.index + float(k), slices - 1.f)) * slice_length;
            const Float4 top = Gather(first)(volume.texels),
                         bottom = Gather(first + quad.row_length)(volume.texels);
            sum += (shared_exponent_color(bits_of(top.x)) * quad.weights.x +
                    shared_exponent_color(bits_of(top.y)) * quad.weights.y +
                    shared_exponent_color(bits_of(bottom.x)) * quad.weights.z +
                    shared_exponent_color(bits_of(bottom.y)) * quad.weights.w) *
                   (k == 0 ? 1.f - z.fraction : z.fraction);
        }
    }
    return sum * volume.peak;
}

// The ramp is its first colour, plus a rise from each stop to the next. This sums those rises' means.
HALATION_LOOP Float3 ramp_between(const StagePattern& pattern, Float low, Float high) {
    const Float per_width = 1.f / max(high - low, 1e-9f);
    Float3 color = splat(pattern.stops[0].color);
    for (int i = 1; i < pattern.stop_count; ++i) {
        const RampStop &from = pattern.stops[i - 1], &to = pattern.stops[i];
        const Float start = clamp(low, from.at, to.at), end = clamp(high, from.at, to.at);
        const Float risen = (0.5f * (start + end) - from.at) * (1 / fmaxf(to.at - from.at, 1e-9f));
        color += (splat(to.color) - splat(from.color)) *
                 saturate(((end - start) * risen + max(high - max(low, to.at), 0.f)) * per_width);
    }
    return color;
}

inline constexpr float narrowest_range = 1e-4f;

HALATION_INLINE Float3 ramp_over(const StagePattern& pattern, NumberRange range) {
    const Float half = 0.5f * clamp(range.width, narrowest_range, 1e9f);
    return ramp_between(pattern, clamp(range.middle - half, -1e9f, 1.f),
                        clamp(range.middle + half, 0.f, 1e9f));
}

// For a ramp that starts again at each whole number.
HALATION_INLINE Float3 repeated_ramp_over(const StagePattern& pattern, NumberRange range) {
    const Float width = clamp(range.width, narrowest_range, 1.f), start = range.middle - 0.5f * width;
    const Float low = saturate(start - floor(start)), beyond = max(low + width - 1.f, 0.f);
    return mix(ramp_between(pattern, low, min(low + width, 1.f)), ramp_between(pattern, 0.f, beyond),
               beyond / width);
}

// The spot is in the pattern's own space.
HALATION_LOOP Float3 pattern_at(const StagePattern& pattern, const Spot& spot) {
    switch (pattern.kind) {
        case PatternKind::gradient: return ramp_over(pattern, {spot.at.y + 0.5f, spot.widths().y});
        case PatternKind::checker:
            return mix(splat(pattern.stops[0].color), splat(pattern.stops[pattern.stop_count - 1].color),
                       checker_at(spot));
        case PatternKind::noise:
            return ramp_over(
                pattern,
                with_noise({0.5f, 0.f}, noise_at(spot, splat(3.f), pattern.octaves, pattern.seed), 0.17f));
        case PatternKind::clouds: return ramp_over(pattern, clouds_at(pattern, spot));
        case PatternKind::marble: return repeated_ramp_over(pattern, marble_at(pattern, spot));
        case PatternKind::wood: return repeated_ramp_over(pattern, wood_at(pattern, spot));
        case PatternKind::volume: break;
    }
    const Float3 value = volume_at(pattern.volume, spot);
    return pattern.stop_count == 0 ? value : ramp_over(pattern, {value.x, 0.f});
}

}  // namespace halation::HALATION_TARGET
