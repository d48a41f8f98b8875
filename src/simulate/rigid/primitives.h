#pragma once

#include "simulate/rigid/convex.h"
#include "simulate/rigid/solid.h"

namespace halation::simulate::rigid {

// Its convex pieces, if all of it is primitives or plain unions of them. Otherwise none.
[[nodiscard]] std::vector<Convex> exact_pieces(const Matter& matter);
// If it is one primitive that its mesh only comes near.
[[nodiscard]] std::optional<Moments> exact_moments(const Matter& matter);

[[nodiscard]] Convex box_piece(const Vec3d& half_size, const Mat4d& map);

}  // namespace halation::simulate::rigid
