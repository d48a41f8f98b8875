#include "simulate/cloth/crossings.h"

#include <algorithm>

#include "simulate/box_tree.h"

namespace halation::simulate::cloth {
namespace {

bool crosses(const Vec3d& from, const Vec3d& to, const Vec3d& a, const Vec3d& b, const Vec3d& c) {
    const Vec3d normal = cross(b - a, c - a);
    const double start = dot(from - a, normal), end = dot(to - a, normal);
    if (start * end >= 0) return false;
    const Vec3d through = mix(from, to, start / (start - end));
    const auto side = [&](const Vec3d& p, const Vec3d& q) {
        return dot(normal, cross(p - through, q - through));
    };
    return std::min({side(a, b), side(b, c), side(c, a)}) >= 0;
}

}  // namespace

void Tangle::add(const Fabric& fabric) {
    const uint32_t first = points.size();
    points.insert(points.end(), fabric.points.begin(), fabric.points.end());
    for (const auto& [ends, values] : fabric.sticks) edges.push_back({first + ends[0], first + ends[1]});
    for (const auto& [a, b, c] : fabric.triangles) triangles.push_back({first + a, first + b, first + c});
}

void Tangle::add(const Surface& surface) {
    const uint32_t first = points.size();
    points.insert(points.end(), surface.points.begin(), surface.points.end());
    for (const auto& [a, b, c] : surface.triangles) {
        triangles.push_back({first + a, first + b, first + c});
        edges.insert(edges.end(), {{first + a, first + b}, {first + b, first + c}, {first + c, first + a}});
    }
}

std::vector<std::array<uint32_t, 2>> Tangle::crossings() const {
    std::vector<Box3f> boxes(triangles.size());
    for (size_t i = 0; i < triangles.size(); ++i) {
        for (const uint32_t corner : triangles[i]) boxes[i].add(points[corner]);
    }
    const BoxTree tree(boxes);
    std::vector<std::array<uint32_t, 2>> found;
    for (uint32_t edge = 0; edge < edges.size(); ++edge) {
        const Line& ends = edges[edge];
        const Vec3f from = points[ends[0]], to = points[ends[1]];
        const auto matters = [&](const Box3f& box) { return overlap(box, {min(from, to), max(from, to)}); };
        tree.search(from, matters, [&](uint32_t triangle) {
            const Triangle& corners = triangles[triangle];
            if (std::ranges::find_first_of(corners, ends) == corners.end() &&
                crosses(from, to, points[corners[0]], points[corners[1]], points[corners[2]]))
                found.push_back({edge, triangle});
        });
    }
    return found;
}

}  // namespace halation::simulate::cloth
