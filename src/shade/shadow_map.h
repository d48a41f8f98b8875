#pragma once

// Shadow maps (Williams 1978, "Casting Curved Shadows on Curved Surfaces"): a point is in shadow if the light
// sees something nearer in its direction.
#include "core/lane_vectors.h"
#include "shade/shadow_data.h"

namespace halation::HALATION_TARGET {

// Where a point of a face falls in a map.
struct MapPoint {
    Float x, y, depth;  // In texels from the middle of the first.
    Mask inside;
};

// A point is looked up this many texels above its face, so that the next face of a hollow does not shade it.
inline constexpr float raised_texels = 1.6f;

HALATION_INLINE MapPoint find_in_map(const Projector& to, Float3 position, Float3 outwards) {
    position += outwards * (apply_row(to.to_w, position) * (raised_texels * to.pixel_size));
    const Float w = apply_row(to.to_w, position), per_w = 1.f / w;
    const Float x = apply_row(to.to_x, position) * per_w - 0.5f,
                y = apply_row(to.to_y, position) * per_w - 0.5f;
    return {x, y, apply_row(to.to_depth, position) * per_w,
            w > 0.f && min(x, y) >= 1.f && x < float(to.width - 2) && y < float(to.height - 2)};
}

// The lit share of 3 x 3 texels around a point (Reeves, Salesin and Cook 1987, "Rendering Antialiased Shadows
// with Depth Maps"). A texel counts as nearer only if it is also in front of the face's own plane, so a slope
// needs no bias that would part a shadow from its caster.
HALATION_INLINE Float filter_shadow(const ShadowMap& map, const MapPoint& point, Float3 position,
                                    Float3 outwards) {
    const Float3 to_light = splat(Vec3f(map.eye)) - position * map.eye.w;
    const Float per_slope =
        -1.f / max(dot(outwards, to_light), 0.005f * fast_reciprocal(fast_rsqrt(dot(to_light, to_light))));
    const Float rise_x = dot(outwards, splat(map.across)) * per_slope,
                rise_y = dot(outwards, splat(map.down)) * per_slope;
    const Float x = select(point.inside, point.x, Float(1.f)), y = select(point.inside, point.y, Float(1.f));
    const Float fraction_x = x - floor(x), fraction_y = y - floor(y);
    // The depths of a plane just above the face.
    const Float below = point.depth + per_slope * ((raised_texels - 0.4f) * map.texel);
    Float plane[4];
    for (int i = 0; i < 4; ++i) plane[i] = below + rise_x * (float(i - 1) - fraction_x);

    const Gather corner((to_int(y) - 1) * map.row_length + to_int(x) - 1);
    Float rows[4];
    for (int i = 0; i < 4; ++i) {
        const Float4 seen = corner(map.depths + i * map.row_length);
        const Float rise = rise_y * (float(i - 1) - fraction_y);
        const auto lit = [&](Float texel, int column, Float weight) {
            return select(texel <= max(point.depth, plane[column] + rise), weight, Float(0.f));
        };
        rows[i] = lit(seen.x, 0, 1.f - fraction_x) + lit(seen.y, 1, 1.f) + lit(seen.z, 2, 1.f) +
                  lit(seen.w, 3, fraction_x);
    }
    return (mix(rows[0], rows[3], fraction_y) + rows[1] + rows[2]) * (1 / 9.f);
}

// The share of a light that reaches the `wanted` points, by the first of its maps that holds each.
HALATION_INLINE Float unshadowed_share(const ShadowData& shadows, int light, Float3 position, Float3 outwards,
                                       Mask wanted) {
    Float share = 1.f;
    for (int i = shadows.first_maps[light]; i < shadows.first_maps[light + 1] && any(wanted); ++i) {
        const MapPoint point = find_in_map(shadows.maps[i].projector, position, outwards);
        if (!any(wanted && point.inside)) continue;
        share =
            select(wanted && point.inside, filter_shadow(shadows.maps[i], point, position, outwards), share);
        wanted = wanted && !point.inside;
    }
    return share;
}

}  // namespace halation::HALATION_TARGET
