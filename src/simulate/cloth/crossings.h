#pragma once

#include <halation/mesh.h>

#include <span>

namespace halation::simulate::cloth {

// The edges that pass through a triangle with which they share no point, each with that triangle, by their
// indices. It goes by the signs of volumes in doubles, and what only touches does not cross.
[[nodiscard]] std::vector<std::array<uint32_t, 2>> find_crossings(std::span<const Vec3f> points,
                                                                  std::span<const Line> edges,
                                                                  std::span<const Triangle> triangles);

}  // namespace halation::simulate::cloth
