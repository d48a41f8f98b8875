#pragma once

#include "core/lanes.h"
#include "raster/clip.h"

namespace halation::HALATION_TARGET {

// ScreenVertex, in lanes.
struct ScreenVertices {
    Int x, y;
    Float depth;
    Mask needs_clipping;
};

// Divides by w and snaps. The clipper uses this too, so that both round a shared vertex alike.
HALATION_INLINE ScreenVertices project(const Float4& clip, const Tile& tile) {
    const Float inverse_w = 1.f / clip.w;
    Mask inside = clip.z <= clip.w;
    const auto snap = [&](Float coordinate, int corner) {
        const Float pixels = coordinate * inverse_w;
        inside = inside && abs(pixels - float(corner)) < float(guard_band);
        const Float limited = clamp(pixels, float(corner - guard_band - 2), float(corner + guard_band + 2));
        return round_to_int(limited * float(subpixels)) - corner * subpixels;
    };
    const Int x = snap(clip.x, tile.x), y = snap(clip.y, tile.y);
    return {x, y, clip.z * inverse_w, !inside};
}

}  // namespace halation::HALATION_TARGET
