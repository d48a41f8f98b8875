#include "raster/clip.h"

#include <algorithm>

#include "raster/project.h"

namespace halation {
namespace {

constexpr size_t most_corners = 16;  // A plane adds one, or two if rounding has dented the polygon.

struct Polygon {
    std::array<Vec4d, most_corners> corners;
    size_t count = 0;

    void add(const Vec4d& corner) {
        if (count < corners.size()) corners[count++] = corner;
    }
};

// Sutherland and Hodgman 1974, "Reentrant Polygon Clipping". Keeps the side where dot(plane, corner) >= 0.
void clip(Polygon& polygon, const Vec4d& plane) {
    std::array<double, most_corners> heights;
    size_t outside_count = 0;
    for (size_t i = 0; i < polygon.count; ++i) {
        heights[i] = dot(plane, polygon.corners[i]);
        outside_count += heights[i] >= 0 ? 0 : 1;
    }
    if (outside_count == polygon.count) polygon.count = 0;
    if (outside_count == 0 || polygon.count == 0) return;
    Polygon kept;
    for (size_t from = 0; from < polygon.count; ++from) {
        const size_t to = from + 1 < polygon.count ? from + 1 : 0;
        if (heights[from] >= 0) kept.add(polygon.corners[from]);
        if ((heights[from] >= 0) == (heights[to] >= 0)) continue;
        // Always from the inside outwards, so that the triangle across this edge rounds alike.
        const size_t inside = heights[from] >= 0 ? from : to, outside = from + to - inside;
        kept.add(polygon.corners[inside] + (polygon.corners[outside] - polygon.corners[inside]) *
                                               (heights[inside] / (heights[inside] - heights[outside])));
    }
    std::copy_n(kept.corners.begin(), polygon.count = kept.count, polygon.corners.begin());
}

}  // namespace

void clip_triangle(const std::array<Vec4f, 3>& triangle, const Tile& tile,
                   std::vector<ScreenVertex>& polygon) {
    // A little wider than the guard band, so that no vertex which passed that test is cut off here.
    constexpr int reach = guard_band + 1;
    const std::array<Vec4d, 5> planes{{{0, 0, -1, 1},
                                       {1, 0, 0, reach - tile.x},
                                       {-1, 0, 0, reach + tile.x},
                                       {0, 1, 0, reach - tile.y},
                                       {0, -1, 0, reach + tile.y}}};
    Polygon clipped;
    for (const Vec4f& corner : triangle) clipped.add(corner);
    for (const Vec4d& plane : planes) clip(clipped, plane);

    polygon.clear();
    for (size_t i = 0; i < clipped.count; ++i) {
        const Vec4f corner = clipped.corners[i];
        const auto vertex = scalar::project({corner.x, corner.y, corner.z, corner.w}, tile);
        polygon.push_back({vertex.x, vertex.y, vertex.depth, 0});
    }
}

}  // namespace halation
