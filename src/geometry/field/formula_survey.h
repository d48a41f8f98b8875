#pragma once

// What trying a formula at many points tells of it. That is no proof: a small piece of its solid that is far
// from the rest can be missed.
#include <optional>
#include <span>

#include "geometry/field/data.h"

namespace halation {

// Around the whole solid, with room to spare. Nothing if it seems to have no end, or was not found.
[[nodiscard]] std::optional<Box3d> bounds_of_whole(std::span<const FormulaStep> steps);

// The smallest cube about the origin, from -1 to 1 and doubling, that shows the solid and the space beside
// it.
[[nodiscard]] Box3d bounds_of_piece(std::span<const FormulaStep> steps);

// The typical length of the gradient on the surface. Divided by that, a formula blends as a distance does.
[[nodiscard]] float steepness(std::span<const FormulaStep> steps, const Box3d& bounds);

}  // namespace halation
