#pragma once

// One lane. Include core/lanes.h rather than this.
#include <cmath>
#include <cstdint>
#include <cstring>

namespace halation::HALATION_TARGET {

using Float = float;
using Int = int32_t;
using Bits = uint32_t;
using Mask = bool;  // Combined with &&, || and !.
inline constexpr int lane_count = 1;

struct Float4 {
    Float x, y, z, w;
};

template <class T>
HALATION_INLINE T select(Mask mask, T yes, T no) {
    return mask ? yes : no;
}
// If either is NaN, these give `b`.
HALATION_INLINE Float min(Float a, Float b) { return a < b ? a : b; }
HALATION_INLINE Float max(Float a, Float b) { return a > b ? a : b; }
HALATION_INLINE Int min(Int a, Int b) { return a < b ? a : b; }
HALATION_INLINE Int max(Int a, Int b) { return a > b ? a : b; }

HALATION_INLINE Float abs(Float x) { return fabsf(x); }
HALATION_INLINE Float floor(Float x) { return floorf(x); }
HALATION_INLINE Float sqrt(Float x) { return sqrtf(x); }
HALATION_INLINE Float rsqrt(Float x) { return 1 / sqrtf(x); }
// Good to 12 bits or more.
HALATION_INLINE Float fast_rsqrt(Float x) { return rsqrt(x); }
HALATION_INLINE Float fast_reciprocal(Float x) { return 1 / x; }

HALATION_INLINE Int to_int(Float x) { return Int(x); }
HALATION_INLINE Int round_to_int(Float x) { return Int(rintf(x)); }
HALATION_INLINE Float to_float(Int x) { return Float(x); }
HALATION_INLINE Int bits_of(Float x) {
    Int bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}
HALATION_INLINE Float float_from_bits(Int bits) {
    Float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

HALATION_INLINE Bits as_bits(Int x) { return Bits(x); }
HALATION_INLINE Int as_int(Bits x) { return Int(x); }

HALATION_INLINE int count_of(Mask mask) { return mask ? 1 : 0; }
HALATION_INLINE bool any(Mask mask) { return mask; }
HALATION_INLINE bool all(Mask mask) { return mask; }
// Bit i is lane i's.
HALATION_INLINE unsigned lane_bits(Mask mask) { return mask ? 1 : 0; }
// 0, 1, 2, ...
HALATION_INLINE Int lane_index() { return 0; }
HALATION_INLINE int32_t first_lane(Int x) { return x; }
HALATION_INLINE int32_t max_of_lanes(Int x) { return x; }

// Lane i of the result is lane lanes[i] of x.
HALATION_INLINE Float permute(Float x, Int /*lanes*/) { return x; }

HALATION_INLINE void store_where(Mask chosen, Int x, int32_t* to) {
    if (chosen) *to = x;
}

HALATION_INLINE Float load(const float* from) { return *from; }
HALATION_INLINE Int load(const int32_t* from) { return *from; }
HALATION_INLINE Int load(const uint8_t* from) { return *from; }
template <class T>
HALATION_INLINE void store(T x, T* to) {
    *to = x;
}
// Each lane's four values side by side.
HALATION_INLINE void store_interleaved(const Float4& values, float* to) {
    memcpy(to, &values, sizeof values);
}
// Moves the chosen lanes to the front.
template <class T>
HALATION_INLINE T compress(Mask /*chosen*/, T x) {
    return x;
}

// Reads, for each lane, the four 32-bit words from base[word] on. Integers come back through bits_of.
class Gather {
public:
    Gather() = default;
    HALATION_INLINE explicit Gather(Int word) : word_(word) {}

    HALATION_INLINE void aim(Int word) { word_ = word; }

    template <class Word>
    [[nodiscard]] HALATION_INLINE Float4 operator()(const Word* base) const {
        static_assert(sizeof(Word) == sizeof(float));
        Float4 words;
        // Told nothing of their alignment, nvcc would copy them a byte at a time.
        memcpy(&words, __builtin_assume_aligned(base + word_, sizeof(Word)), sizeof words);
        return words;
    }

    // A hint that one lane's words will soon be read.
    template <class Word>
    HALATION_INLINE void prefetch(const Word* /*base*/, int /*lane*/) const {}

private:
    int32_t word_;
};

}  // namespace halation::HALATION_TARGET
