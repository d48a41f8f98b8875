#pragma once

#include <halation/mesh.h>

#include <cmath>
#include <span>

namespace halation {

// In doubles, whose range holds the square of any float.
[[nodiscard]] inline Vec3f direction_or(const Vec3d& vector, const Vec3f& otherwise) {
    const double size = length(vector);
    return size > 0 && std::isfinite(size) ? Vec3f(vector * (1 / size)) : otherwise;
}

// Some unit vector at a right angle to this one. It is level, unless this one is nearly upright.
template <class T>
[[nodiscard]] glm::vec<3, T> square_to(const glm::vec<3, T>& unit) {
    using Vector = glm::vec<3, T>;
    return normalize(cross(unit, std::abs(unit.y) < T(0.9) ? Vector(0, 1, 0) : Vector(1, 0, 0)));
}

// The triangle's normal, as long as its area.
[[nodiscard]] inline Vec3d area_vector(std::span<const Vec3f> positions, const Triangle& triangle) {
    const Vec3d first = positions[triangle[0]];
    return cross(Vec3d(positions[triangle[1]]) - first, Vec3d(positions[triangle[2]]) - first) / 2.0;
}

}  // namespace halation
