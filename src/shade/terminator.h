#pragma once

// A coarse mesh shadows itself in blocks where its smoothed normals still face the light. Light that grazes
// it is tested instead above the vertices' tangent planes (Hanika 2021, "Hacking the Shadow Terminator").
#include "shade/surface.h"

namespace halation::HALATION_TARGET {

HALATION_INLINE Float3 lift_to_smooth_surface(const PlacedTriangle& placed, const Meeting& meeting,
                                              const Surface& surface) {
    const auto above_corner = [&](Float2 corner, Float weight) {
        const Float3 normal = placed.normal.at(corner) * surface.side;
        const Float depth = -dot(placed.position.change(meeting.point - corner), normal);
        return normal * (weight * max(depth, 0.f) * fast_reciprocal(dot(normal, normal) + 1e-30f));
    };
    const Float2 point = meeting.point;
    return above_corner({0.f, 0.f}, 1.f - point.x - point.y) + above_corner({1.f, 0.f}, point.x) +
           above_corner({0.f, 1.f}, point.y);
}

// The share of the lift that light from this direction needs.
HALATION_INLINE Float grazing(Float3 outwards, Float3 to_light) {
    return saturate(1.f - 4.f * dot(outwards, to_light));
}

}  // namespace halation::HALATION_TARGET
