#pragma once

// The even mesh on which a cloth is simulated, and how the meshes that are drawn follow it.
#include <algorithm>

#include "geometry/vectors.h"
#include "simulate/cloth/fabric.h"

namespace halation::simulate::cloth {

struct Net {
    std::vector<Vec3f> points;        // Any aligned run whose length is a power of two lies close together.
    std::vector<Triangle> triangles;  // Each comes once.
    std::vector<Line> edges;          // Sorted, the lesser end first. Some may belong to no triangle.
    std::vector<Triangle> facets;     // As in Fabric.
    std::vector<Held> held;
    Look look;
};

// Refuses a body that has no faces.
[[nodiscard]] Net net_of(const Matter& body, std::optional<int> resolution, const World& world);

[[nodiscard]] inline Line edge_of(const Triangle& triangle, int side) {
    const auto [low, high] = std::minmax(triangle[side], triangle[(side + 1) % 3]);
    return {low, high};
}

[[nodiscard]] inline float angle_at(std::span<const Vec3f> points, const Triangle& triangle, int corner) {
    const Vec3f u = points[triangle[(corner + 1) % 3]] - points[triangle[corner]],
                v = points[triangle[(corner + 2) % 3]] - points[triangle[corner]];
    return std::atan2(length(cross(u, v)), dot(u, v));
}

[[nodiscard]] inline float area_of(std::span<const Vec3f> points, const Triangle& triangle) {
    const auto& [a, b, c] = triangle;
    return length(cross(points[b] - points[a], points[c] - points[a])) / 2;
}

[[nodiscard]] inline Vec3f unit_or(const Vec3f& vector, const Vec3f& otherwise) {
    return dot(vector, vector) > 1e-30f ? normalize(vector) : otherwise;
}

}  // namespace halation::simulate::cloth
