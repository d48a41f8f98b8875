#pragma once

#include <halation/math.h>

namespace halation::simulate {

// All bodies advance together by ticks, whatever the frame rate. A solver divides one as it needs.
inline constexpr int ticks_per_second = 120;
inline constexpr double tick = 1.0 / ticks_per_second;

// A rigid map between two others, under which `pivot` goes in a straight line.
[[nodiscard]] Mat4d motion_between(const Mat4d& from, const Mat4d& to, const Vec3d& pivot, double share);

}  // namespace halation::simulate
