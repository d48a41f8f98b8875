#include "raster/clip.h"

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

// Sutherland and Hodgman 1974, "Reentrant Polygon Clipping". Keeps the side where dot(plane, corner) >= 0.
Polygon clip(const Polygon& polygon, const Vec4d& plane) {
    Polygon kept;
    for (size_t i = 0; i < polygon.count; ++i) {
        const Vec4d &from = polygon.corners[i], &to = polygon.corners[(i + 1) % polygon.count];
        const bool from_inside = dot(plane, from) >= 0, to_inside = dot(plane, to) >= 0;
        if (from_inside) kept.add(from);
        if (from_inside == to_inside) continue;
        // Always from the inside outwards, so that the triangle across this edge rounds alike.
        const Vec4d &inside = from_inside ? from : to, &outside = from_inside ? to : from;
        kept.add(inside +
                 (outside - inside) * (dot(plane, inside) / (dot(plane, inside) - dot(plane, outside))));
    }
    return kept;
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
    for (const Vec4d& plane : planes) clipped = clip(clipped, plane);

    polygon.clear();
    for (size_t i = 0; i < clipped.count; ++i) {
        const Vec4f corner = clipped.corners[i];
        const auto vertex = scalar::project({corner.x, corner.y, corner.z, corner.w}, tile);
        polygon.push_back({vertex.x, vertex.y, vertex.depth, 0});
    }
}

}  // namespace halation
