#pragma once

// The colours of the diagnostic views, which docs/techniques.md lists.
#include <halation/image.h>

namespace halation::false_colors {

inline constexpr Rgba8 ink{0, 0, 0, 255};
inline constexpr Rgba8 no_texture{128, 128, 128, 255};
inline constexpr Rgba8 no_uvs{255, 0, 255, 255};

// A rainbow, with a colour for each whole number from 0 to 10, and blends between them.
[[nodiscard]] Rgba8 on_scale(float value);

// Red, green and blue, from 0 to 1.
[[nodiscard]] Rgba8 of_channels(const Vec3f& channels);

// 8 x 8 cells in each unit square, redder along u and greener along v. Each has an F, which has no symmetry.
[[nodiscard]] Rgba8 on_checker(const Vec2f& uv);

}  // namespace halation::false_colors
