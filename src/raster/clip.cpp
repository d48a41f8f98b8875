#include "raster/clip.h"

#include <algorithm>
#include <span>

#include "geometry/cut_polygon.h"
#include "raster/project.h"

namespace halation {
namespace {

struct Polygon {
    std::array<Vec4d, 16> corners;  // A plane adds one corner, or two if rounding has dented the polygon.
    size_t count = 0;

    void add(const Vec4d& corner) {
        if (count < corners.size()) corners[count++] = corner;
    }
};

// Keeps the side where dot(plane, corner) >= 0.
void clip(Polygon& polygon, const Vec4d& plane) {
    const std::span corners(polygon.corners.data(), polygon.count);
    const auto height = [&](const Vec4d& corner) { return dot(plane, corner); };
    if (std::ranges::all_of(corners, [&](const Vec4d& corner) { return height(corner) >= 0; })) return;
    Polygon kept;
    cut_polygon(
        corners, height, [&](const Vec4d& corner) { kept.add(corner); }, [](const Vec4d& /*lost*/) {});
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
