#pragma once

#include "stage/filters.h"

namespace halation::HALATION_TARGET {

// A blended surface hides what is behind it, in the layers and in the picture of the sky's shadow, if it has
// this much alpha.
inline constexpr float solid_alpha = 0.5f;

HALATION_INLINE bool alpha_varies(const StageMaterial& material) {
    return material.layout.color || material.alpha_map.texels;
}

HALATION_INLINE Float alpha_at(const StageMaterial& material, TextureFilter kind, const TexturePoint& point) {
    if (kind != TextureFilter::trilinear) {
        const Float4 texel = sample_data(material.alpha_map, kind, point);
        return material.alpha_shift == 24 ? texel.w : texel.y;
    }
    Footprint footprint;
    find_footprint(material.alpha_map, point, footprint);
    return filter_byte(material.alpha_map, footprint, material.alpha_shift);
}

// How much of a ray a masked or blended triangle stops, from 0 to 1.
HALATION_INLINE Float coverage(const StageData& stage, const StageMaterial& material,
                               const PlacedTriangle& triangle, const PixelRay& pixel) {
    Float alpha = material.alpha;
    if (alpha_varies(material)) {
        const Meeting meeting = meet(triangle, pixel.ray);
        if (material.layout.color) alpha *= triangle.color.at(meeting.point).w;
        if (const Map& map = material.alpha_map; map.texels) {
            TexturePoint points[max_uv_slots];
            find_texture_points(triangle, pixel, meeting, material.uv_slot_count, points);
            alpha *= alpha_at(material, stage.texture_filter, points[map.uv_slot]);
        }
    }
    if (material.alpha_mode == AlphaMode::blend) return saturate(alpha);
    // The margin is for filtering, whose weights sum to 1 only within rounding.
    return select(alpha >= material.alpha_cutoff - 1e-6f, Float(1.f), Float(0.f));
}

HALATION_INLINE Float coverage(const StageData& stage, const StageMaterial& material, Int instance, Int index,
                               const PixelRay& pixel) {
    PlacedTriangle triangle;
    if (alpha_varies(material)) load_triangle(stage, material, instance, index, triangle);
    return coverage(stage, material, triangle, pixel);
}

}  // namespace halation::HALATION_TARGET
