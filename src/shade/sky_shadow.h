#pragma once

#include "shade/batch.h"
#include "shade/shadow_map.h"
#include "stage/coverage.h"

namespace halation::HALATION_TARGET {

// Of the sky's light at a point.
struct SkyShares {
    Float3 matte;
    Float mirrored;
};

// Six bits, in which the faces at an edge nearly always differ.
inline constexpr int tag_mask = 63;
HALATION_INLINE Float tag_of(Float3 normal) { return dot(normal, {8.f, 25.f, 16.5f}) + 31.5f; }

// The picture is smaller than the frame, so of four texels those on the point's own face count most (Kopf
// et al. 2007, "Joint Bilateral Upsampling").
HALATION_INLINE SkyShares look_up_sky_shadow(const SkyShadow& sky, Float3 position, Float3 outwards) {
    const Projector& to = sky.projector;
    const Float w = apply_row(to.to_w, position), per_w = 1.f / w;
    const Float x = clamp(apply_row(to.to_x, position) * per_w - 0.5f, 0.f, float(to.width) - 1.01f),
                y = clamp(apply_row(to.to_y, position) * per_w - 0.5f, 0.f, float(to.height) - 1.01f);
    const Gather corner((to_int(y) * sky.row_length + to_int(x)) << 1);
    const auto* words = reinterpret_cast<const float*>(sky.texels);
    const Float4 top = corner(words), bottom = corner(words + 2 * sky.row_length);
    if (all((bits_of(top.y) & bits_of(top.w) & bits_of(bottom.y) & bits_of(bottom.w)) == -1))
        return {splat(1.f), 1.f};

    const Float distance = apply_row(sky.to_distance, position), per_gap = per_w * (0.3f / to.pixel_size);
    const Float right = x - floor(x), below = y - floor(y), tag = tag_of(outwards);
    Float4 sum{0.f, 0.f, 0.f, 0.f};
    Float total = 0.f;
    const auto add = [&](Float its_distance, Float shares, Float weight) {
        const Float turn = 0.4f * (to_float(bits_of(its_distance) & tag_mask) - tag);
        weight = (weight + 1e-2f) * fast_reciprocal(1.f + square(turn) +
                                                    min(square((its_distance - distance) * per_gap), 1e12f));
        const Int bytes = bits_of(shares);
        total += weight;
        sum = sum + Float4{to_float(bytes & 255), to_float(bytes >> 8 & 255), to_float(bytes >> 16 & 255),
                           to_float(bytes >> 24 & 255)} *
                        weight;
    };
    add(top.x, top.y, (1.f - right) * (1.f - below)), add(top.z, top.w, right * (1.f - below));
    add(bottom.x, bottom.y, (1.f - right) * below), add(bottom.z, bottom.w, right * below);
    const Float4 roots = sum * (1.f / (255.f * total));
    return {xyz(roots) * xyz(roots), square(roots.w)};
}

// Light goes to and fro in a hollow whose sides have this albedo (Stewart and Langer 1997, "Toward Accurate
// Recovery of Shape from Shading under Diffuse Lighting").
HALATION_INLINE Float with_bounces(Float share, Float albedo) {
    return share / max(1.f - min(albedo, 1.f) * (1.f - share), 1e-6f);
}

// It casts no shadow in the maps, and is not in the picture of the sky's.
HALATION_INLINE bool passes_for_glass(const StageMaterial& material) {
    return (material.shows_scenery || material.has_glass) && material.scalars[transmission] >= 0.5f;
}

// Where a material's own occlusion map darkens a hollow too, the darker of the two counts.
HALATION_LOOP SkyShares shadowed_sky_shares(const SkyShadow& sky, const ShadingBatch& batch, int i,
                                            Int instance) {
    const Surface& surface = batch.surfaces[i];
    const auto [matte, mirrored] =
        look_up_sky_shadow(sky, surface.position, surface.face_normal * surface.side);
    if (all(min(smallest(matte), mirrored) == 1.f)) return {matte, mirrored};
    const Bsdf& bsdf = batch.bsdf(i);
    const auto [glossy, broad] = albedo_of(batch.material, bsdf, batch.views[i]);
    const Float3 albedo = glossy + broad;
    const Float per_map = 1.f / max(bsdf.occlusion, 1e-6f);
    const auto share = [&](Float open, Float its_albedo) {
        return select(instance < sky.first_stroke, min(with_bounces(open, its_albedo) * per_map, 1.f),
                      Float(1.f));
    };
    return {{share(matte.x, albedo.x), share(matte.y, albedo.y), share(matte.z, albedo.z)},
            share(mix(mirrored, average(matte), bsdf.roughness), average(albedo))};
}

// For a vector of surfaces that the camera sees.
HALATION_INLINE SkyShares sky_shares(const SkyShadow& sky, const ShadingBatch& batch, int i, Int instance) {
    // The picture has what lies behind such a surface, and that shadow would show on it in blocks.
    const bool is_faint = batch.material.alpha_mode == AlphaMode::blend && batch.material.alpha < solid_alpha;
    if (!sky.texels || is_faint || passes_for_glass(batch.material)) return {splat(1.f), 1.f};
    return shadowed_sky_shares(sky, batch, i, instance);
}

}  // namespace halation::HALATION_TARGET
