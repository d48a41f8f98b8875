#pragma once

#include <halation/math.h>

#include <algorithm>
#include <span>
#include <type_traits>

namespace halation {

[[nodiscard]] inline Box3f bounds_of(std::span<const Vec3f> points) {
    Box3f box;
    for (const Vec3f& point : points) box.add(point);
    return box;
}

template <class T>
[[nodiscard]] Box<T> grown(const Box<T>& box, std::type_identity_t<T> margin) {
    return {box.min - margin, box.max + margin};
}

// As in halation/geometry.h, for floats too, and with a single branch.
template <class T>
[[nodiscard]] inline bool overlap(const Box<T>& a, const Box<T>& b) {
    const auto gaps = max(a.min - b.max, b.min - a.max);
    return std::max({gaps.x, gaps.y, gaps.z}) <= 0;
}

// 0 inside the box.
[[nodiscard]] inline float squared_distance(const Box3f& box, const Vec3f& point) {
    const Vec3f outside = max(max(box.min - point, point - box.max), 0.f);
    return dot(outside, outside);
}

// The greatest product of `direction` with a point of the box.
template <class T>
[[nodiscard]] T farthest_along(const Box<T>& box, const glm::vec<3, T>& direction) {
    return dot(box.center(), direction) + dot(box.size(), abs(direction)) / 2;
}

}  // namespace halation
