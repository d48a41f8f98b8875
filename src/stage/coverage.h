#pragma once

#include "stage/texture.h"

namespace halation::HALATION_TARGET {

// How much of a ray a masked or blended triangle stops, from 0 to 1.
HALATION_INLINE Float coverage(const StageData& stage, const StageMaterial& material, Int instance, Int index,
                               const PixelRay& pixel) {
    Float alpha = material.alpha;
    if (material.layout.color || material.alpha_map.texels) {
        PlacedTriangle triangle;
        load_triangle(stage, material, instance, index, triangle);
        const Meeting meeting = meet(triangle, pixel.ray);
        if (material.layout.color) alpha *= triangle.color.at(meeting.point).w;
        if (const Map& map = material.alpha_map; map.texels) {
            TexturePoint points[max_uv_slots];
            find_texture_points(triangle, pixel, meeting, material.uv_slot_count, points);
            Footprint footprint;
            find_footprint(map, points[map.uv_slot], footprint);
            alpha *= filter_byte(map, footprint, material.alpha_shift);
        }
    }
    if (material.alpha_mode == AlphaMode::blend) return saturate(alpha);
    // The margin is for filtering, whose weights sum to 1 only within rounding.
    return select(alpha >= material.alpha_cutoff - 1e-6f, Float(1.f), Float(0.f));
}

}  // namespace halation::HALATION_TARGET
