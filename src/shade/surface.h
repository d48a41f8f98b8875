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
    Float4 tangent;       // Only with a normal map. As in Mesh::tangents, but of any length.
    Float3 vertex_color;  // Only if the material's layout has it.
    TexturePoint texture_points[2];
};

// Without tangents in the file, the triangle's own: the way that u grows, and on which side of it v falls.
HALATION_INLINE Float4 tangent_from_uvs(const PlacedTriangle& triangle, const Map& map) {
    const Float2 uv1 = transform_uv_step(map, triangle.uv[map.uv_slot].to_second);
    const Float2 uv2 = transform_uv_step(map, triangle.uv[map.uv_slot].to_third);
    const Float winding = select(uv1.x * uv2.y < uv2.x * uv1.y, Float(-1.f), Float(1.f));
    const Float3 along = triangle.position.change(Float2{uv2.y, -uv1.y} * winding);
    return {along.x, along.y, along.z, -winding * triangle.handedness};
}

// Leaves `to_eye` and `normal` for normalize_surface. Unless `backs_show`, it is the front that is seen,
// whatever rounding says at a silhouette.
HALATION_INLINE Meeting interpolate_surface(const StageMaterial& material, const PlacedTriangle& triangle,
                                            const PixelRay& pixel, bool backs_show, Surface& surface) {
    const Meeting meeting = meet(triangle, pixel.ray);
    surface.position = triangle.position.at(meeting.point);
    surface.to_eye = -pixel.ray.direction;
    surface.side = select(meeting.inverse_slope > 0.f, Float(backs_show ? -1.f : 1.f), Float(1.f));
    surface.normal = triangle.normal.at(meeting.point);
    surface.face_normal = triangle.face_normal;

    find_texture_points(triangle, pixel, meeting, material.uv_slot_count, surface.texture_points);
    if (material.normal_map.texels) {
        surface.tangent = material.layout.tangent ? triangle.tangent.at(meeting.point)
                                                  : tangent_from_uvs(triangle, material.normal_map);
    }
    if (material.layout.color) surface.vertex_color = xyz(triangle.color.at(meeting.point));
    return meeting;
}

HALATION_INLINE void normalize_surface(Surface& surface) {
    surface.to_eye = normalize(surface.to_eye);
    const Float length2 = dot(surface.normal, surface.normal);
    surface.normal =
        select(length2 > 1e-20f, surface.normal * rsqrt(length2), surface.face_normal) * surface.side;
}

// A back face gets the exact opposite of the front's normal, as glTF asks.
HALATION_INLINE void bend_normal(Surface& surface, Float3 texel, float scale) {
    const Float3 normal = surface.normal, given = xyz(surface.tangent);
    const Float3 tangent = normalize(given - normal * dot(normal, given));
    const Float3 bitangent = cross(normal, tangent);
    const Float3 bent = tangent * ((texel.x * 2.f - 1.f) * scale * surface.side) +
                        bitangent * ((texel.y * 2.f - 1.f) * scale * surface.tangent.w) +
                        normal * (texel.z * 2.f - 1.f);
    surface.normal = normalize(select(dot(bent, bent) > 1e-6f, bent, normal));
}

}  // namespace halation::HALATION_TARGET
