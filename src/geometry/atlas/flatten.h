#pragma once

#include "geometry/atlas/patch.h"

namespace halation::atlas {

// Twice the signed area of the triangle that two sides span.
[[nodiscard]] inline double wedge(const Vec2d& a, const Vec2d& b) { return a.x * b.y - a.y * b.x; }

// Lays the patch's points in the plane with lengths nearly kept, turned to fill a box well. It may fold.
[[nodiscard]] std::vector<Vec2d> flatten(const Patch& patch);

// The most that laying the facet at `flat` lengthens or shortens any direction in it: 1 or more.
[[nodiscard]] double stretch(const Patch& patch, const Facet& facet, std::span<const Vec2d> flat);

}  // namespace halation::atlas
