#pragma once

#include <optional>

#include "geometry/atlas/patch.h"

namespace halation::atlas {

// Finds facets to take out of a flattened patch, perhaps with repeats. If there are none, then no facet is
// flipped and no two overlap, even after each point moves by under half of `margin`.
// Returns nothing if the rim is too tangled to check in linear time.
[[nodiscard]] std::optional<std::vector<uint32_t>> find_overlaps(std::span<const Facet> facets,
                                                                 std::span<const Vec2d> flat, double margin);

}  // namespace halation::atlas
