#pragma once

// KHR_materials_iridescence. Light bounces to and fro in a film, and the waves that come out interfere.
// Summed over the spectrum, each order of bounces is a sample of the eye's sensitivity in Fourier space
// (Belcour and Barla 2017, "A Practical Extension to Microfacet Theory for the Modeling of Varying
// Iridescence").
#include "core/lane_vectors.h"

namespace halation::HALATION_TARGET {

HALATION_INLINE Float schlick_weight(Float cosine) { return square(square(1.f - cosine)) * (1.f - cosine); }

// The colour of fringes between two waves, one of which has come `nanometres` further. The paper fits CIE's X
// with two Gaussians over wave number, and Y and Z with one each.
HALATION_INLINE Float3 fringe_color(Float nanometres) {
    const auto gaussian = [&](float area, float centre, float decay) {
        return area * cos_turns(centre * nanometres) * power_of_two(-decay * square(nanometres));
    };
    const Float3 xyz{gaussian(0.84659f, 1.6810e-3f, 2.4649e-7f) + gaussian(0.15387f, 2.2399e-3f, 2.5791e-7f),
                     gaussian(1.00022f, 1.7953e-3f, 5.2995e-7f), gaussian(1.00112f, 2.2084e-3f, 3.7659e-7f)};
    return {dot(xyz, {3.2404542f, -1.5371385f, -0.4985314f}), dot(xyz, {-0.9692660f, 1.8760108f, 0.0415560f}),
            dot(xyz, {0.0556434f, -0.2040259f, 1.0572252f})};
}

// What a film reflects, in air, over a base that would reflect `base_f0` head-on.
HALATION_INLINE Float3 film_reflectance(float ior, Float nanometres, Float3 base_f0, Float cosine) {
    const Float cos_inside = sqrt(1.f - (1.f - square(cosine)) / (ior * ior));
    const Float top = mix(square((ior - 1) / (ior + 1)), 1.f, schlick_weight(cosine));
    const Float delay = 2 * ior * nanometres * cos_inside;
    const Float3 first = fringe_color(delay), second = fringe_color(2.f * delay);

    const auto channel = [&](Float f0, Float first_order, Float second_order) {
        const Float root = sqrt(clamp(f0, 0.f, 0.9999f)), base_ior = (1.f + root) / (1.f - root);
        const Float bottom =
            mix(square((base_ior - ior) / (base_ior + ior)), 1.f, schlick_weight(cos_inside));
        const Float round_trip = min(top * bottom, 0.9999f);
        const Float from_below = square(1.f - top) * bottom / (1.f - round_trip);
        // A wave is turned over where it is reflected by a denser medium.
        const Float amplitude = sqrt(round_trip) * select(base_ior < ior, Float(1.f), Float(-1.f));
        return saturate(top + from_below +
                        2.f * (from_below - 1.f + top) * amplitude *
                            (first_order + amplitude * second_order));
    };
    return {channel(base_f0.x, first.x, second.x), channel(base_f0.y, first.y, second.y),
            channel(base_f0.z, first.z, second.z)};
}

// The f0 with which Schlick's term reflects `reflectance` at this cosine.
HALATION_INLINE Float3 f0_that_reflects(Float3 reflectance, Float cosine) {
    const Float weight = min(schlick_weight(cosine), 0.99f);
    return each(reflectance, [&](Float value) { return saturate((value - weight) / (1.f - weight)); });
}

}  // namespace halation::HALATION_TARGET
