#pragma once

#include "simulate/rigid/convex.h"
#include "simulate/rigid/solid.h"

namespace halation::simulate::rigid {

struct Decomposition {
    std::vector<Convex> pieces;  // They hold all of the surface.
    double error = 0;            // How far they stand out from it.
};

// Cuts a surface until it meets either bound. `closed` and `sheets` are those of its Solid.
[[nodiscard]] Decomposition decompose(const Surface& surface, const Shell& closed, const Shell& sheets,
                                      double tolerance, size_t most_pieces);

}  // namespace halation::simulate::rigid
