#pragma once

// Fields are written once over a `Number`: Float for values, or Sloped for values with their gradients.
#include <halation/dual.h>

#include "core/lane_vectors.h"

#ifdef HALATION_SIMD
#include <hwy/contrib/math/math-inl.h>
#endif

namespace halation::HALATION_TARGET {

// Stands for infinity: its square is still a float.
inline constexpr float huge = 1e18f;

// To a float's full precision, unlike their quick relatives in core/lanes.h: a surface would show the error.
#ifdef HALATION_SIMD
HALATION_CALLED Float sin(Float x) { return hn::Sin(FloatTag(), x.raw); }
HALATION_CALLED Float cos(Float x) { return hn::Cos(FloatTag(), x.raw); }
HALATION_CALLED Float exp(Float x) { return hn::Exp(FloatTag(), x.raw); }
HALATION_CALLED Float log(Float x) { return hn::Log(FloatTag(), x.raw); }
HALATION_CALLED Float atan2(Float y, Float x) {
    Float angle = hn::Atan(FloatTag(), (abs(y) / max(abs(x), 1 / huge)).raw);
    angle = select(x < 0.f, pi - angle, angle);
    return select(y < 0.f, -angle, angle);
}
#else
HALATION_INLINE Float sin(Float x) { return sinf(x); }
HALATION_INLINE Float cos(Float x) { return cosf(x); }
HALATION_INLINE Float exp(Float x) { return expf(x); }
HALATION_INLINE Float log(Float x) { return logf(x); }
HALATION_INLINE Float atan2(Float y, Float x) { return atan2f(y, x); }
#endif

HALATION_INLINE Mask differ(Mask a, Mask b) { return (a && !b) || (b && !a); }

using Sloped = Dual<Float, 3>;

HALATION_INLINE Sloped square(const Sloped& x) { return chain(x.value * x.value, x, x.value + x.value); }
HALATION_INLINE Sloped clamp(const Sloped& x, Float low, Float high) { return min(max(x, low), high); }
HALATION_INLINE Float plain(Float x) { return x; }
HALATION_INLINE Float plain(const Sloped& x) { return x.value; }
HALATION_INLINE Float3 gradient_of(const Sloped& x) { return {x.slopes[0], x.slopes[1], x.slopes[2]}; }

template <class Number>
struct Triple {
    Number x, y, z;
};

HALATION_INLINE Triple<Float> as_triple(Float3 p) { return {p.x, p.y, p.z}; }
HALATION_INLINE Triple<Sloped> as_variables(Float3 p) {
    return {Sloped::variable(p.x, 0), Sloped::variable(p.y, 1), Sloped::variable(p.z, 2)};
}

template <class Number>
HALATION_INLINE Number length(const Number& x, const Number& y) {
    return sqrt(square(x) + square(y));
}
template <class Number>
HALATION_INLINE Number length(const Number& x, const Number& y, const Number& z) {
    return sqrt(square(x) + square(y) + square(z));
}
HALATION_INLINE Float length(Float3 v) { return sqrt(dot(v, v)); }
HALATION_INLINE Float3 abs(Float3 v) { return {abs(v.x), abs(v.y), abs(v.z)}; }

// `rows` are those of an affine map.
template <class Number>
HALATION_INLINE Triple<Number> mapped_point(const Vec4f* rows, const Triple<Number>& p) {
    const auto by = [&](const Vec4f& row) { return p.x * row.x + p.y * row.y + p.z * row.z + row.w; };
    return {by(rows[0]), by(rows[1]), by(rows[2])};
}
HALATION_INLINE Float3 mapped_point(const Vec4f* rows, Float3 p) {
    const Triple<Float> q = mapped_point(rows, as_triple(p));
    return {q.x, q.y, q.z};
}
HALATION_INLINE Float3 mapped_vector(const Vec4f* rows, Float3 v) {
    const auto by = [&](const Vec4f& row) { return v.x * row.x + v.y * row.y + v.z * row.z; };
    return {by(rows[0]), by(rows[1]), by(rows[2])};
}
// The other way: from the space that the map leads to.
HALATION_INLINE Float3 mapped_gradient(const Vec4f* rows, Float3 g) {
    const auto row = [&](int i) { return Float3{rows[i].x, rows[i].y, rows[i].z}; };
    return row(0) * g.x + row(1) * g.y + row(2) * g.z;
}

}  // namespace halation::HALATION_TARGET
