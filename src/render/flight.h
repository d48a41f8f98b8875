#pragma once

#include "stage/rays.h"
#include "trace/tracer.h"

namespace halation::HALATION_TARGET {

// A ray, with all that it carries.
struct Flight {
    Ray ray;  // Its direction is of unit length.
    Float near = 0.f, far = INFINITY;
    Float3 weight;  // The share of what it finds that reaches its sample. For a shadow ray, the light itself.
    Int sample;     // Which of the tile's samples.

    // Shadow rays carry none of the rest.
    Float width, spread;  // Of the cone that it stands for: at its origin, and per unit of length.
    Bits seed, index;     // For its Sampler.
    Float3 normal;        // Of the Receiver that it left.
    Float pdf;            // With which the material there chose it.
    Float3 absorption;    // Of the glass that it is in.
    Float hue;            // 0 until glass has picked one from its spectrum.
};

// Tracer::margin, for lanes.
HALATION_INLINE Float coincidence_margin(Float3 origin, Float distance) {
    return Tracer::coincidence * (distance + abs(origin.x) + abs(origin.y) + abs(origin.z));
}

}  // namespace halation::HALATION_TARGET
