#pragma once

#include "simulate/voxels.h"

namespace halation::simulate::elastic {

// A place in a cell, which moves as this blend of its corners does.
struct Anchor {
    std::array<Influence, 8> corners;
    uint32_t cell = 0;

    template <class Vector>
    [[nodiscard]] Vector blend(const Vector* at_nodes) const {
        Vector sum(0);
        for (const auto& [node, weight] : corners)
            sum += typename Vector::value_type(weight) * at_nodes[node];
        return sum;
    }
};

// A body's surface at about two points to a cell. This is what collides.
struct Hull {
    std::vector<Anchor> anchors;
    std::vector<Vec3f> normals;  // Outwards, in the lattice's axes; 0 where it is too thin to have an inside.
    std::vector<Triangle> triangles;
};

// A body's meshes in a lattice of cells, which lies along the body's own axes and just fits its bounds.
class Embedding {
public:
    // With no `wanted` side, it chooses one. It refuses a body without faces, or with too many cells.
    Embedding(const Matter& matter, std::optional<double> wanted);

    [[nodiscard]] Vec3d to_space(const Vec3d& in_cells) const { return corner_ + axes * (in_cells * cell); }
    [[nodiscard]] Anchor anchor_at(const Vec3f& point) const;
    // Whether the point is more than a quarter of a cell inside.
    [[nodiscard]] bool buries(const Vec3f& point) const;
    [[nodiscard]] float shortest_side() const { return float(std::min({cell.x, cell.y, cell.z})); }

    std::vector<Mesh> meshes;  // Cut finely enough to bend.
    Mat3d axes;
    Vec3d cell{0};
    structure::Lattice lattice{{}, false};
    std::vector<float> fills;  // For each of its cells, the share that counts as material.
    double volume = 0;
    Hull hull;

private:
    [[nodiscard]] Vec3f to_cells(const Vec3f& point) const { return (Vec3d(point) - corner_) * axes / cell; }
    void fill_cells(const structure::Extent& extent, const Surface& in_cells);
    void make_hull(const Surface& in_cells);

    Vec3d corner_{0};
    Voxels voxels_;
};

}  // namespace halation::simulate::elastic
