#pragma once

#include "simulate/rigid/convex.h"

namespace halation::simulate::rigid {

// Adds the places where two pieces lie over each other, within `reach`. So a box on a floor gets its four
// corners at once.
void add_patch(const Placed& a, const Placed& b, const Facing& nearest, double reach, double size,
               std::vector<Facing>& found);

// The indices of a few of the places that hold the pieces apart much as all would. They have one normal.
[[nodiscard]] std::vector<uint32_t> thin_out(std::span<const Facing> all, std::span<const uint32_t> indices,
                                             double size);

}  // namespace halation::simulate::rigid
