#pragma once

#include <deque>

#include "simulate/fluid/blocks.h"
#include "simulate/kernels.h"

namespace halation::simulate::fluid {

// For each cell: anchor x + the sum over its faces of link (x - the neighbour's x) = b.
// A cell with no anchor and no links has no unknown, and its b must be 0.
struct Equations {
    struct Parent {
        uint32_t block;  // In the next level.
        int first;       // The corner of the eighth of it that stands for this block.
    };

    const BlockGrid* grid = nullptr;
    Vectors links;
    Cells anchors, b;

    Cells x, spare;
    std::vector<uint32_t> busy;   // The blocks that have unknowns.
    std::vector<Parent> parents;  // For each of those.
};

// Each works on one of the `busy` blocks.
struct PoissonKernels {
    bool (*has_unknowns)(const Equations& level, uint32_t block);
    void (*coarsen)(const Equations& fine, size_t busy, Equations& coarse);
    // A step of weighted Jacobi from `x`, or from 0, into `spare`.
    void (*relax)(Equations& level, size_t busy, float weight, bool from_zero);
    void (*restrict_residual)(const Equations& fine, size_t busy, Equations& coarse);
    void (*prolong)(const Equations& coarse, size_t busy, Equations& fine);

    // The steps of conjugate gradients, in which `b` is the residual and `x` that preconditioned.
    float (*dot)(const Equations& level, size_t busy, const Cells& one, const Cells& other);
    void (*turn)(const Equations& level, size_t busy, float kept, Cells& direction);
    // `spare` = A direction. Returns their product.
    float (*multiply)(Equations& level, size_t busy, const Cells& direction);
    // Returns the square of the new residual.
    float (*advance)(Equations& level, size_t busy, float step, const Cells& direction, Cells& solution);
};

// Conjugate gradients without a matrix, preconditioned by a W-cycle of multigrid. Eight cells make one of the
// next level, whose equations are their sum. So thin walls and small pockets need no special care (Shao,
// Huang and Michels 2022, "A Fast Unsmoothed Aggregation Algebraic Multigrid Framework for the Large-Scale
// Simulation of Incompressible Flow").
class Poisson {
public:
    // The caller fills in `links` and `anchors`, calls `prepare`, and fills in `b` before each solution.
    [[nodiscard]] Equations& equations(const BlockGrid& grid);
    void prepare();

    // Until the residual has fallen to this share of `b`, which it replaces; or its sum of squares to
    // `noise`. Returns the iterations.
    int solve(Cells& solution, double tolerance = 1e-4, double noise = 0);
    // By one cycle.
    void estimate(Cells& solution);

private:
    void add_level(size_t depth);
    void cycle(size_t depth, bool from_zero);

    std::deque<Equations> levels_{1};
    std::deque<BlockGrid> coarse_grids_;
    size_t level_count_ = 1;
    Cells direction_;
};

[[nodiscard]] inline const PoissonKernels& poisson_kernels() { return *fastest<SimulateKernels>().poisson; }

}  // namespace halation::simulate::fluid
