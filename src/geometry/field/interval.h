#pragma once

// Arithmetic on ranges: each result holds all that its operands could give (Moore 1966, "Interval Analysis").
// Rounding is not accounted for.
#include "geometry/field/numbers.h"

namespace halation::HALATION_TARGET {

struct Interval {
    Float low, high;

    Interval() = default;
    HALATION_INLINE Interval(Float from, Float to) : low(from), high(to) {}
    template <std::convertible_to<Float> Constant>
    HALATION_INLINE Interval(Constant constant) : low(constant), high(constant) {}

    [[nodiscard]] HALATION_INLINE Mask holds_zero() const { return !(low > 0.f || high < 0.f); }

    friend HALATION_INLINE Interval select(Mask mask, Interval yes, Interval no) {
        return {select(mask, yes.low, no.low), select(mask, yes.high, no.high)};
    }
};

HALATION_INLINE Interval around(Float middle, Float radius) { return {middle - radius, middle + radius}; }

HALATION_INLINE Interval operator-(Interval a) { return {-a.high, -a.low}; }
HALATION_INLINE Interval operator+(Interval a, Interval b) { return {a.low + b.low, a.high + b.high}; }
HALATION_INLINE Interval operator-(Interval a, Interval b) { return a + -b; }
HALATION_INLINE Interval operator*(Interval a, Interval b) {
    const Float p = a.low * b.low, q = a.low * b.high, r = a.high * b.low, s = a.high * b.high;
    return {min(min(p, q), min(r, s)), max(max(p, q), max(r, s))};
}
HALATION_INLINE Interval operator/(Interval a, Interval b) {
    return select(b.holds_zero(), Interval(-huge, huge), a * Interval(1.f / b.high, 1.f / b.low));
}

HALATION_INLINE Interval min(Interval a, Interval b) { return {min(a.low, b.low), min(a.high, b.high)}; }
HALATION_INLINE Interval max(Interval a, Interval b) { return {max(a.low, b.low), max(a.high, b.high)}; }
HALATION_INLINE Interval abs(Interval a) { return {max(max(a.low, -a.high), 0.f), max(-a.low, a.high)}; }
HALATION_INLINE Interval floor(Interval a) { return {floor(a.low), floor(a.high)}; }
HALATION_INLINE Interval sqrt(Interval a) { return {sqrt(a.low), sqrt(a.high)}; }
HALATION_INLINE Interval exp(Interval a) { return {exp(a.low), exp(a.high)}; }
HALATION_INLINE Interval log(Interval a) { return {log(a.low), log(a.high)}; }

// A wave's range is that of its ends, unless a crest or a trough lies between them.
HALATION_INLINE Interval cos(Interval a) {
    const Float from = a.low * (0.5f / pi), to = a.high * (0.5f / pi);
    const Float first = cos_turns(from), last = cos_turns(to);
    constexpr float error = 1e-5f;
    return {select(floor(to - 0.5f) >= from - 0.5f, Float(-1.f), min(first, last) - error),
            select(floor(to) >= from, Float(1.f), max(first, last) + error)};
}
HALATION_INLINE Interval sin(Interval a) { return cos(a - pi / 2); }

// A rectangle's angles are those of the disc around it, unless they jump from pi to -pi.
HALATION_INLINE Interval atan2(Interval y, Interval x) {
    const Float middle_x = (x.low + x.high) * 0.5f, middle_y = (y.low + y.high) * 0.5f;
    const Float radius2 = square(x.high - middle_x) + square(y.high - middle_y);
    const Float tangent2 = square(middle_x) + square(middle_y) - radius2;
    return select(tangent2 <= 0.f || (x.low < 0.f && y.holds_zero()), Interval(-pi, pi),
                  around(atan2(middle_y, middle_x), min(sqrt(radius2 / tangent2), pi / 2)));
}

}  // namespace halation::HALATION_TARGET
