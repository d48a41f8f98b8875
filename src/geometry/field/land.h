#pragma once

// Height fields. Between four heights, the land is their bilinear blend.
#include "geometry/field/data.h"
#include "geometry/field/interval.h"

namespace halation::HALATION_TARGET {

template <class Number>
HALATION_INLINE Number height_at(const FieldData& field, const FieldNode& node, const Number& x,
                                 const Number& z) {
    const Number column = clamp((x - node.block.min.x) * node.size.x, 0.f, float(node.columns - 1));
    const Number row = clamp((z - node.block.min.z) * node.size.z, 0.f, float(node.rows - 1));
    const Float left = min(floor(plain(column)), float(node.columns - 2));
    const Float back = min(floor(plain(row)), float(node.rows - 2));
    const Gather cell(to_int(back) * node.columns + to_int(left));
    const auto along = [&](const float* heights) {
        const Float4 pair = cell(heights);
        return (column - left) * (pair.y - pair.x) + pair.x;
    };
    const Number behind = along(field.heights + node.first),
                 before = along(field.heights + node.first + node.columns);
    return behind + (before - behind) * (row - back);
}

// The normal to shade with, in the shape's space and of any length. Slopes that are taken over a whole cell
// change smoothly, where the land's own jump at each row and column.
HALATION_INLINE Float3 smooth_land_normal(const FieldData& field, const FieldNode& node, Float3 p) {
    const Float left = max(p.x - 0.5f / node.size.x, node.block.min.x),
                right = min(p.x + 0.5f / node.size.x, node.block.max.x),
                back = max(p.z - 0.5f / node.size.z, node.block.min.z),
                front = min(p.z + 0.5f / node.size.z, node.block.max.z);
    return {(height_at(field, node, left, p.z) - height_at(field, node, right, p.z)) / (right - left), 1.f,
            (height_at(field, node, p.x, back) - height_at(field, node, p.x, front)) / (front - back)};
}

// Over a rectangle: from the pyramid, or for a small one, from how steep the land can be.
HALATION_INLINE Interval height_range(const FieldData& field, const FieldNode& node, Float3 middle,
                                      Float3 half) {
    const Float cells = max(half.x * node.size.x, half.z * node.size.z) * 2.f;
    const Int level = (bits_of(clamp(cells, 1.f, float(1 << (height_levels - 1)))) >> 23) - 127;
    const Float shrink = float_from_bits((126 - level) << 23);
    const Float column =
        clamp((middle.x - half.x - node.block.min.x) * node.size.x, 0.f, float(node.columns - 1));
    const Float row = clamp((middle.z - half.z - node.block.min.z) * node.size.z, 0.f, float(node.rows - 1));

    const float* heights = field.heights + node.first;
    const Float4 layout = Gather(level * 4)(heights - 4 * height_levels);
    const Int pair = to_int(layout.x) + to_int(layout.y) + to_int(row * shrink) * to_int(layout.z) +
                     to_int(column * shrink);
    const Float4 coarse = Gather(pair * 2)(heights);
    const Interval fine =
        around(height_at(field, node, middle.x, middle.z), length(half.x, half.z) * node.size.y);
    return {max(coarse.x, fine.low), min(coarse.y, fine.high)};
}

}  // namespace halation::HALATION_TARGET
