#pragma once

// From a hit to a point on a surface, and the way that it faces.
#include "stage/texture.h"

namespace halation::HALATION_TARGET {

struct Surface {
    Float3 position;
    Float3 to_eye;        // Of unit length.
    Float3 normal;        // Of unit length, on the side that is seen.
    Float3 face_normal;   // Of unit length, on the front.
    Float side;           // 1 on a front face, -1 on a back face.
    Float4 tangent;       // Only if the material has_tangent. As in Mesh::tangents, but of any length.
    Float3 vertex_color;  // Only if the material's layout has it.
    Float3 coat_normal;   // Only with a coat. As `normal`.
    TexturePoint texture_points[max_uv_slots];
    Float3 position_dx, position_dy;  // Only with decor. From one pixel to the next.
    Int instance;                     // Likewise.
};

// Without tangents in the file, the triangle's own: the way that u grows, and on which side of it v falls.
HALATION_INLINE Float4 tangent_from_uvs(const PlacedTriangle& triangle, const Map& map) {
    const Float2 uv1 = transform_uv_step(map, triangle.uv[map.uv_slot].to_second);
    const Float2 uv2 = transform_uv_step(map, triangle.uv[map.uv_slot].to_third);
    const Float winding = select(uv1.x * uv2.y < uv2.x * uv1.y, Float(-1.f), Float(1.f));
    const Float3 along = triangle.position.change(Float2{uv2.y, -uv1.y} * winding);
    return {along.x, along.y, along.z, -winding * triangle.handedness};
}

// The most that a caller's materials have. A loop that is compiled for less runs faster.
enum class Dressing : uint8_t { bare, maps, decor };

// Leaves `to_eye` and `normal` for normalize_surface. Unless `backs_show`, it is the front that is seen,
// whatever rounding says at a silhouette.
template <Dressing Most = Dressing::decor>
HALATION_INLINE Meeting interpolate_surface(const StageMaterial& material, const PlacedTriangle& triangle,
                                            const PixelRay& pixel, bool backs_show, Surface& surface) {
    const Meeting meeting = meet(triangle, pixel.ray);
    surface.position = triangle.position.at(meeting.point);
    surface.to_eye = -pixel.ray.direction;
    surface.side = select(meeting.inverse_slope > 0.f, Float(backs_show ? -1.f : 1.f), Float(1.f));
    surface.normal = triangle.normal.at(meeting.point);
    surface.face_normal = triangle.face_normal;
    if (Most == Dressing::bare) return meeting;

    find_texture_points(triangle, pixel, meeting, material.uv_slot_count, surface.texture_points);
    if (material.has_tangent) {
        surface.tangent = material.layout.tangent ? triangle.tangent.at(meeting.point)
                                                  : tangent_from_uvs(triangle, material.tangent_map);
    }
    if (material.layout.color) surface.vertex_color = xyz(triangle.color.at(meeting.point));
    if (Most == Dressing::decor && material.decor) {
        surface.position_dx =
            triangle.position.change(meeting_change(triangle, pixel.ray, meeting, pixel.dx));
        surface.position_dy =
            triangle.position.change(meeting_change(triangle, pixel.ray, meeting, pixel.dy));
        surface.instance = triangle.instance;
    }
    return meeting;
}

HALATION_INLINE void normalize_surface(Surface& surface) {
    surface.to_eye = normalize(surface.to_eye);
    const Float length2 = dot(surface.normal, surface.normal);
    surface.normal =
        select(length2 > 1e-20f, surface.normal * rsqrt(length2), surface.face_normal) * surface.side;
}

// From tangent space, along `tangent` and the bitangent. A back face gets the opposite of the front's.
HALATION_INLINE Float3 along_surface(const Surface& surface, Float2 step) {
    const Float3 normal = surface.normal, given = xyz(surface.tangent);
    const Float3 tangent = normalize(given - normal * dot(normal, given));
    return tangent * (step.x * surface.side) + cross(normal, tangent) * (step.y * surface.tangent.w);
}

HALATION_INLINE Float3 bent_normal(const Surface& surface, Float3 texel, float scale) {
    const Float3 bent = along_surface(surface, Float2{texel.x * 2.f - 1.f, texel.y * 2.f - 1.f} * scale) +
                        surface.normal * (texel.z * 2.f - 1.f);
    return normalize(select(dot(bent, bent) > 1e-6f, bent, surface.normal));
}

// A normal that was interpolated or bent may face away from the eye; it is then taken as seen edge-on.
HALATION_INLINE Float cosine_to_eye(const Surface& surface) {
    return clamp(dot(surface.normal, surface.to_eye), 1e-4f, 1.f);
}

// For sampling, such a normal is turned back just enough.
HALATION_INLINE Float3 facing(Float3 normal, Float3 to_eye) {
    return normalize(normal + to_eye * max(0.01f - dot(normal, to_eye), 0.f));
}

}  // namespace halation::HALATION_TARGET
