#pragma once

// KHR_materials_anisotropy: GGX that is rougher along one direction, as brushed metal is. It is the isotropic
// lobe on a surface that has been squeezed along that direction (Heitz 2014, "Understanding the
// Masking-Shadowing Function", section 5).
#include "core/sampling.h"
#include "shade/lobes.h"
#include "shade/surface.h"

namespace halation::HALATION_TARGET {

struct Grain {
    Grain() = default;
    // `heading` is in tangent space. `alpha2` holds across the grain.
    HALATION_INLINE Grain(const Surface& surface, Float2 heading, Float strength, Float alpha2) {
        const Float3 wanted = along_surface(surface, heading);
        const Mask defined = dot(wanted, wanted) > 1e-12f;
        direction = select(defined, normalize(wanted), Axes(surface.normal).x);
        const Float across = sqrt(alpha2);
        alpha = mix(across, 1.f, select(defined, square(saturate(strength)), Float(0.f)));
        squeeze = across / alpha;
    }

    // As ggx_masking. `along` is the direction's cosine with the grain.
    [[nodiscard]] HALATION_INLINE Float masking(Float isotropic, Float along) const {
        return sqrt(square(isotropic) + square(alpha * along) * (1.f - square(squeeze)));
    }

    // As ggx_density. `half` need not be of unit length. The lobe may be so narrow across the grain that
    // cosines alone would lose it in rounding.
    [[nodiscard]] HALATION_INLINE Float density(Float3 normal, Float3 half) const {
        const Float across = alpha * squeeze;
        const Float spread = square(dot(half, direction) * squeeze) +
                             square(dot(half, cross(normal, direction))) + square(dot(half, normal) * across);
        return (1 / pi) * square(across * dot(half, half)) * squeeze / (square(spread) + 1e-36f);
    }

    // Of the isotropic lobe that loses about as much light.
    [[nodiscard]] HALATION_INLINE Float mean_roughness() const {
        return sqrt(alpha * sqrt(0.5f + 0.5f * square(squeeze)));
    }

    Float3 direction;
    Float alpha;    // Along it.
    Float squeeze;  // The alpha across it, over that.
};

}  // namespace halation::HALATION_TARGET
