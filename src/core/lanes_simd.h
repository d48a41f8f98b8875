#pragma once

// The vocabulary of core/lanes_scalar.h on Highway's static target. Include core/lanes.h rather than this.
#include <hwy/highway.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "core/cache.h"

#ifdef HALATION_HIGHWAY_TARGET
static_assert(HWY_STATIC_TARGET == HALATION_HIGHWAY_TARGET, "the compiler flags select another target");
#endif

namespace halation::HALATION_TARGET {

namespace hn = hwy::HWY_NAMESPACE;
using FloatTag = hn::CappedTag<float, 16>;
using IntTag = hn::RebindToSigned<FloatTag>;
inline constexpr int lane_count = hn::MaxLanes(FloatTag());
static_assert(lane_count >= 4);

struct Mask {
    hn::Mask<FloatTag> raw;

    friend HALATION_INLINE Mask operator&&(Mask a, Mask b) { return {hn::And(a.raw, b.raw)}; }
    friend HALATION_INLINE Mask operator||(Mask a, Mask b) { return {hn::Or(a.raw, b.raw)}; }
    friend HALATION_INLINE Mask operator!(Mask a) { return {hn::Not(a.raw)}; }
};

template <class T>
struct Lanes {
    using Tag = hn::Rebind<T, FloatTag>;
    hn::Vec<Tag> raw;

    Lanes() = default;
    HALATION_INLINE Lanes(hn::Vec<Tag> vector) : raw(vector) {}
    template <std::same_as<T> Scalar>
    HALATION_INLINE Lanes(Scalar value) : raw(hn::Set(Tag(), value)) {}

    friend HALATION_INLINE Lanes operator+(Lanes a, Lanes b) { return hn::Add(a.raw, b.raw); }
    friend HALATION_INLINE Lanes operator-(Lanes a, Lanes b) { return hn::Sub(a.raw, b.raw); }
    friend HALATION_INLINE Lanes operator*(Lanes a, Lanes b) { return hn::Mul(a.raw, b.raw); }
    friend HALATION_INLINE Lanes operator/(Lanes a, Lanes b) { return hn::Div(a.raw, b.raw); }
    friend HALATION_INLINE Lanes operator&(Lanes a, Lanes b) { return hn::And(a.raw, b.raw); }
    friend HALATION_INLINE Lanes operator|(Lanes a, Lanes b) { return hn::Or(a.raw, b.raw); }
    friend HALATION_INLINE Lanes operator^(Lanes a, Lanes b) { return hn::Xor(a.raw, b.raw); }
    HALATION_INLINE Lanes operator-() const { return hn::Neg(raw); }
    HALATION_INLINE Lanes operator<<(int bits) const { return hn::ShiftLeftSame(raw, bits); }
    HALATION_INLINE Lanes operator>>(int bits) const { return hn::ShiftRightSame(raw, bits); }
    HALATION_INLINE Lanes operator<<(Lanes bits) const { return hn::Shl(raw, bits.raw); }
    HALATION_INLINE Lanes& operator+=(Lanes b) { return *this = *this + b; }
    HALATION_INLINE Lanes& operator-=(Lanes b) { return *this = *this - b; }
    HALATION_INLINE Lanes& operator*=(Lanes b) { return *this = *this * b; }

    friend HALATION_INLINE Mask operator<(Lanes a, Lanes b) {
        return {hn::RebindMask(FloatTag(), hn::Lt(a.raw, b.raw))};
    }
    friend HALATION_INLINE Mask operator==(Lanes a, Lanes b) {
        return {hn::RebindMask(FloatTag(), hn::Eq(a.raw, b.raw))};
    }
    friend HALATION_INLINE Mask operator!=(Lanes a, Lanes b) {
        return {hn::RebindMask(FloatTag(), hn::Ne(a.raw, b.raw))};
    }
    friend HALATION_INLINE Mask operator>(Lanes a, Lanes b) { return b < a; }
    friend HALATION_INLINE Mask operator>=(Lanes a, Lanes b) { return b <= a; }
    friend HALATION_INLINE Mask operator<=(Lanes a, Lanes b) {
        if constexpr (std::is_integral_v<T>) {
            return !(b < a);
        } else {
            return {hn::Le(a.raw, b.raw)};
        }
    }

