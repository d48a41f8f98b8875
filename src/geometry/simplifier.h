#pragma once

#include <halation/mesh.h>

#include <span>

#include "geometry/buckets.h"

namespace halation {

// Collapses an object's edges, cheapest first (Garland and Heckbert 1997, "Surface Simplification Using
// Quadric Error Metrics"), with meshoptimizer. That keeps seams closed, and to it the borders between meshes
// are seams. But it cannot move a vertex on many seams, so those that differ only in their normals are joined
// for it.
class Simplifier {
public:
    // The meshes have one origin, and must outlive this.
    explicit Simplifier(std::span<const Mesh> meshes);

    // Goes on from the last call, until it meets either bound. Returns about how far the surface moved.
    double reduce(size_t triangle_count, double max_error);

    // The same, to half as many. A large object is done in runs, side by side, whose borders stay put.
    double halve(double max_error);

    [[nodiscard]] size_t triangle_count() const { return triangles_.size(); }
    [[nodiscard]] double area() const;
    [[nodiscard]] double longest_edge() const;

    // For each mesh, over its own vertices.
    [[nodiscard]] std::vector<std::vector<Triangle>> triangles() const;

private:
    std::span<const Mesh> meshes_;
    // For each joined vertex.
    std::vector<Vec3f> positions_;
    std::vector<uint32_t> mesh_of_;
    Buckets<uint32_t> members_;  // The vertices of that mesh that it stands for.
    std::vector<Triangle> triangles_;
};

}  // namespace halation
