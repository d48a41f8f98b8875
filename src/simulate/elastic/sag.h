#pragma once

#include "structure/elements.h"

namespace halation::simulate::elastic {

// How floppy a shape is: what happens if it is held by its middle and pulled askew at 1 m/s².
struct Sag {
    double distance;   // A mean that favours the parts that move most, such as ears.
    double frequency;  // At which it would then wobble, in radians a second (Rayleigh's quotient).
};

// The elements must not yet be corotated.
[[nodiscard]] Sag measure_sag(const structure::Elements& elements, std::span<const float> masses);

}  // namespace halation::simulate::elastic
