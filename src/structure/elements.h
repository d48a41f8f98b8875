#pragma once

#include "structure/element.h"
#include "structure/lattice.h"
#include "structure/nodal.h"

namespace halation::structure {

// A lattice of equal hexahedra, each with a Young's modulus of its own. Its stiffness matrix is never formed.
struct Elements {
    Elements(Lattice chosen, const Vec3d& cell_size, double poisson);

    // sums += scale K moves.
    void add_product(std::span<const Vec4f> moves, float scale, std::span<Vec4f> sums) const;
    // K's diagonal, before any turning.
    [[nodiscard]] Nodal diagonal() const;

    // From now on each cell measures its strain in axes that turn with it, and which start so.
    void corotate(const Quat& turn);
    // Once corotated: turns the cells to suit these positions, and adds the forces on the nodes.
    void add_forces(std::span<const Vec4f> positions, std::span<Vec4f> sums);
    [[nodiscard]] Quat turn_of(size_t index) const;

    Lattice lattice;
    Vec3d cell;
    Element element;
    std::vector<float> moduli;  // Those of the lattice's padding stay 0.
    std::vector<float> turns;   // Quaternions: each cell's x, then each y, z and w.
};

}  // namespace halation::structure
