#include "geometry/character.h"

#include <algorithm>
#include <cmath>

#include "core/boxes.h"
#include "geometry/vectors.h"

namespace halation {

bool rests_on_xz_plane(const Mesh& mesh) {
    const Box3f bounds = bounds_of(mesh.positions);
    return std::abs(bounds.min.y) < 0.01f * bounds.size().y && bounds.min.z < -0.1f * bounds.size().z;
}

bool is_organic(const Mesh& mesh) {
    // Triangles that follow each other in a file usually belong to one face, if there are faces.
    constexpr size_t pair_count = 1000;
    if (mesh.triangles.size() < 2 * pair_count) return false;
    size_t parallel_pairs = 0;
    for (size_t i = 0; i < pair_count; ++i) {
        const size_t first = i * (mesh.triangles.size() - 1) / pair_count;
        const Vec3d a = area_vector(mesh.positions, mesh.triangles[first]),
                    b = area_vector(mesh.positions, mesh.triangles[first + 1]);
        if (length(cross(a, b)) < 1e-3 * length(a) * length(b)) ++parallel_pairs;
    }
    return parallel_pairs < pair_count / 50;
}

bool stands_on_xy_plane(const Mesh& mesh) {
    const Box3f bounds = bounds_of(mesh.positions);
    const Vec3f size = bounds.size();
    if (!(size.z > 1.25f * std::max(size.x, size.y))) return false;

    // The share of one side of the bounding box that is covered by faces lying against it.
    const auto cover = [&](int axis, float side) {
        double area = 0;
        for (const Triangle& triangle : mesh.triangles) {
            const auto is_near = [&](uint32_t vertex) {
                return std::abs(mesh.positions[vertex][axis] - side) < 0.01f * size[axis];
            };
            if (std::ranges::all_of(triangle, is_near))
                area += std::abs(area_vector(mesh.positions, triangle)[axis]);
        }
        return area / (double(size[(axis + 1) % 3]) * size[(axis + 2) % 3]);
    };
    const double base = cover(2, bounds.min.z);
    return base > 0.05 && base > 10 * std::max(cover(2, bounds.max.z), cover(1, bounds.min.y));
}

}  // namespace halation
