#pragma once

#include <halation/mesh.h>

#include <span>

namespace halation::simulate {

// Meshes as one, in which equal positions are one point.
struct Surface {
    std::vector<Vec3f> points;
    std::vector<Triangle> triangles;  // None has a point twice.
    std::vector<Line> lines;
    std::vector<uint32_t> point_of_vertex;  // For the vertices of each mesh in turn.

    Surface() = default;
    explicit Surface(std::span<const Mesh> meshes);

    [[nodiscard]] bool is_closed() const;
    // Whether it is more than a sheet, even if it is not closed.
    [[nodiscard]] bool has_bulk() const;
    [[nodiscard]] double area() const;
    [[nodiscard]] double volume() const;  // If it is closed. Negative if it faces inwards.
};

}  // namespace halation::simulate
