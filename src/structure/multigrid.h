#pragma once

#include "geometry/buckets.h"
#include "structure/band_solver.h"

namespace halation::structure {

// The equations of elements that are not corotated, and a V-cycle of geometric multigrid to precondition
// them. A coarse cell has the mean modulus of those in it, and what holds a fine node becomes springs on
// coarse ones.
class Multigrid {
public:
    // `freedom` is 1 where a node may move, and 0 where it is held.
    Multigrid(Elements elements, double poisson, Nodal freedom);

    // A modulus above 0 for each cell; and for each node, or for none, the stiffness of a spring to its
    // place.
    void set(std::span<const double> moduli, std::span<const Vec4f> springs = {});
    void multiply(const Nodal& moves, Nodal& forces) const;
    void precondition(const Nodal& forces, Nodal& moves) { cycle(0, forces, moves); }

private:
    struct Share {
        uint32_t node;
        float weight;
    };

    struct Level {
        Level(Elements cells, Nodal free);

        void link_to(const Level& coarse);
        void find_residual(const Nodal& loads, const Nodal& guess);

        Elements elements;
        Nodal freedom, springs, inverse_diagonal;
        Nodal forces, moves, residual;
        Buckets<Share> parents, children;  // Trilinear weights, by this level's nodes and by the next one's.
    };

    void cycle(size_t depth, const Nodal& forces, Nodal& moves);

    std::vector<Level> levels_;
    BandSolver coarsest_;
};

}  // namespace halation::structure
