#pragma once

// From a hit to a point on a surface, with its material's values there.
#include "stage/texture.h"

namespace halation::HALATION_TARGET {

struct Surface {
    Float3 position;
    Float3 to_eye;   // Of unit length.
    Float3 normal;   // Of unit length, on the side that is seen.
    Float3 face_normal; // Of unit length, on the front.
 Float side;      // 1 on a front face, -1 on a back face.
    Float4 tangent;  // Only with a normal map. As in Mesh::tangents, but of any length.
    TexturePoint texture_points[2];

    Float3 color, emission;
    Float metallic, roughness, occlusion;
};

// Without tangents in the file, the triangle's own: the way that u grows, and on which side of it v falls.
HALATION_INLINE Float4 tangent_from_uvs(const PlacedTriangle& triangle, const Map& map) {
    const Float2 uv1 = transform_uv_step(map, triangle.uv[map.uv_slot].to_second);
    const Float2 uv2 = transform_uv_step(map, triangle.uv[map.uv_slot].to_third);
    const Float winding = select(uv1.x * uv2.y < uv2.x * uv1.y, Float(-1.f), Float(1.f));
    const Float3 along = triangle.position.change(Float2{uv2.y, -uv1.y} * winding);
    return {along.x, along.y, along.z, -winding * triangle.handedness};
}

// What depends on the triangle. `to_eye` and `normal` are not yet of unit length.
HALATION_INLINE void interpolate_surface(const StageMaterial& material, const PlacedTriangle& triangle, const PixelRay& pixel, Surface& surface) {
    const Meeting meeting = meet(triangle, pixel.ray);
    surface.position = triangle.position.at(meeting.point);
    surface.to_eye = -pixel.ray.direction;
    // A single-sided face is only ever seen from the front, whatever rounding says at a silhouette.
    surface.side = select(meeting.inverse_slope > 0.f, Float(material.double_sided ? -1.f : 1.f), Float(1.f));
    surface.normal = triangle.normal.at(meeting.point);
    surface.face_normal = triangle.face_normal;

    find_texture_points(triangle, pixel, meeting, material.uv_slot_count, surface.texture_points);
    if (material.normal_map.texels) {
        surface.tangent = material.layout.tangent ? triangle.tangent.at(meeting.point) : tangent_from_uvs(triangle, material.normal_map);
    }
    surface.color = splat(material.color);
    if (material.layout.color) surface.color *= xyz(triangle.color.at(meeting.point));
}

// The rest, but for the maps.
HALATION_INLINE void complete_surface(const StageMaterial& material, Surface& surface) {
    surface.to_eye = normalize(surface.to_eye);
    const Float length2 = dot(surface.normal, surface.normal);
    surface.normal = select(length2 > 1e-20f, surface.normal * rsqrt(length2), surface.face_normal) * surface.side;
    surface.emission = splat(material.emission);
    surface.metallic = material.metallic;
    surface.roughness = material.roughness;
    surface.occlusion = 1.f;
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

HALATION_LOOP void find_footprints(const Map& map, const Surface* surfaces, int count, Footprint* __restrict footprints) {
    for (int i = 0; i < count; ++i) find_footprint(map, surfaces[i].texture_points[map.uv_slot], footprints[i]);
}

template <class Apply>
HALATION_LOOP void apply_map(const Footprint* footprints, int count, Surface* __restrict surfaces, Apply apply) {
    for (int i = 0; i < count; ++i) apply(surfaces[i], footprints[i]);
}

template <int MaxCount>
HALATION_INLINE void apply_maps(const StageMaterial& material, Surface* surfaces, int count) {
    Footprint footprints[MaxCount];
    int placement = -1;
    const auto with_map = [&](const Map& map, auto apply) {
        if (!map.texels) return;
        if (map.placement != placement) find_footprints(map, surfaces, count, footprints);
        placement = map.placement;
        apply_map(footprints, count, surfaces, apply);
    };

    with_map(material.color_map, [&](Surface& surface, const Footprint& footprint) {
        surface.color *= filter_color(material.color_map, footprint);
    });
    with_map(material.emission_map, [&](Surface& surface, const Footprint& footprint) {
        surface.emission *= filter_color(material.emission_map, footprint);
    });
    with_map(material.normal_map, [&](Surface& surface, const Footprint& footprint) {
        bend_normal(surface, filter_data(material.normal_map, footprint), material.normal_scale);
    });
    for (int i = 0; i < material.packed_map_count; ++i) {
        const PackedMap& packed = material.packed_maps[i];
        with_map(packed.map, [&](Surface& surface, const Footprint& footprint) {
            const Float3 texel = filter_data(packed.map, footprint);
            if (packed.occlusion) surface.occlusion = mix(1.f, texel.x, material.occlusion_strength);
            if (packed.roughness) surface.roughness *= texel.y;
            if (packed.metallic) surface.metallic *= texel.z;
        });
    }
}

}  // namespace halation::HALATION_TARGET
