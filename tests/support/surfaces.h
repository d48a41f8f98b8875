#pragma once

// Meshes and measures for the tests of curved and refined surfaces.
#include <halation/mesh.h>

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

namespace halation {

// The edges, of all the meshes together, that no other runs back along between exactly the same positions.
inline size_t open_edges(std::span<const Mesh> meshes) {
    using Key = std::array<uint32_t, 6>;
    std::vector<Key> forward, backward, open;
    for (const Mesh& mesh : meshes) {
        for (const Triangle& triangle : mesh.triangles) {
            for (int k = 0; k < 3; ++k) {
                const Vec3f from = mesh.positions[triangle[k]] + 0.f,
                            to = mesh.positions[triangle[(k + 1) % 3]] + 0.f;
                forward.push_back(std::bit_cast<Key>(std::array{from, to}));
                backward.push_back(std::bit_cast<Key>(std::array{to, from}));
            }
        }
    }
    std::ranges::sort(forward), std::ranges::sort(backward);
    std::ranges::set_difference(forward, backward, std::back_inserter(open));
    return open.size();
}

inline size_t open_edges(const Mesh& mesh) { return open_edges({&mesh, 1}); }

inline double volume_of(std::span<const Mesh> meshes) {
    double sum = 0;
    for (const Mesh& mesh : meshes) {
        for (const auto& [a, b, c] : mesh.triangles)
            sum += dot(Vec3d(mesh.positions[a]), cross(Vec3d(mesh.positions[b]), Vec3d(mesh.positions[c])));
    }
    return sum / 6;
}

inline double volume_of(const Mesh& mesh) { return volume_of({&mesh, 1}); }

inline double distance_to_nearest(std::span<const Vec3f> positions, const Vec3f& point) {
    float nearest = std::numeric_limits<float>::infinity();
    for (const Vec3f& position : positions) nearest = std::min(nearest, distance(position, point));
    return nearest;
}

}  // namespace halation
