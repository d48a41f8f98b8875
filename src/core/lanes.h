#pragma once

// Kernels are written once over `Float`, `Int` and `Mask`, which hold `lane_count` values each: one on a GPU
// and in plain C++, up to 16 with SIMD. The build compiles them once per instruction set, and names the
// namespace for each in HALATION_TARGET. core/lanes_scalar.h is the vocabulary, and says what each word
// means.
#include <bit>

#if defined(__CUDACC__)
#define HALATION_INLINE __host__ __device__ __forceinline__
#elif defined(NDEBUG)
#define HALATION_INLINE inline __attribute__((always_inline))
#else
#define HALATION_INLINE inline
#endif

// For a loop over a batch. It stays a function of its own, with registers of its own and its name in a
// profile.
#if defined(__CUDACC__)
#define HALATION_LOOP HALATION_INLINE
#else
#define HALATION_LOOP [[gnu::noinline, gnu::flatten]] inline
#endif

// HALATION_CALLED is for a function that is large or calls itself, and so is not to be copied into its
// callers. HALATION_SHARED is for one that is defined in another file, which a device's program includes.
#if defined(__CUDA_ARCH__)
#define HALATION_CALLED __host__ __device__ __noinline__ inline
#define HALATION_SHARED HALATION_CALLED
#elif defined(__CUDACC__)
#define HALATION_CALLED __host__ __device__ inline
#define HALATION_SHARED HALATION_CALLED
#elif defined(HALATION_DEVICE)
#define HALATION_CALLED inline
#define HALATION_SHARED inline
#else
#define HALATION_CALLED [[gnu::noinline]] inline
#define HALATION_SHARED
#endif

#ifndef HALATION_TARGET
#define HALATION_TARGET scalar
#endif

#ifdef HALATION_SIMD
#include "core/lanes_simd.h"
#else
#include "core/lanes_scalar.h"
#endif

