#pragma once

#include <halation/math.h>

namespace halation {

// CIE 1976 L*, a* and b*, under D65, of a linear Rec. 709 colour. White, (1, 1, 1), has an L* of 100.
[[nodiscard]] Vec3d to_lab(const Vec3d& linear);

// How different two L*a*b* colours look. About 1 is just noticeable, and black to white is 100.
[[nodiscard]] double ciede2000(const Vec3d& first, const Vec3d& second);

}  // namespace halation
