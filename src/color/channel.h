#pragma once

// One channel of as many colours as a register holds. Unlike core/lanes.h it serves doubles too, and its
// powers are good to the last digits. Without SIMD it is a plain double.
#include <array>
#include <cstddef>
#include <limits>

#include "core/lanes.h"

namespace halation::HALATION_TARGET {

#ifdef HALATION_SIMD

template <class T>
struct ColorLanes {
    using Tag = hn::CappedTag<T, 16>;
    using Self = ColorLanes;
    hn::Vec<Tag> raw;

    ColorLanes() = default;
    ColorLanes(hn::Vec<Tag> vector) : raw(vector) {}
    ColorLanes(double value) : raw(hn::Set(Tag(), T(value))) {}

    friend Self operator+(Self a, Self b) { return hn::Add(a.raw, b.raw); }
    friend Self operator-(Self a, Self b) { return hn::Sub(a.raw, b.raw); }
    friend Self operator*(Self a, Self b) { return hn::Mul(a.raw, b.raw); }
    friend Self operator/(Self a, Self b) { return hn::Div(a.raw, b.raw); }

    struct Choice {
        hn::Mask<Tag> raw;
    };
    friend Choice operator<(Self a, Self b) { return {hn::Lt(a.raw, b.raw)}; }
    friend Choice operator<=(Self a, Self b) { return {hn::Le(a.raw, b.raw)}; }
    friend Choice operator==(Self a, Self b) { return {hn::Eq(a.raw, b.raw)}; }
    friend Self select(Choice mask, Self yes, Self no) { return hn::IfThenElse(mask.raw, yes.raw, no.raw); }
    friend Self min(Self a, Self b) { return hn::Min(a.raw, b.raw); }
    friend Self max(Self a, Self b) { return hn::Max(a.raw, b.raw); }
    friend Self floor(Self x) { return hn::Floor(x.raw); }

    // These are for positive numbers. Infinity stays so, since its inverse root is taken of a finite
    // stand-in.
    friend Self cube_root(Self x) {
        const Self root = min(x, std::numeric_limits<T>::max()).template inverse_root<3>();
        return x * root * root;
    }
    friend Self power_12_over_5(Self x) {
        const Self four_fifths = x * min(x, std::numeric_limits<T>::max()).template inverse_root<5>();
        return four_fifths * four_fifths * four_fifths;
    }
    friend Self power_5_over_12(Self x) {
        const Self third = cube_root(x);
        return third * hn::Sqrt(hn::Sqrt(third.raw));
    }

    // x^(-1/n), without a division. A number's bits are roughly its logarithm, which gives a guess within 4%;
    // a double's lower word gets noise that is too small to matter. Each step then takes the guess's miss,
    // e = 1 - x guess^n, and multiplies by the first terms of the series of (1 - e)^(-1/n).
    template <int n>
    [[nodiscard]] Self inverse_root() const {
        constexpr bool is_double = sizeof(T) == 8;
        constexpr double bits_of_one = is_double ? (1023 - 0.06) * 0x1p20 : (127 - 0.06) * 0x1p23;
        const hn::Repartition<int32_t, Tag> words;
        const hn::Repartition<float, Tag> reals;
        const auto logarithm =
            hn::MulAdd(hn::ConvertTo(reals, hn::BitCast(words, raw)), hn::Set(reals, -1.f / n),
                       hn::Set(reals, float(bits_of_one * (n + 1) / n)));
        const Self guess = hn::BitCast(Tag(), hn::NearestInt(logarithm));
        // White is to stay white, to the last bit.
        return select(*this == 1., *this, refined<n, is_double>(refined<n, true>(guess)));
    }

    template <int n, bool cubic>
    [[nodiscard]] Self refined(Self guess) const {
        static_assert(n == 3 || n == 5);
        constexpr double first = 1. / n, second = first * (first + 1) / 2, third = second * (first + 2) / 3;
        const Self squared = guess * guess;
        const Self miss = 1. - (*this * guess) * (n == 3 ? squared : squared * squared);
        return guess + (guess * miss) * (cubic ? first + miss * (second + miss * third) : Self(first));
    }
};

template <class T>
inline constexpr size_t color_lane_count = hn::MaxLanes(typename ColorLanes<T>::Tag());

template <size_t count, class T>
void load_channels(const T* from, std::array<ColorLanes<T>, count>& c) {
    const typename ColorLanes<T>::Tag tag;
    if constexpr (count == 1) c[0] = hn::LoadU(tag, from);
    if constexpr (count == 3) hn::LoadInterleaved3(tag, from, c[0].raw, c[1].raw, c[2].raw);
    if constexpr (count == 4) hn::LoadInterleaved4(tag, from, c[0].raw, c[1].raw, c[2].raw, c[3].raw);
}

template <size_t count, class T>
void store_channels(const std::array<ColorLanes<T>, count>& c, T* to) {
    const typename ColorLanes<T>::Tag tag;
    if constexpr (count == 1) hn::StoreU(c[0].raw, tag, to);
    if constexpr (count == 3) hn::StoreInterleaved3(c[0].raw, c[1].raw, c[2].raw, tag, to);
    if constexpr (count == 4) hn::StoreInterleaved4(c[0].raw, c[1].raw, c[2].raw, c[3].raw, tag, to);
}

#else

template <class T>
using ColorLanes = double;

template <class T>
inline constexpr size_t color_lane_count = 1;

template <size_t count, class T>
void load_channels(const T* from, std::array<double, count>& channels) {
    for (size_t i = 0; i < count; ++i) channels[i] = from[i];
}

template <size_t count, class T>
void store_channels(const std::array<double, count>& channels, T* to) {
    for (size_t i = 0; i < count; ++i) to[i] = T(channels[i]);
}

#endif

}  // namespace halation::HALATION_TARGET
