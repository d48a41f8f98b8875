#pragma once

// Conductors and measured BRDFs, whose lobes glTF lacks. Few scenes have them, so all their code is out of
// line, and other materials pay a branch or nothing.
#include "shade/decor.h"
#include "shade/lobes.h"

namespace halation::HALATION_TARGET {

struct Bsdf;
struct Outlook;

HALATION_INLINE bool has_own_lobes(const StageMaterial& material) {
    return material.has_conductor || material.measured;
}

// A metal's values at a vector of surfaces.
struct MetalFinish {
    Float3 color, f0;  // Before and after any film.
    Float share, film_nanometres;
};

// Finishes a Bsdf that was made as glTF's, before any coat. A conductor's highlight leaves f0 and f90, for
// `conductor` to carry. A table's stand-in takes the place of all the lobes.
HALATION_SHARED void give_own_lobes(const StageData& stage, const StageMaterial& material,
                                    const Surface& surface, const MetalFinish& metal, Bsdf& bsdf);

// What multiplies the material's `color`, head-on.
HALATION_SHARED Float3 own_color(const StageMaterial& material);

// What a conductor adds to evaluate().
HALATION_SHARED Float3 conductor_lobe(const StageMaterial& material, const Bsdf& bsdf, const Outlook& view,
                                      const Outlook& light, const HalfVector& half, Float glossy);

HALATION_SHARED Scattering evaluate_measured(const StageMaterial& material, const Surface& surface,
                                             const Bsdf& bsdf, Float3 to_light);

// The direction may be below the surface.
HALATION_SHARED Float3 sample_measured(const StageMaterial& material, const Surface& surface, Float2 u);

// For either kind: the BRDF below the coat, times the light's cosine.
HALATION_SHARED Float3 evaluate_own_lobes(const StageData& stage, const StageMaterial& material,
                                          const Surface& surface, const Bsdf& bsdf, const Outlook& view,
                                          Float3 to_light);

}  // namespace halation::HALATION_TARGET
