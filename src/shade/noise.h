#pragma once

// Perlin 1985, "An Image Synthesizer", with the smoother blend of his "Improving Noise" (2002).
#include "core/sampling.h"

namespace halation::HALATION_TARGET {

// Each point of the integer lattice has a random gradient. The mean is 0, and the variance 1.
HALATION_INLINE Float gradient_noise(Float3 point, uint32_t seed) {
    constexpr uint32_t x_step = 0x8da6b343U, y_step = 0xd8163841U, z_step = 0xcb1ab31fU;
    constexpr float deviation = 0.191f;  // Where a gradient's components are even from -1 to 1.
    point = each(point, [](Float x) { return clamp(x, -1e9f, 1e9f); });
    const Float3 cell = each(point, [](Float x) { return floor(x); }), within = point - cell;
    const Float3 blend = each(within, [](Float t) { return t * t * t * (10.f + t * (6.f * t - 15.f)); });
    const Bits first = as_bits(to_int(cell.x)) * x_step + as_bits(to_int(cell.y)) * y_step +
                       as_bits(to_int(cell.z)) * z_step + seed;
    const auto corner = [&](uint32_t x, uint32_t y, uint32_t z) {
        const Bits bits = hash(first + (x * x_step + y * y_step + z * z_step));
        return dot(Float3{to_float(as_int(bits)), to_float(as_int(bits << 10)), to_float(as_int(bits << 20))},
                   within - Float3{float(x), float(y), float(z)});
    };
    const auto edge = [&](uint32_t y, uint32_t z) { return mix(corner(0, y, z), corner(1, y, z), blend.x); };
    const auto face = [&](uint32_t z) { return mix(edge(0, z), edge(1, z), blend.y); };
    return mix(face(0), face(1), blend.z) * (0x1p-31f / deviation);
}

// A number over a pixel: its mean, and its variance.
struct Spread {
    Float mean, variance;
};

// Octaves of noise, with a variance of 1 in all. Those too fine for a pixel of this `width` fade to their
// mean (Norton et al. 1982, "Clamping"), and what they would have added goes into the variance.
HALATION_LOOP Spread fractal_noise(Float3 point, Float width, int octaves, uint32_t seed) {
    constexpr float finer = 2.6f, fainter = 0.5f;
    Spread sum{0.f, 0.f};
    float amplitude = 1, total = 0;
    for (int octave = 0; octave < octaves; ++octave) {
        // A turn and a shift, so that the lattice lines up with no face and no other octave.
        point = Float3{point.x - 4.f * point.y + 8.f * point.z, 8.f * point.x + 4.f * point.y + point.z,
                       7.f * point.y - 4.f * point.x + 4.f * point.z} *
                    (1 / 9.f) +
                Float3{0.37f, 0.61f, 0.23f};
        const Float kept = saturate(1.6f - 2.f * width);
        if (any(kept > 0.f))
            sum.mean += gradient_noise(point, (seed + uint32_t(octave) * 0x01000193U) * 0x9e3779b9U) *
                        (kept * amplitude);
        // Noise's slope has a variance of about 9, and a box's is a twelfth of its width squared.
        sum.variance += clamp(0.75f * square(width), 1.f - square(kept), 1.f) * (amplitude * amplitude);
        total += amplitude * amplitude;
        point = point * finer, width *= finer, amplitude *= fainter;
    }
    return {sum.mean * (1 / sqrtf(total)), sum.variance * (1 / total)};
}

}  // namespace halation::HALATION_TARGET
