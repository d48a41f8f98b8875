#pragma once

#include "geometry/buckets.h"
#include "structure/band_solver.h"
#include "structure/conjugate_gradients.h"

namespace halation::structure {

// The equations of a full box of elements at rest, preconditioned by a V-cycle of geometric multigrid.
// A coarse cell has the mean modulus of those in it, and what holds a fine node becomes springs on coarse
// ones.
class Multigrid {
public:
    // `freedom` is 1 where a node may move, and 0 where it is held.
    Multigrid(Elements elements, double poisson, Nodal freedom);

    [[nodiscard]] const Elements& finest() const { return levels_.front().elements; }
    // For each of the finest cells. All must be above 0.
    void set_moduli(std::span<const double> moduli);
    [[nodiscard]] LinearSystem system();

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
