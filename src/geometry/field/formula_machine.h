#pragma once

// Runs a formula's steps on plain numbers, dual numbers or intervals.
#include "geometry/field/data.h"
#include "geometry/field/interval.h"

namespace halation::HALATION_TARGET {

template <class Number>
HALATION_INLINE Number whole_power(Number x, int power) {
    for (; power % 2 == 0; power /= 2) x = square(x);
    Number result = x;
    while ((power /= 2) != 0) {
        x = square(x);
        if (power % 2 != 0) result = result * x;
    }
    return result;
}

HALATION_INLINE Interval whole_power(Interval x, int power) {
    if (power % 2 == 0) x = abs(x);
    return {whole_power(x.low, power), whole_power(x.high, power)};
}

// Where a root or a logarithm was given a negative number, `least` is negative, and the point is outside.
template <class Number>
HALATION_INLINE Number where_defined(const Number& value, const Number& least) {
    const Number finite = select(plain(value) < huge, max(value, Number(-huge)), Number(huge));
    return select(plain(least) < 0.f, min(-least, Number(huge)), finite);
}

HALATION_INLINE Interval where_defined(Interval value, Interval least) {
    const Mask is_number = value.low <= value.high;
    return {select(least.high < 0.f, min(-least.high, huge),
                   select(is_number, min(value.low, select(least.low < 0.f, Float(0.f), Float(huge))),
                          Float(-huge))),
            select(is_number && least.low >= 0.f, min(value.high, huge), Float(huge))};
}

template <class Number>
HALATION_CALLED Number run_formula(const FormulaStep* steps, int count, const Triple<Number>& p) {
    using Kind = FormulaStep::Kind;
    Number stack[FormulaStep::max_stack];
    Number* below = stack;
    Number top = 0.f, least = huge;
    for (const FormulaStep* step = steps; step != steps + count; ++step) {
        switch (step->kind) {
            case Kind::x: *below++ = top, top = p.x; break;
            case Kind::y: *below++ = top, top = p.y; break;
            case Kind::z: *below++ = top, top = p.z; break;
            case Kind::constant: *below++ = top, top = step->number; break;
            case Kind::negate: top = -top; break;
            case Kind::whole_power: top = whole_power(top, int(step->number)); break;
            case Kind::sqrt: least = min(least, top), top = sqrt(max(top, Number(0.f))); break;
            case Kind::abs: top = abs(top); break;
            case Kind::sin: top = sin(top); break;
            case Kind::cos: top = cos(top); break;
            case Kind::exp: top = exp(min(top, Number(80.f))); break;
            case Kind::log: least = min(least, top), top = log(max(top, Number(1e-37f))); break;
            case Kind::floor: top = floor(top); break;
            case Kind::add: top = *--below + top; break;
            case Kind::subtract: top = *--below - top; break;
            case Kind::multiply: top = *--below * top; break;
            case Kind::divide: top = *--below / top; break;
            case Kind::min: top = min(*--below, top); break;
            case Kind::max: top = max(*--below, top); break;
            case Kind::atan2: top = atan2(*--below, top); break;
        }
    }
    return where_defined(top, least);
}

}  // namespace halation::HALATION_TARGET
