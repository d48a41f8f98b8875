#pragma once

// Random numbers, and directions made from them.
#include "core/lane_vectors.h"

namespace halation::HALATION_TARGET {

// Each bit of the result depends on every bit of x. The constants are those of MurmurHash3's finaliser.
HALATION_INLINE Bits hash(Bits x) {
    x = (x ^ x >> 16) * 0x85ebca6bU;
    x = (x ^ x >> 13) * 0xc2b2ae35U;
    return x ^ x >> 16;
}

// From 0 up to, but not including, 1.
HALATION_INLINE Float unit_float(Bits x) { return to_float(as_int(x >> 8)) * 0x1p-24f; }

HALATION_INLINE Bits reverse_bits(Bits x) {
    x = (x >> 1 & 0x55555555U) | (x & 0x55555555U) << 1;
    x = (x >> 2 & 0x33333333U) | (x & 0x33333333U) << 2;
    x = (x >> 4 & 0x0f0f0f0fU) | (x & 0x0f0f0f0fU) << 4;
    x = (x >> 8 & 0x00ff00ffU) | (x & 0x00ff00ffU) << 8;
    return x >> 16 | x << 16;
}

// Pairs of numbers that cover the unit square evenly over a pixel's samples: the first two Sobol dimensions,
// shuffled and Owen-scrambled anew for each pair (Burley 2020, "Practical Hash-based Owen Scrambling").
class Sampler {
public:
    Sampler() = default;
    // `seed` is the same for all of a pixel's samples, and `index` counts them.
    HALATION_INLINE Sampler(Bits seed, Bits index) : seed_(seed), reversed_index_(reverse_bits(index)) {}

    [[nodiscard]] HALATION_INLINE Float2 pair(uint32_t dimension) const {
        const Bits seed = hash(seed_ + dimension * 0x9e3779b9U);
        const Bits index = reverse_bits(scramble(reversed_index_, seed));
        // The second dimension's generator is Pascal's triangle modulo 2, which factors into five steps.
        Bits second = index ^ index >> 16;
        second = second ^ (second >> 8 & 0x00ff00ffU);
        second = second ^ (second >> 4 & 0x0f0f0f0fU);
        second = second ^ (second >> 2 & 0x33333333U);
        second = second ^ (second >> 1 & 0x55555555U);
        return {unit_float(reverse_bits(scramble(index, hash(seed + 1U)))),
                unit_float(reverse_bits(scramble(second, hash(seed + 2U))))};
    }

private:
    // A permutation in which each bit depends only on lower ones: Owen's scrambling, on reversed bits.
    static HALATION_INLINE Bits scramble(Bits x, Bits seed) {
        x = x + seed;
        x = x ^ x * 0x6c50b47cU;
        x = x ^ x * 0xb82f1e52U;
        x = x ^ x * 0xc7afe638U;
        return x ^ x * 0x8d22f6e6U;
    }

    Bits seed_, reversed_index_;
};

// What is left of a random number that fell between `low` and `low + width`, to be used again.
HALATION_INLINE Float reuse(Float u, Float low, Float width) {
    return clamp((u - low) / width, 0.f, 1 - 0x1p-24f);
}

// Axes about a unit vector (Duff et al. 2017, "Building an Orthonormal Basis, Revisited").
struct Axes {
    Float3 x, y, z;

    HALATION_INLINE explicit Axes(Float3 up) : z(up) {
        const Float sign = select(z.z < 0.f, Float(-1.f), Float(1.f));
        const Float a = -1.f / (sign + z.z), b = z.x * z.y * a;
        x = {1.f + sign * square(z.x) * a, sign * b, -sign * z.x};
        y = {b, sign + square(z.y) * a, -z.y};
    }

    // The two must be at right angles.
    HALATION_INLINE Axes(Float3 up, Float3 first) : x(first), y(cross(up, first)), z(up) {}

    [[nodiscard]] HALATION_INLINE Float3 to_world(Float3 v) const { return x * v.x + y * v.y + z * v.z; }
    [[nodiscard]] HALATION_INLINE Float3 to_local(Float3 v) const {
        return {dot(v, x), dot(v, y), dot(v, z)};
    }
};

// The unit vector at height z, turned about Z.
HALATION_INLINE Float3 on_sphere(Float z, Float turns) {
    const Float radius = sqrt(max(1.f - square(z), 0.f));
    return {radius * cos_turns(turns), radius * sin_turns(turns), z};
}

// Its density is z / pi.
HALATION_INLINE Float3 sample_cosine(Float2 u) { return on_sphere(sqrt(1.f - u.y), u.x); }

// The normal of a GGX microfacet, in proportion to how much of it the eye sees (Dupuy and Benyoub 2023,
// "Sampling Visible GGX Normals with Spherical Caps").
HALATION_INLINE Float3 sample_visible_normal(Float3 to_eye, Float2 alpha, Float2 u) {
    const Float3 stretch{alpha.x, alpha.y, 1.f}, stretched = normalize(to_eye * stretch);
    return normalize((on_sphere(1.f - u.y * (1.f + stretched.z), u.x) + stretched) * stretch);
}

// Barycentric coordinates, evenly (Heitz 2019, "A Low-Distortion Map Between Triangle and Square").
HALATION_INLINE Float2 sample_triangle(Float2 u) {
    const Float shift = 0.5f * min(u.x, u.y);
    return {u.x - shift, u.y - shift};
}

// The weight of a sample drawn with density `own`, where another technique has `other` (Veach 1997).
HALATION_INLINE Float power_heuristic(Float own, Float other) {
    return saturate(1.f / (1.f + square(other / own)));
}

}  // namespace halation::HALATION_TARGET
