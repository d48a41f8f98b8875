#pragma once

#include <functional>
#include <vector>

#include "stage/view.h"

namespace halation {

// Where a point or a line falls in a picture, in pixels.
struct Mark {
    Vec2f middle;
    float depth;  // Along the camera's axis.
    float reach;  // From its middle. Negative if it is behind the camera.
};

// Of very many marks, most hide each other. Then those outside the picture are dropped, and of those smaller
// than a pixel, only the nearest in each is kept. So the work that follows is bounded by the picture's size.
// Neighbours in the result are near each other in the picture.
[[nodiscard]] std::vector<uint32_t> choose_marks(size_t count, const View& view,
                                                 const std::function<Mark(size_t)>& mark_of);

}  // namespace halation
