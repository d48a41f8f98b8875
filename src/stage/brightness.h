#pragma once

#include <halation/math.h>

namespace halation {

[[nodiscard]] inline float brightness_of(const Vec3f& color) { return (color.r + color.g + color.b) / 3; }

}  // namespace halation
