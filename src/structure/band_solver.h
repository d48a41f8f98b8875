#pragma once

#include "structure/elements.h"

namespace halation::structure {

// Solves (K + springs) moves = forces outright, by a banded L D L^T factorisation. It suits only small
// lattices.
class BandSolver {
public:
    // About how many multiplications factor() takes.
    [[nodiscard]] static double cost(const Lattice& lattice);

    // `freedom` is 1 where a node may move, and 0 where it is held.
    void factor(const Elements& elements, const Nodal& springs, const Nodal& freedom);
    void solve(const Nodal& forces, Nodal& moves) const;

private:
    void assemble(const Elements& elements);

    size_t axes_ = 0, width_ = 0;
    std::vector<double> band_;      // Each row from its diagonal on.
    std::vector<double> inverses_;  // Of the diagonal; 0 for what is held.
};

}  // namespace halation::structure
