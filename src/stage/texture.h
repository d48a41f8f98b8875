#pragma once

// Trilinear filtering (Williams 1983, "Pyramidal Parametrics"), in two steps: where the texels are, which the
// maps of a material usually share, and then what they hold. stage/filters.h builds the other filters on it.
#include "stage/triangle.h"

namespace halation::HALATION_TARGET {

// The four texels around a point in one level.
struct Quad {
    Int top_left, row_length;
    Float4 weights;  // Top left, top right, bottom left, bottom right.
};

struct TexelPosition {
    Float index, fraction;  // The texel before the point, and how far the point is towards the next.
};

HALATION_INLINE Float mirrored(Float coordinate) {
    return 1.f - abs(coordinate - 2.f * floor(coordinate * 0.5f) - 1.f);
}

HALATION_INLINE TexelPosition find_texel(Float coordinate, Float size, Wrap wrap) {
    if (wrap == Wrap::repeat) {
        const Float x = saturate(coordinate - floor(coordinate)) * size - 0.5f;
        const Float before = floor(x);
        return {select(before < 0.f, size - 1.f, before), x - before};
    }
    if (wrap == Wrap::mirror) coordinate = mirrored(coordinate);
    const Float x = clamp(coordinate * size - 0.5f, 0.f, size - 1.f);
    const Float before = floor(x);
    return {before, x - before};
}

// The weights sum to `share`. Where `nearest` is set, a single texel gets all of it.
HALATION_INLINE Quad find_quad(const Level* levels, Int level, Float2 uv, Wrap wrap_u, Wrap wrap_v,
                               Float share, const Mask* nearest = nullptr) {
    const auto [width, height, first_texel, row_length] =
        look_up(reinterpret_cast<const float*>(levels), level << 2);
    TexelPosition x = find_texel(uv.x, width, wrap_u), y = find_texel(uv.y, height, wrap_v);
    if (nearest) {
        x.fraction = select(*nearest, floor(x.fraction + 0.5f), x.fraction);
        y.fraction = select(*nearest, floor(y.fraction + 0.5f), y.fraction);
    }
    const Float bottom = share * y.fraction, top = share - bottom;
    const Float top_right = top * x.fraction, bottom_right = bottom * x.fraction;
    return {bits_of(first_texel) + to_index(y.index) * bits_of(row_length) + to_index(x.index),
            bits_of(row_length),
            {top - top_right, top_right, bottom - bottom_right, bottom_right}};
}

// For texels that are plain floats.
HALATION_INLINE Float4 filter_linear(const Vec4f* texels, const Quad& quad) {
    const Gather top(quad.top_left << 2), bottom((quad.top_left + quad.row_length) << 2);
    const auto* words = reinterpret_cast<const float*>(texels);
    return top(words) * quad.weights.x + top(words + 4) * quad.weights.y + bottom(words) * quad.weights.z +
           bottom(words + 4) * quad.weights.w;
}

// The texels under a pixel: a quad in one level, and usually another in the next.
struct Footprint {
    struct Layer {
        Gather top, bottom;
        Float4 weights;
    };
    Layer layers[2];
    int layer_count;
};

HALATION_INLINE Float2 transform_uv_step(const Map& map, Float2 step) {
    return {step.x * map.to_u.x + step.y * map.to_u.y, step.x * map.to_v.x + step.y * map.to_v.y};
}

HALATION_INLINE Float2 place_on_map(const Map& map, Float2 uv) {
    return transform_uv_step(map, uv) + Float2{map.to_u.z, map.to_v.z};
}

HALATION_INLINE Float2 step_in_texels(const Map& map, Float2 step) {
    step = transform_uv_step(map, step);
    return {step.x * map.levels->width, step.y * map.levels->height};
}

// The level whose texels are as wide as this many of the finest, squared. It has a fraction.
HALATION_INLINE Float level_for(const Map& map, Float width2) {
    return clamp(0.5f * rough_log2(width2), 0.f, float(map.level_count - 1));
}

HALATION_INLINE Float trilinear_level(const Map& map, const TexturePoint& point) {
    const Float2 dx = step_in_texels(map, point.dx), dy = step_in_texels(map, point.dy);
    return level_for(map, max(square(dx.x) + square(dx.y), square(dy.x) + square(dy.y)));
}

// If `blocky`, the finest level is magnified by its nearest texel.
HALATION_INLINE void find_footprint(const Map& map, Float2 uv, Float detail, bool blocky,
                                    Footprint& footprint) {
    const Float finer = floor(detail), blend = detail - finer;
    const Mask magnified = detail == 0.f;

    footprint.layer_count = any(blend > 0.f) ? 2 : 1;
    for (int i = 0; i < footprint.layer_count; ++i) {
        const Int level = to_index(min(finer + float(i), float(map.level_count - 1)));
        const Quad quad = find_quad(map.levels, level, uv, map.wrap_u, map.wrap_v,
                                    i == 0 ? 1.f - blend : blend, blocky ? &magnified : nullptr);
        footprint.layers[i].top.aim(quad.top_left);
        footprint.layers[i].bottom.aim(quad.top_left + quad.row_length);
        footprint.layers[i].weights = quad.weights;
    }
}

HALATION_INLINE void find_footprint(const Map& map, const TexturePoint& point, Footprint& footprint) {
    find_footprint(map, place_on_map(map, point.uv), trilinear_level(map, point), map.pixelated, footprint);
}

// Lanes are neighbouring pixels, so a few of them touch most of the cache lines that all will.
HALATION_INLINE void prefetch_texels(const uint32_t* texels, const Footprint& footprint) {
    for (int i = 0; i < footprint.layer_count; ++i) {
        const Footprint::Layer& layer = footprint.layers[i];
        for (int lane = 0; lane < lane_count; lane += 5)
            layer.top.prefetch(texels, lane), layer.bottom.prefetch(texels, lane);
    }
}

// The weighted sum of decode(texel) over a footprint.
template <class Value, class Decode>
HALATION_INLINE Value filter(const Map& map, const Footprint& footprint, Value sum, Decode decode) {
    for (int i = 0; i < footprint.layer_count; ++i) {
        const Footprint::Layer& layer = footprint.layers[i];
        const Float4 top = layer.top(map.texels), bottom = layer.bottom(map.texels);
        sum = sum + (decode(bits_of(top.x)) * layer.weights.x + decode(bits_of(top.y)) * layer.weights.y) +
              (decode(bits_of(bottom.x)) * layer.weights.z + decode(bits_of(bottom.y)) * layer.weights.w);
    }
    return sum;
}

// The channels of TexelFormat::color are masked where they lie, and their sums scaled once at the end.
HALATION_INLINE Float3 raw_color(Int texel) {
    const Float3 root{to_float(texel & 2047), to_float(texel & 2047 << 11), to_float(texel >> 22 & 1023)};
    return root * root;
}
HALATION_INLINE Float3 scale_color(Float3 sum) {
    return sum * Float3{1 / (2047.f * 2047), 0x1p-22f / (2047.f * 2047), 1 / (1023.f * 1023)};
}

// Linear light from TexelFormat::color.
HALATION_INLINE Float3 filter_color(const Map& map, const Footprint& footprint) {
    return scale_color(filter(map, footprint, splat(0.f), [](Int texel) { return raw_color(texel); }));
}

// Red, green and blue of TexelFormat::data, from 0 to 1.
HALATION_INLINE Float3 filter_data(const Map& map, const Footprint& footprint) {
    const Float3 sum = filter(map, footprint, splat(0.f), [](Int texel) {
        return Float3{to_float(texel & 0xff), to_float(texel & 0xff00), to_float(texel & 0xff0000)};
    });
    return sum * Float3{1.f / 0xff, 1.f / 0xff00, 1.f / 0xff0000};
}

// One byte of TexelFormat::data, from 0 to 1.
HALATION_INLINE Float filter_byte(const Map& map, const Footprint& footprint, int shift) {
    return filter(map, footprint, Float(0.f),
                  [shift](Int texel) { return to_float(texel >> shift & 0xff); }) *
           (1.f / 0xff);
}

}  // namespace halation::HALATION_TARGET
