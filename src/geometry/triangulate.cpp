// Ear clipping: a convex corner whose triangle holds no other corner can be cut off, and a polygon that does
// not cross itself always has one. Only dents, the corners that are not convex, need to be looked for inside.
#include "geometry/triangulate.h"

#include <algorithm>

namespace halation {
namespace {

constexpr int64_t steps_per_corner = 2048;

// Positive if a, b, c run counter-clockwise.
double signed_area(const Vec2d& a, const Vec2d& b, const Vec2d& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// Most polygons are convex quads, whose two diagonals each cut them into triangles that face one way.
bool is_convex_quad(const Vec3d& a, const Vec3d& b, const Vec3d& c, const Vec3d& d) {
    const Vec3d normal = cross(c - a, d - b);
    const Vec3d across_ac = cross(normal, c - a);
    const Vec3d across_bd = cross(normal, d - b);
    return dot(across_ac, b - a) < 0 && dot(across_ac, d - a) > 0 && dot(across_bd, c - b) < 0 &&
           dot(across_bd, a - b) > 0;
}

}  // namespace

bool Triangulator::add(std::span<const uint32_t> polygon, std::vector<Triangle>& triangles) {
    const auto at = [&](size_t corner) { return Vec3d(positions_[polygon[corner]]); };
    if (polygon.size() == 3 || (polygon.size() == 4 && is_convex_quad(at(0), at(1), at(2), at(3)))) {
        for (size_t i = 2; i < polygon.size(); ++i)
            triangles.push_back({polygon[0], polygon[i - 1], polygon[i]});
        return true;
    }
    link_corners(polygon);
    if (corners_.size() < 3) return true;
    flatten();
    dents_.clear();
    for (uint32_t i = 0; i < corners_.size(); ++i) {
        if (turn(corners_[i]) <= 0) dents_.push_back(i);
    }
    if (!dents_.empty()) return clip_ears(triangles);
    for (size_t i = 2; i < corners_.size(); ++i) {
        triangles.push_back({corners_[0].vertex, corners_[i - 1].vertex, corners_[i].vertex});
    }
    return true;
}

// Makes a ring of the corners, less those that repeat the one before.
void Triangulator::link_corners(std::span<const uint32_t> polygon) {
    corners_.clear();
    const auto repeats_last = [&](uint32_t vertex) {
        return positions_[vertex] == positions_[corners_.back().vertex];
    };
    for (const uint32_t vertex : polygon) {
        const auto i = uint32_t(corners_.size());
        if (i == 0 || !repeats_last(vertex))
            corners_.push_back({.vertex = vertex, .previous = i - 1, .next = i + 1});
    }
    if (corners_.size() < 3) return;
    if (repeats_last(polygon.front())) corners_.pop_back();
    corners_.front().previous = uint32_t(corners_.size() - 1);
    corners_.back().next = 0;
}

// Looks down the polygon's mean normal, from where it runs counter-clockwise.
void Triangulator::flatten() {
    const Vec3d first = positions_[corners_[0].vertex];
    const auto offset = [&](const Corner& corner) { return Vec3d(positions_[corner.vertex]) - first; };
    Vec3d normal{0};
    for (const Corner& corner : corners_) normal += cross(offset(corner), offset(corners_[corner.next]));
    const Vec3d size = abs(normal);
    int z = size.x > size.y ? 0 : 1;
    if (size.z >= size[z]) z = 2;
    int x = (z + 1) % 3;
    int y = (z + 2) % 3;
    if (normal[z] < 0) std::swap(x, y);
    // A shear lays the normal along z. Merely dropping z could fold a bent polygon over itself.
    const Vec2d shear = normal[z] == 0 ? Vec2d(0) : Vec2d(normal[x], normal[y]) / normal[z];
    for (Corner& corner : corners_) {
        const Vec3d p = offset(corner);
        corner.point = Vec2d(p[x], p[y]) - shear * p[z];
    }
}

double Triangulator::turn(const Corner& corner) const {
    return signed_area(corners_[corner.previous].point, corner.point, corners_[corner.next].point);
}

bool Triangulator::is_ear(const Corner& corner) {
    const Vec2d a = corners_[corner.previous].point;
    const Vec2d b = corner.point;
    const Vec2d c = corners_[corner.next].point;
    const double area = turn(corner);
    if (area <= 0) return area == 0 && dot(b - a, c - b) <= 0;  // A spike of no width can always go.

    const auto [left, right] = std::minmax({a.x, b.x, c.x});
    const auto x_of = [&](uint32_t dent) { return corners_[dent].point.x; };
    for (auto i = std::ranges::lower_bound(dents_, left, {}, x_of); i != dents_.end() && x_of(*i) <= right;
         ++i) {
        --steps_left_;
        const Corner& dent = corners_[*i];
        const Vec2d p = dent.point;
        if (dent.clipped || p == a || p == b || p == c) continue;
        if (signed_area(a, b, p) >= 0 && signed_area(b, c, p) >= 0 && signed_area(c, a, p) >= 0) return false;
    }
    return true;
}

void Triangulator::clip(Corner& corner, std::vector<Triangle>& triangles) {
    triangles.push_back({corners_[corner.previous].vertex, corner.vertex, corners_[corner.next].vertex});
    corners_[corner.previous].next = corner.next;
    corners_[corner.next].previous = corner.previous;
    corner.clipped = true;
}

bool Triangulator::clip_ears(std::vector<Triangle>& triangles) {
    std::ranges::sort(dents_, {}, [&](uint32_t dent) { return corners_[dent].point.x; });
    steps_left_ = steps_per_corner * int64_t(corners_.size());
    bool exact = true;
    uint32_t current = 1;
    size_t misses = 0;
    for (size_t remaining = corners_.size(); remaining >= 3;) {
        Corner& corner = corners_[current];
        current = corner.next;
        const bool stuck = misses >= remaining || --steps_left_ < 0;
        if (!stuck && !is_ear(corner)) {
            ++misses;
            continue;
        }
        if (stuck && remaining > 3) exact = false;
        clip(corner, triangles);
        --remaining;
        misses = 0;
        current = corners_[current].next;  // Skipping a corner avoids long fans of slivers.
    }
    return exact;
}

}  // namespace halation
