#pragma once

// Vectors, matrices and quaternions are GLM's. Matrices act on columns: `b * a` applies `a` first.
#include <glm/common.hpp>
#include <glm/ext/quaternion_double.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x2.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <limits>

namespace halation {

using Vec2f = glm::vec2;
using Vec3f = glm::vec3;
using Vec4f = glm::vec4;
using Vec2d = glm::dvec2;
using Vec3d = glm::dvec3;
using Vec4d = glm::dvec4;
using Mat3d = glm::dmat3;
using Mat4d = glm::dmat4;
using Quat = glm::dquat;

/// An axis-aligned box. It starts empty, and grows to hold what is added.
template <class T>
struct Box {
    using Point = glm::vec<3, T>;

    Point min{std::numeric_limits<T>::infinity()};
    Point max{-std::numeric_limits<T>::infinity()};

    void add(const Point& point) { add(Box{point, point}); }
    void add(const Box& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }
    [[nodiscard]] bool empty() const { return min.x > max.x; }
    [[nodiscard]] Point center() const { return min / T(2) + max / T(2); }
    [[nodiscard]] Point size() const { return max - min; }
};

using Box3f = Box<float>;
using Box3d = Box<double>;

}  // namespace halation
