#pragma once

#include "core/chance.h"
#include "simulate/matter.h"

namespace halation::simulate {

// About how many beads fit.
[[nodiscard]] double rough_capacity(const Surface& surface, double radius);

struct Filling {
    std::vector<Vec3f> centers;  // Those that are near in the list are near in space.
    float radius = 0;
};

// Places for `count` beads, or for fewer if no more of that radius fit. They fill a closed shape, line the
// inside of an open one, and lie on the front of a flat one. Without a radius, they are as large as fits.
[[nodiscard]] Filling fill_with_beads(const Matter& body, size_t count, std::optional<double> radius,
                                      bool may_overlap, Chance& chance);

}  // namespace halation::simulate
