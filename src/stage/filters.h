#pragma once

// Any map, through any of the texture filters: sample_color and sample_data. Both stay out of line.
#include "stage/texture.h"

namespace halation::HALATION_TARGET {

inline constexpr float max_probes = 16;

// All filters but the bicubic one are a row of equal probes, each of them trilinear.
struct Probes {
    Float2 middle, span;  // In the map's coordinates; the span goes from the first to the last.
    Float count;
    Float level;
};

// A pixel covers an ellipse of texels. Probes as wide as its short axis are lined up along its long one
// (McCormack et al. 1999, "Feline: Fast Elliptical Lines for Anisotropic Texture Mapping").
HALATION_INLINE Probes anisotropic_probes(const Map& map, const TexturePoint& point) {
    const Float2 dx = step_in_texels(map, point.dx), dy = step_in_texels(map, point.dy);
    // The axes' squares are the eigenvalues of the matrix [uu uv; uv vv].
    const Float uu = square(dx.x) + square(dy.x), vv = square(dx.y) + square(dy.y),
                uv = dx.x * dx.y + dy.x * dy.y;
    const Float longest2 = 0.5f * (uu + vv + sqrt(square(uu - vv) + 4.f * square(uv)));
    const Float longest = sqrt(clamp(longest2, 1e-12f, 1e12f));
    const Float shortest = abs(dx.x * dy.y - dx.y * dy.x) / longest;
    const Float width = max(shortest, max(longest * (1 / max_probes), 1.f));

    const Float2 axis{select(uu > vv, longest2 - vv, uv), select(uu > vv, uv, longest2 - uu)};
    const Float reach = max(longest - width, 0.f) * rsqrt(square(axis.x) + square(axis.y) + 1e-30f);
    return {place_on_map(map, point.uv),
            {axis.x * reach / map.levels->width, axis.y * reach / map.levels->height},
            clamp(floor(longest / width + 0.95f), 1.f, max_probes),
            level_for(map, square(width))};
}

HALATION_INLINE Probes find_probes(const Map& map, TextureFilter kind, const TexturePoint& point) {
    if (kind == TextureFilter::anisotropic) return anisotropic_probes(map, point);
    return {place_on_map(map, point.uv),
            {0.f, 0.f},
            1.f,
            kind == TextureFilter::trilinear ? trilinear_level(map, point) : Float(0.f)};
}

// The four columns, or rows, of the finest level around a point.
struct CubicTaps {
    Int indices[4];
    Float weights[4];
};

// Catmull and Rom's spline, which passes through the texels (Keys 1981, "Cubic Convolution Interpolation").
HALATION_INLINE CubicTaps cubic_taps(Float coordinate, float size, Wrap wrap) {
    if (wrap == Wrap::repeat) coordinate -= floor(coordinate);
    if (wrap == Wrap::mirror) coordinate = mirrored(coordinate);
    const Float x = clamp(coordinate * size - 0.5f, -1.f, size), before = floor(x);
    const Float t = x - before, s = 1.f - t;
    CubicTaps taps{{},
                   {-0.5f * t * s * s, 1.f + t * t * (1.5f * t - 2.5f), 1.f + s * s * (1.5f * s - 2.5f),
                    -0.5f * s * t * t}};
    for (int i = 0; i < 4; ++i) {
        Float index = before + float(i - 1);
        if (wrap == Wrap::repeat) index -= size * floor((index + 0.5f) / size);
        if (wrap == Wrap::mirror) index = min(max(index, -1.f - index), 2 * size - 1 - index);
        taps.indices[i] = to_index(clamp(index, 0.f, size - 1));
    }
    return taps;
}

template <class Value, class Decode>
HALATION_INLINE Value filter_bicubic(const Map& map, Float2 uv, Value sum, Decode decode) {
    const Level& level = *map.levels;
    const CubicTaps x = cubic_taps(uv.x, level.width, map.wrap_u),
                    y = cubic_taps(uv.y, level.height, map.wrap_v);
    for (int tap = 0; tap < 16; ++tap) {
        const Gather texel(y.indices[tap / 4] * level.row_length + x.indices[tap % 4] + level.first_texel);
        sum = sum + decode(bits_of(texel(map.texels).x)) * (y.weights[tap / 4] * x.weights[tap % 4]);
    }
    return sum;
}

// The weighted sum of decode(texel) that a filter takes.
template <class Value, class Decode>
HALATION_INLINE Value filter_as(TextureFilter kind, const Map& map, const TexturePoint& point, Value sum,
                                Decode decode) {
    if (kind == TextureFilter::bicubic) return filter_bicubic(map, place_on_map(map, point.uv), sum, decode);

    const Probes probes = find_probes(map, kind, point);
    const bool blocky = kind == TextureFilter::nearest || (map.pixelated && kind != TextureFilter::bilinear);
    const Float last = probes.count - 1.f, spacing = 1.f / max(last, 1.f), share = 1.f / probes.count;
    for (int probe = 0; any(float(probe) <= last); ++probe) {
        const Float i = float(probe);
        const Float2 uv = probes.middle + probes.span * ((min(i, last) - 0.5f * last) * spacing);
        Footprint footprint;
        find_footprint(map, uv, probes.level, blocky, footprint);
        sum = sum + filter(map, footprint, Value{}, decode) * select(i <= last, share, Float(0.f));
    }
    return sum;
}

// Linear light from TexelFormat::color. The cubic's overshoot at sharp edges is cut off.
HALATION_LOOP Float3 sample_color(const Map& map, TextureFilter kind, const TexturePoint& point) {
    const Float3 sum = filter_as(kind, map, point, splat(0.f), [](Int texel) { return raw_color(texel); });
    return each(scale_color(sum), [](Float x) { return saturate(x); });
}

// The four bytes of TexelFormat::data, from 0 to 1.
HALATION_LOOP Float4 sample_data(const Map& map, TextureFilter kind, const TexturePoint& point) {
    const Float4 sum = filter_as(kind, map, point, Float4{}, [](Int texel) {
        const auto byte = [&](int shift) { return to_float(texel >> shift & 0xff); };
        return Float4{byte(0), byte(8), byte(16), byte(24)};
    });
    const auto scale = [](Float x) { return saturate(x * (1.f / 0xff)); };
    return {scale(sum.x), scale(sum.y), scale(sum.z), scale(sum.w)};
}

}  // namespace halation::HALATION_TARGET
