#pragma once

// The shapes of which materials are made. Without a grain they depend only on three cosines: of the eye
// and of the light with the normal, and of the two with each other.
#include "core/lane_vectors.h"
#include "stage/fresnel.h"
#include "stage/tables.h"

namespace halation::HALATION_TARGET {

// See stage/tables.h.
HALATION_INLINE Int table_row(Float roughness) {
    return to_index(saturate(roughness) * float(tables::roughness_steps)) * tables::row_words;
}

class LobeTable {
public:
    // If `only_row` is given, all lanes will ask for that row.
    HALATION_INLINE LobeTable(const float* table, const Int* only_row)
        : table_(table), in_registers_(only_row && lane_count == tables::cosine_steps) {
        if (in_registers_) row_ = Gather(*only_row + (lane_index() << 2))(table);
    }

    // The cosine must lie between 0 and 1.
    HALATION_INLINE Float2 operator()(Int row, Float cosine) const {
        const Float position = float(tables::cosine_steps) * cosine * fast_rsqrt(max(cosine, 1e-30f));
        const Float cell = min(floor(position), tables::cosine_steps - 1.f), fraction = position - cell;
        const Int index = to_index(cell);
        const Float4 values = in_registers_ ? Float4{permute(row_.x, index), permute(row_.y, index),
                                                     permute(row_.z, index), permute(row_.w, index)}
                                            : Gather(row + (index << 2))(table_);
        return {values.x + values.z * fraction, values.y + values.w * fraction};
    }

private:
    const float* table_;
    bool in_registers_;
    Float4 row_{};
};

HALATION_INLINE Float2 table_means(const float* table, Int row) {
    const Float4 means = look_up(table, row + (tables::row_words - 4));
    return {means.x, means.y};
}

// Eye + light, which the microfacets that mirror one into the other face. Its length cancels in every use.
struct HalfVector {
    Float length2, height2;

    [[nodiscard]] HALATION_INLINE Float radius2() const { return max(length2 - height2, 0.f); }

    // How far Schlick's Fresnel term has gone from f0 towards f90.
    [[nodiscard]] HALATION_INLINE Float schlick_weight() const {
        const Float versine = 1.f - 0.5f * length2 * fast_rsqrt(length2);
        return square(square(versine)) * versine;
    }
};

HALATION_INLINE HalfVector half_vector(Float cos_view, Float cos_light, Float cos_between) {
    return {max(2.f * cos_between + 2.f, 1e-8f), square(cos_view + cos_light)};
}

struct Scattering {
    Float3 value;  // The BSDF times the light's cosine.
    Float pdf;     // Of sampling that direction, over solid angle.
};

HALATION_INLINE Float ggx_alpha2(Float roughness) {
    return square(max(square(roughness), tables::ggx_min_alpha));
}

// cosine (1 + 2 Lambda), in the terms of Heitz 2014, "Understanding the Masking-Shadowing Function".
HALATION_INLINE Float ggx_masking(Float alpha2, Float cosine) {
    const Float squared = alpha2 + (1.f - alpha2) * square(cosine);
    return squared * fast_rsqrt(squared);
}

// GGX with height-correlated Smith masking, as in appendix B of the glTF 2.0 specification; no Fresnel term.
HALATION_INLINE Float ggx_lobe(Float alpha2, const HalfVector& half, Float cos_view, Float view_masking,
                               Float cos_light, Float light_masking) {
    const Float spread = half.radius2() + alpha2 * half.height2;
    const Float masking = cos_light * view_masking + cos_view * light_masking;
    return (0.5f / pi) * alpha2 * square(half.length2) * fast_reciprocal(square(spread) * masking + 1e-36f);
}

// The density of the microfacets' normals.
HALATION_INLINE Float ggx_density(Float alpha2, const HalfVector& half) {
    return (1 / pi) * alpha2 * square(half.length2) /
           (square(half.radius2() + alpha2 * half.height2) + 1e-36f);
}

// Of the directions that sample_visible_normal's microfacets reflect.
HALATION_INLINE Float ggx_pdf(Float density, Float cos_view, Float view_masking) {
    return 0.5f * density / (cos_view + view_masking);
}

HALATION_INLINE Float3 reflect(Float3 to_eye, Float3 normal) {
    return normal * (2.f * dot(normal, to_eye)) - to_eye;
}

HALATION_INLINE Float3 refract(Float3 to_eye, Float3 normal, Float eta, Float cos_inside) {
    return normal * (dot(normal, to_eye) / eta - cos_inside) - to_eye * (1.f / eta);
}

// Dispersion needs a spectrum. Hues from -1.5 to 1.5 stand for one: pure red at -1, green at 0, blue at 1.
// Each channel's integral is 1.
HALATION_INLINE Float3 channel_of_hue(Float hue) {
    return {saturate(-hue), saturate(1.f - abs(hue)), saturate(hue)};
}

// Fibres that stand up from the surface (Conty and Kulla 2017, "Production Friendly Microfacet Sheen BRDF").
HALATION_INLINE Float sheen_lobe(Float inverse_alpha, const HalfVector& half, Float cos_view,
                                 Float view_masking, Float cos_light, Float light_masking) {
    const Float density = (2.f + inverse_alpha) * (0.5f / pi) *
                          power(max(half.radius2() / half.length2, 1e-30f), 0.5f * inverse_alpha);
    return density / (4.f * (cos_light * view_masking + cos_view * light_masking));
}

}  // namespace halation::HALATION_TARGET
