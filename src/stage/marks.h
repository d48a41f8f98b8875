#pragma once

#include <functional>
#include <span>
#include <vector>

#include "stage/view.h"

namespace halation {

// Where a point or a line falls in a picture, in pixels.
struct Mark {
    Vec2f middle;
    float depth;  // Along the camera's axis.
    float reach;  // From its middle. Negative if it is behind the camera.
};

struct Marks {
    size_t count;
    float small_reach;  // Up to this, the nearest mark in a pixel may stand for all there.
    std::function<Mark(size_t)> at;
    std::vector<uint32_t>& chosen;  // Neighbours in this list are near each other in the picture.
};

// Of very many marks, most hide each other. Then those outside the picture are dropped, and of the small ones
// only the nearest in each is kept. Throws Error if too many are left.
void choose_marks(std::span<const Marks> sets, const View& view);

}  // namespace halation
