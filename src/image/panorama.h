#pragma once

#include <halation/image.h>

#include <vector>

#include "image/mipmap.h"

namespace halation {

// An equirectangular image, and its reflections in ever rougher mirrors: level i is for roughness i / 8. The
// last is also the light that a matte surface gets, since at roughness 1 the GGX lobe is a cosine.
inline constexpr int panorama_level_count = 9;

struct Panorama {
    std::vector<Level> levels;
    Buffer<Vec4f> texels;
};

// The levels that `blur_panorama` gives an image of this size.
[[nodiscard]] std::vector<Level> panorama_levels(int width, int height);

// Negative and NaN values count as 0.
[[nodiscard]] Panorama blur_panorama(const LinearImage& image);

// The direction at (u, v): u = 0.5 + atan2(z, x) / 2 pi, and v runs from +Y down to -Y.
[[nodiscard]] Vec3d panorama_direction(double u, double v);

}  // namespace halation
