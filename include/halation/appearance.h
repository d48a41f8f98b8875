#pragma once

// What a material can be besides glTF's layers.
#include <halation/math.h>

namespace halation {

/// A metal's complex index of refraction, eta + i k, for red, green and blue.
struct Conductor {
    Vec3f eta{1}, k{0};
};

struct Fibre;         // See fibre.h.
struct MeasuredBrdf;  // See measured.h.
struct Medium;        // See medium.h.

}  // namespace halation
