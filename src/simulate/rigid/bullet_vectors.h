#pragma once

#include <halation/math.h>

#include <LinearMath/btVector3.h>

namespace halation::simulate::rigid {

[[nodiscard]] inline btVector3 to_bullet(const Vec3d& vector) { return {vector.x, vector.y, vector.z}; }
[[nodiscard]] inline Vec3d from_bullet(const btVector3& vector) {
    return {vector.x(), vector.y(), vector.z()};
}

}  // namespace halation::simulate::rigid
