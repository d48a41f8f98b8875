#pragma once

#include <halation/color.h>

namespace halation {

// convert_color from linear to lab, but quicker for one colour at a time.
[[nodiscard]] Vec3d to_lab(const Vec3d& linear);

}  // namespace halation
