#pragma once

#include <cstddef>
#include <iterator>

namespace halation {

// Sutherland and Hodgman 1974, "Reentrant Polygon Clipping". Goes round a polygon, and gives `above` the
// corners of the part where height_of is at least 0, and `below` those of the rest.
void cut_polygon(const auto& corners, const auto& height_of, const auto& above, const auto& below) {
    const size_t count = std::size(corners);
    if (count == 0) return;
    double height = height_of(corners[0]);
    for (size_t i = 0; i < count; ++i) {
        const auto &from = corners[i], &to = corners[i + 1 < count ? i + 1 : 0];
        const double next = height_of(to);
        height >= 0 ? above(from) : below(from);
        if ((height >= 0) != (next >= 0)) {
            // Always from above, so that the polygon across this edge rounds alike.
            const auto crossing = height >= 0 ? from + (to - from) * (height / (height - next))
                                              : to + (from - to) * (next / (next - height));
            above(crossing), below(crossing);
        }
        height = next;
    }
}

}  // namespace halation
