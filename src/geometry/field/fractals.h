#pragma once

#include "geometry/field/primitives.h"

namespace halation::HALATION_TARGET {

// Each round bores a cross through every cube that the last one left.
template <class Number>
HALATION_INLINE Number menger_distance(int iterations, const Triple<Number>& p) {
    Number distance = distance_beyond<Number>(abs(p.x) - 0.5f, abs(p.y) - 0.5f, abs(p.z) - 0.5f);
    float cubes = 1;  // Along a side.
    for (int i = 0; i < iterations; ++i, cubes *= 3) {
        const auto from_middle = [&](const Number& x) {
            return abs(x * cubes - floor(plain(x) * cubes + 0.5f));
        };
        const Number x = from_middle(p.x), y = from_middle(p.y), z = from_middle(p.z);
        const Number from_cross = min(max(x, y), min(max(y, z), max(z, x))) - 1 / 6.f;
        distance = max(distance, from_cross * (-1 / cubes));
    }
    return distance;
}

// These fractals have threads of no thickness. They are coated with this much, so that they show.
inline constexpr float fractal_coat = 1e-3f;

// An orbit that has reached `radius`, and stretched its neighbourhood by `stretch`, began about
// r ln r / 2 r' from the set (Hart, Sandin and Kauffman 1989, "Ray Tracing Deterministic 3-D Fractals").
// Inside, that means little, and nor does it far away.
template <class Number>
HALATION_INLINE Number distance_of_orbit(const Number& radius, const Number& stretch) {
    const Number r = max(radius, Number(1e-6f));
    return clamp(r * log(r) / max(stretch, Number(1e-6f)) * 0.5f - fractal_coat, -0.01f, 0.25f);
}

template <class Number>
struct Complex {
    Number real, imaginary;
};

template <class Number>
HALATION_INLINE Complex<Number> raised(const Complex<Number>& z, float power) {
    const int whole = int(power);
    if (float(whole) != power) {
        const Number angle = atan2(z.imaginary, z.real) * power;
        const Number size =
            exp(log(max(square(z.real) + square(z.imaginary), Number(1 / huge))) * (power / 2));
        return {size * cos(angle), size * sin(angle)};
    }
    int bit = 1;
    while (2 * bit <= whole) bit *= 2;
    Complex<Number> w = z;
    while ((bit /= 2) != 0) {
        w = {square(w.real) - square(w.imaginary), w.real * w.imaginary * 2.f};
        if ((whole & bit) != 0)
            w = {w.real * z.real - w.imaginary * z.imaginary, w.real * z.imaginary + w.imaginary * z.real};
    }
    return w;
}

// White and Nylander's power of a point raises its radius, and multiplies both of its spherical angles. That
// is two complex powers: one in the plane through the axis, and one about the axis.
template <class Number>
HALATION_INLINE Number mandelbulb_distance(float power, int iterations, const Triple<Number>& c) {
    const float escape = power > 8 ? 4.f : 16.f;  // The square of its power must be a float.
    Triple<Number> p = c;
    Number radius = length(p.x, p.y, p.z), stretch = 1.f;
    for (int i = 0; i < iterations; ++i) {
        const Mask stays = plain(radius) < escape && plain(stretch) < 1e12f;
        if (!any(stays)) break;
        const Number from_axis = max(length(p.x, p.z), Number(1e-12f)), inverse = 1.f / from_axis;
        const Complex<Number> tilt = raised<Number>({p.y, from_axis}, power);
        const Complex<Number> turn = raised<Number>({p.z * inverse, p.x * inverse}, power);
        const Number growth = length(tilt.real, tilt.imaginary) / max(radius, Number(1e-12f)) * power;
        p = {tilt.imaginary * turn.imaginary + c.x, tilt.real + c.y, tilt.imaginary * turn.real + c.z};
        stretch = select(stays, stretch * growth + 1.f, stretch);
        radius = select(stays, length(p.x, p.y, p.z), radius);
    }
    return distance_of_orbit(radius, stretch);
}

template <class Number>
HALATION_INLINE Number julia_distance(const Vec4f& c, int iterations, const Triple<Number>& p) {
    Number real = p.x, i = p.y, j = p.z, k = 0.f;
    Number radius2 = square(real) + square(i) + square(j), stretch2 = 1.f;
    for (int n = 0; n < iterations; ++n) {
        const Mask stays = plain(radius2) < 1024.f && plain(stretch2) < 1e24f;
        if (!any(stays)) break;
        const Number twice = real * 2.f;
        real = square(real) - square(i) - square(j) - square(k) + c.x;
        i = twice * i + c.y, j = twice * j + c.z, k = twice * k + c.w;
        stretch2 = select(stays, stretch2 * radius2 * 4.f, stretch2);
        radius2 = select(stays, square(real) + square(i) + square(j) + square(k), radius2);
    }
    return distance_of_orbit<Number>(sqrt(radius2), sqrt(stretch2));
}

}  // namespace halation::HALATION_TARGET
