#pragma once

#include <halation/image.h>

namespace halation {

// How fast the heights rise to the right and downwards, over the whole image's width and height. If it
// `tiles`, each edge meets the opposite one.
[[nodiscard]] Vec2f slopes_at(const Image<float>& heights, int x, int y, bool tiles);

// Then it holds heights, even if a file calls it a normal map.
[[nodiscard]] bool is_grey(const ColorImage& image);

// The normal map of a grey image that tiles. MTL and its kin give such heights no unit, so white is taken to
// stand a hundredth of the image's width above black.
[[nodiscard]] ColorImage normals_of_heights(const ColorImage& grey);

}  // namespace halation
