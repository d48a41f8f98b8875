#pragma once

#include "render/flight.h"
#include "render/lens_rays.h"

namespace halation::HALATION_TARGET {

// The first ray of a pixel's sample number `index`. Its cone is `footprint` wide, at a distance of 1 along
// the axis. position(flight) says where in the pixel it goes, given its seed and index.
HALATION_INLINE Flight camera_flight(const RayGrid& grid, float footprint, uint32_t seed, Int x, Int y,
                                     Int index, const auto& position) {
    Flight flight;
    flight.seed = hash(as_bits(y << 16 | x) ^ hash(Bits(seed))), flight.index = as_bits(index);
    const Float2 at = Float2{to_float(x), to_float(y)} + position(flight);
    const auto [ray, far, stretch] = grid.optics
                                         ? sampled_sightline(grid, at.x, at.y, flight.seed, flight.index)
                                         : sightline(grid, at.x, at.y);
    flight.ray = ray, flight.far = far;
    flight.spread = grid.parallel ? Float(0.f) : footprint / stretch;
    flight.width = footprint * (grid.parallel ? 1 : grid.near);
    flight.weight = splat(1.f), flight.normal = flight.absorption = splat(0.f);
    flight.pdf = flight.hue = 0.f, flight.sample = 0;
    return flight;
}

}  // namespace halation::HALATION_TARGET