namespace halation::HALATION_TARGET {

// Code for a GPU, or for the tests that stand in for one: each thread has one ray, and nothing calls itself.
#ifdef HALATION_DEVICE
inline constexpr bool on_device = true;
#else
inline constexpr bool on_device = false;
#endif

inline constexpr float pi = 3.14159265358979f;

// NaN comes out as `low`, so the result is safe to turn into an index.
HALATION_INLINE Float clamp(Float x, Float low, Float high) { return min(max(x, low), high); }
HALATION_INLINE Float saturate(Float x) { return clamp(x, 0.f, 1.f); }
HALATION_INLINE Float square(Float x) { return x * x; }
HALATION_INLINE Float mix(Float a, Float b, Float t) { return a + (b - a) * t; }

// round_to_int for 0 <= x < 2^23, and quicker: adding 2^23 leaves the nearest integer in the mantissa.
HALATION_INLINE Int to_index(Float x) { return bits_of(x + 0x1p23f) & 0x7fffff; }

HALATION_INLINE bool same_in_all_lanes(Int x) { return all(x == first_lane(x)); }

// Within 0.008, and exact at powers of two: the exponent, plus a parabola through the mantissa.
HALATION_INLINE Float rough_log2(Float x) {
    const Float mantissa = to_float(bits_of(x) & 0x7fffff) * 0x1p-23f;
    return to_float(bits_of(x)) * 0x1p-23f - 127.f + 0.346f * mantissa * (1.f - mantissa);
}

// Within 2e-5, for normal positive x: the exponent, plus the series of atanh for the mantissa.
HALATION_INLINE Float log_base2(Float x) {
    const Float mantissa = float_from_bits((bits_of(x) & 0x7fffff) | 0x3f000000);  // From 1/2 to 1.
    const Float t = (mantissa - 1.f) / (mantissa + 1.f), t2 = square(t);
    return to_float((bits_of(x) >> 23) - 126) +
           t * (2.8853901f + t2 * (0.9617967f + t2 * (0.5770780f + t2 * (0.4121986f + t2 * 0.3205989f))));
}

// 2 to the power x, for x <= 0, within 4e-6 of itself: a whole power, times a Taylor series.
HALATION_INLINE Float power_of_two(Float x) {
    const Float exponent = clamp(x, -126.f, 0.f), whole = floor(exponent + 0.5f),
                f = (exponent - whole) * 0.6931472f;
    const Float series = 1.f + f * (1.f + f * (1 / 2.f + f * (1 / 6.f + f * (1 / 24.f + f * (1 / 120.f)))));
    return series * float_from_bits(to_index(whole + 127.f) << 23);
}

// For 0 < x <= 1 and y >= 0.
HALATION_INLINE Float power(Float x, Float y) { return power_of_two(y * log_base2(x)); }

// sin(2 pi x), within 4e-6: a Taylor series, once x is folded into a quarter turn either way.
HALATION_INLINE Float sin_turns(Float x) {
    const Float angle = (abs(x - 0.25f - floor(x - 0.25f) - 0.5f) - 0.25f) * (2 * pi), a2 = square(angle);
    return angle * (1.f + a2 * (-1 / 6.f + a2 * (1 / 120.f + a2 * (-1 / 5040.f + a2 * (1 / 362880.f)))));
}
HALATION_INLINE Float cos_turns(Float x) { return sin_turns(x + 0.25f); }

// Writes the chosen lanes without gaps, and returns how many. It may overwrite `lane_count` values in all.
template <class Lanes, class T>
HALATION_INLINE int store_chosen(Mask chosen, Lanes x, T* to) {
    store(compress(chosen, x), to);  // In two steps, since some processors are very slow to do it in one.
    return count_of(chosen);
}

// Calls visit(number) for each of the chosen lanes.
template <class Visit>
HALATION_INLINE void for_each_lane(Mask chosen, Visit visit) {
    for (unsigned bits = lane_bits(chosen); bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

// Calls visit(value, lanes) for each value that the chosen lanes have, none of which may be negative.
template <class Visit>
HALATION_INLINE void for_each_value(Int values, Mask chosen, Visit visit) {
    while (any(chosen)) {
        const int32_t value = max_of_lanes(select(chosen, values, Int(0)));
        visit(value, chosen && values == value);
        chosen = chosen && values != value;
    }
}

// atan2(y, x) / 2 pi, within 2e-6. The polynomial is a minimax fit on the first octant.
HALATION_INLINE Float atan2_turns(Float y, Float x) {
    const Float ratio = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-30f);
    const Float r2 = square(ratio);
    Float turns = ratio * (0.15913367f +
                           r2 * (-0.05256959f + r2 * (0.02867303f + r2 * (-0.01355272f + r2 * 0.00331743f))));
    turns = select(abs(y) > abs(x), 0.25f - turns, turns);
    turns = select(x < 0.f, 0.5f - turns, turns);
    return select(y < 0.f, -turns, turns);
}

// Like Gather, for when all lanes want the same four words.
class Broadcast {
public:
    Broadcast() = default;
    HALATION_INLINE explicit Broadcast(Int word) { aim(word); }

    HALATION_INLINE void aim(Int word) { word_ = first_lane(word); }

    template <class Word>
    [[nodiscard]] HALATION_INLINE Float4 operator()(const Word* base) const {
        static_assert(sizeof(Word) == sizeof(float));
        float words[4];
        memcpy(words, __builtin_assume_aligned(base + word_, sizeof(Word)), sizeof words);
        return {words[0], words[1], words[2], words[3]};
    }

private:
    int32_t word_;
};

// The four words from base[word] on, for tables in which neighbouring lanes usually agree.
template <class Word>
HALATION_INLINE Float4 look_up(const Word* base, Int word) {
    return same_in_all_lanes(word) ? Broadcast(word)(base) : Gather(word)(base);
}

}  // namespace halation::HALATION_TARGET
