#pragma once

// Vectors of lanes. GLM's cannot hold them.
#include <halation/math.h>

#include "core/lanes.h"

namespace halation::HALATION_TARGET {

struct Float2 {
    Float x, y;
};

HALATION_INLINE Float2 operator+(Float2 a, Float2 b) { return {a.x + b.x, a.y + b.y}; }
HALATION_INLINE Float2 operator-(Float2 a, Float2 b) { return {a.x - b.x, a.y - b.y}; }
HALATION_INLINE Float2 operator*(Float2 a, Float s) { return {a.x * s, a.y * s}; }

struct Float3 {
    Float x, y, z;
};

HALATION_INLINE Float3 splat(Float s) { return {s, s, s}; }
HALATION_INLINE Float3 splat(const Vec3f& v) { return {v.x, v.y, v.z}; }
HALATION_INLINE Float3 xyz(const Float4& v) { return {v.x, v.y, v.z}; }

HALATION_INLINE Float3 operator+(Float3 a, Float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HALATION_INLINE Float3 operator-(Float3 a, Float3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HALATION_INLINE Float3 operator*(Float3 a, Float3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
HALATION_INLINE Float3 operator*(Float3 a, Float s) { return {a.x * s, a.y * s, a.z * s}; }
HALATION_INLINE Float3 operator-(Float3 a) { return {-a.x, -a.y, -a.z}; }
HALATION_INLINE void operator+=(Float3& a, Float3 b) { a = a + b; }
HALATION_INLINE void operator*=(Float3& a, Float3 b) { a = a * b; }

HALATION_INLINE Float dot(Float3 a, Float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HALATION_INLINE Float3 cross(Float3 a, Float3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
// A zero vector stays zero.
HALATION_INLINE Float3 normalize(Float3 v) { return v * rsqrt(max(dot(v, v), 1e-37f)); }
HALATION_INLINE Float3 mix(Float3 a, Float3 b, Float t) { return a + (b - a) * t; }
HALATION_INLINE Float3 select(Mask mask, Float3 yes, Float3 no) {
    return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}

HALATION_INLINE Float largest(Float3 v) { return max(v.x, max(v.y, v.z)); }

HALATION_INLINE Float smallest(Float3 v) { return min(v.x, min(v.y, v.z)); }
HALATION_INLINE Float average(Float3 v) { return (v.x + v.y + v.z) * (1 / 3.f); }
HALATION_INLINE Float4 with_w(Float3 v, Float w) { return {v.x, v.y, v.z, w}; }

template <class Function>
HALATION_INLINE Float3 each(Float3 v, Function function) {
    return {function(v.x), function(v.y), function(v.z)};
}

HALATION_INLINE Float4 operator+(const Float4& a, const Float4& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}
HALATION_INLINE Float4 operator-(const Float4& a, const Float4& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
}
HALATION_INLINE Float4 operator*(const Float4& a, Float s) { return {a.x * s, a.y * s, a.z * s, a.w * s}; }
HALATION_INLINE Float4 mix(const Float4& a, const Float4& b, Float t) { return a + (b - a) * t; }

HALATION_INLINE Float apply_row(const Vec4f& row, Float3 point) {
    return dot(point, {row.x, row.y, row.z}) + row.w;
}

// The rows of an affine map.
struct Affine {
    Float4 x, y, z;

    [[nodiscard]] HALATION_INLINE Float3 vector(Float3 v) const {
        return {dot(xyz(x), v), dot(xyz(y), v), dot(xyz(z), v)};
    }
    [[nodiscard]] HALATION_INLINE Float3 point(Float3 p) const { return vector(p) + Float3{x.w, y.w, z.w}; }
};

}  // namespace halation::HALATION_TARGET
