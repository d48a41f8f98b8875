#pragma once

#include <halation/math.h>

#include <algorithm>
#include <array>

namespace halation {

using Corners = std::array<Vec3f, 3>;

// A triangle as the ray test wants it. The edges and their cross product are divided by `size`, which cancels
// in the test, so that a scene's scale cannot take its products out of a float's range.
struct Facet {
    Vec3f corner{0}, edge_u{0}, edge_v{0};
    Vec3f normal{0};  // Zero if the triangle has no area; no ray hits it then.
    float size = 0;   // The length of the longer edge.
};

// In doubles, or a sliver's normal would be mostly rounding.
[[nodiscard]] inline Facet make_facet(const Corners& corners) {
    const Vec3d a = corners[0], u = Vec3d(corners[1]) - a, v = Vec3d(corners[2]) - a;
    const double size = std::sqrt(std::max(dot(u, u), dot(v, v)));
    if (size == 0) return {};
    const double shrink = 1 / size;
    return {corners[0], u * shrink, v * shrink, cross(u, v) * shrink, float(size)};
}

[[nodiscard]] inline Box3f box_around(const Corners& corners) {
    Box3f box;
    for (const Vec3f& corner : corners) box.add(corner);
    return box;
}

// Of the rays that cross a box, the share that also cross one inside it is the ratio of their areas. That is
// the surface area heuristic (MacDonald and Booth 1990, "Heuristics for Ray Tracing Using Space
// Subdivision").
template <class T>
[[nodiscard]] T half_area(const Box<T>& box) {
    const auto size = box.size();
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

}  // namespace halation