    friend HALATION_INLINE Lanes min(Lanes a, Lanes b) { return hn::Min(a.raw, b.raw); }
    friend HALATION_INLINE Lanes max(Lanes a, Lanes b) { return hn::Max(a.raw, b.raw); }
    friend HALATION_INLINE Lanes select(Mask mask, Lanes yes, Lanes no) {
        return hn::IfThenElse(hn::RebindMask(Tag(), mask.raw), yes.raw, no.raw);
    }
    friend HALATION_INLINE void store(Lanes x, T* to) { hn::StoreU(x.raw, Tag(), to); }
};

using Float = Lanes<float>;
using Int = Lanes<int32_t>;
using Bits = Lanes<uint32_t>;

struct Float4 {
    Float x, y, z, w;
};

HALATION_INLINE Float abs(Float x) { return hn::Abs(x.raw); }
HALATION_INLINE Float floor(Float x) { return hn::Floor(x.raw); }
HALATION_INLINE Float sqrt(Float x) { return hn::Sqrt(x.raw); }

// One step of Newton's method doubles the good bits of an estimate.
HALATION_INLINE Float refine_rsqrt(Float x, Float estimate) {
    return estimate * (1.5f - 0.5f * x * estimate * estimate);
}
#if HWY_ARCH_X86
HALATION_INLINE Float fast_rsqrt(Float x) { return hn::ApproximateReciprocalSqrt(x.raw); }
HALATION_INLINE Float fast_reciprocal(Float x) { return hn::ApproximateReciprocal(x.raw); }
#else  // Other processors' estimates have only 8 good bits.
HALATION_INLINE Float fast_rsqrt(Float x) { return refine_rsqrt(x, hn::ApproximateReciprocalSqrt(x.raw)); }
HALATION_INLINE Float fast_reciprocal(Float x) { return 1.f / x; }
#endif
HALATION_INLINE Float rsqrt(Float x) { return refine_rsqrt(x, fast_rsqrt(x)); }

HALATION_INLINE Int to_int(Float x) { return hn::ConvertTo(IntTag(), x.raw); }
HALATION_INLINE Int round_to_int(Float x) { return hn::NearestInt(x.raw); }
HALATION_INLINE Float to_float(Int x) { return hn::ConvertTo(FloatTag(), x.raw); }
HALATION_INLINE Int bits_of(Float x) { return hn::BitCast(IntTag(), x.raw); }
HALATION_INLINE Float float_from_bits(Int bits) { return hn::BitCast(FloatTag(), bits.raw); }

HALATION_INLINE Bits as_bits(Int x) { return hn::BitCast(Bits::Tag(), x.raw); }
HALATION_INLINE Int as_int(Bits x) { return hn::BitCast(IntTag(), x.raw); }

HALATION_INLINE int count_of(Mask mask) { return int(hn::CountTrue(FloatTag(), mask.raw)); }
HALATION_INLINE bool any(Mask mask) { return !hn::AllFalse(FloatTag(), mask.raw); }
HALATION_INLINE bool all(Mask mask) { return hn::AllTrue(FloatTag(), mask.raw); }
HALATION_INLINE unsigned lane_bits(Mask mask) {
    uint8_t bytes[8] = {};
    hn::StoreMaskBits(FloatTag(), mask.raw, bytes);
    return bytes[0] | unsigned(bytes[1]) << 8;
}

// For each set of up to 8 lanes, a list of them.
inline constexpr auto lanes_in_sets = [] {
    std::array<std::array<uint8_t, 8>, 256> lists{};
    for (unsigned set = 0; set < 256; ++set) {
        for (uint8_t lane = 0, count = 0; lane < 8; ++lane) {
            if ((set >> lane & 1) != 0) lists[set][count++] = lane;
        }
    }
    return lists;
}();

// Without an instruction for it, Highway 1.0 uses a table that GCC copies to the stack at every call.
template <class T>
HALATION_INLINE Lanes<T> compress(Mask chosen, Lanes<T> x) {
    const typename Lanes<T>::Tag tag;
    if constexpr (lane_count > 8) {
        return hn::Compress(x.raw, hn::RebindMask(tag, chosen.raw));
    } else {
        const auto list = hn::LoadU(hn::Rebind<uint8_t, IntTag>(), lanes_in_sets[lane_bits(chosen)].data());
        return hn::TableLookupLanes(x.raw, hn::IndicesFromVec(tag, hn::PromoteTo(IntTag(), list)));
    }
}
HALATION_INLINE int32_t first_lane(Int x) { return hn::GetLane(x.raw); }
HALATION_INLINE int32_t max_of_lanes(Int x) { return hn::GetLane(hn::MaxOfLanes(IntTag(), x.raw)); }

HALATION_INLINE Float permute(Float x, Int lanes) {
    return hn::TableLookupLanes(x.raw, hn::IndicesFromVec(FloatTag(), lanes.raw));
}

HALATION_INLINE Float load(const float* from) { return hn::LoadU(FloatTag(), from); }
HALATION_INLINE Int load(const int32_t* from) { return hn::LoadU(IntTag(), from); }
HALATION_INLINE Int load(const uint8_t* from) {
    return hn::PromoteTo(IntTag(), hn::LoadU(hn::Rebind<uint8_t, IntTag>(), from));
}
HALATION_INLINE void store_where(Mask chosen, Int x, int32_t* to) {
    if constexpr (lane_count > 8) {
        hn::BlendedStore(x.raw, hn::RebindMask(IntTag(), chosen.raw), IntTag(), to);
    } else {  // AVX2's masked store is very slow on some processors.
        store(select(chosen, x, load(to)), to);
    }
}
HALATION_INLINE void store_interleaved(const Float4& values, float* to) {
    hn::StoreInterleaved4(values.x.raw, values.y.raw, values.z.raw, values.w.raw, FloatTag(), to);
}
HALATION_INLINE Int lane_index() {
    static constexpr int32_t indices[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load(indices);
}

// One 16-byte load per lane and a transpose: several times faster than four gather instructions.
class Gather {
public:
    Gather() = default;
    HALATION_INLINE explicit Gather(Int word) { aim(word); }

    HALATION_INLINE void aim(Int word) { store(word, words_); }

    template <class Word>
    [[nodiscard]] HALATION_INLINE Float4 operator()(const Word* base) const {
        static_assert(sizeof(Word) == sizeof(float));
        const auto* floats = reinterpret_cast<const float*>(base);
        // Reloading the lanes from memory is quicker than extracting them one by one, or than keeping them
        // from the last call. So the compiler must not see where they come from.
        const int32_t* words = words_;
        asm volatile("" : "+r"(words), "+r"(floats) : "m"(words_));
        const FloatTag tag;
        const auto a = every_fourth(tag, floats, words), b = every_fourth(tag, floats, words + 1);
        const auto c = every_fourth(tag, floats, words + 2), d = every_fourth(tag, floats, words + 3);
        const auto ac_xy = hn::InterleaveLower(tag, a, c), ac_zw = hn::InterleaveUpper(tag, a, c);
        const auto bd_xy = hn::InterleaveLower(tag, b, d), bd_zw = hn::InterleaveUpper(tag, b, d);
        return {hn::InterleaveLower(tag, ac_xy, bd_xy), hn::InterleaveUpper(tag, ac_xy, bd_xy),
                hn::InterleaveLower(tag, ac_zw, bd_zw), hn::InterleaveUpper(tag, ac_zw, bd_zw)};
    }

    template <class Word>
    HALATION_INLINE void prefetch(const Word* base, int lane) const {
        halation::prefetch(base + uint32_t(words_[lane]));
    }

private:
    // What the first lane points at, then the fifth, and so on.
    template <class Tag>
    static HALATION_INLINE hn::Vec<Tag> every_fourth(Tag tag, const float* base, const int32_t* words) {
        constexpr int width = hn::MaxLanes(Tag());
        if constexpr (width == 4) {
            return hn::LoadU(tag, base + uint32_t(*words));
        } else {
            const hn::Half<Tag> half;
            return hn::Combine(tag, every_fourth(half, base, words + width / 2),
                               every_fourth(half, base, words));
        }
    }

    alignas(Int) int32_t words_[lane_count];
};

}  // namespace halation::HALATION_TARGET
