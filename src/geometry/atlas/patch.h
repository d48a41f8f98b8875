#pragma once

#include <halation/mesh.h>

#include <span>

namespace halation::atlas {

inline constexpr uint32_t none = UINT32_MAX;

// A triangle that has an area. Side k runs from corner k to the next.
struct Facet {
    Triangle corners;
    std::array<uint32_t, 3> neighbors{none, none, none};  // Across each side. Both name each other.
    uint32_t triangle = 0;                                // In the mesh.
    uint32_t polygon = 0;
};

// Some of a mesh's surface, with one point for each distinct position.
struct Patch {
    std::vector<Vec3d> points;
    std::vector<Facet> facets;

    [[nodiscard]] Vec3d side(const Facet& facet, int k) const {
        return points[facet.corners[(k + 1) % 3]] - points[facet.corners[k]];
    }
    // The normal, as long as the facet's area.
    [[nodiscard]] Vec3d area_vector(const Facet& facet) const {
        return cross(side(facet, 0), side(facet, 1)) / 2.0;
    }
    [[nodiscard]] double area() const;
};

// The whole of a mesh, with `transform` applied.
[[nodiscard]] Patch patch_of(const Mesh& mesh, const Mat3d& transform);

// A patch for each distinct label, in their order. Each facet has a label, which is below the number of
// facets or else `none`, to leave it out.
[[nodiscard]] std::vector<Patch> split(const Patch& patch, std::span<const uint32_t> labels);

}  // namespace halation::atlas
