#pragma once

#include "structure/multigrid.h"
#include "structure/topology/domain.h"

namespace halation::structure {

// How a domain yields to its loads, as its moduli change. Each answer starts from the last.
class Statics {
public:
    Statics(const Domain& domain, double poisson);

    // Returns the compliance, and gives each cell's u^T K u for a modulus of 1. Cells are as a Design orders
    // them.
    double solve(std::span<const double> moduli, std::span<double> energies);

private:
    double measure(std::span<double> energies);

    const Domain& domain_;
    Multigrid multigrid_;
    std::vector<double> moduli_;
    std::vector<Vec3d> moves_, residual_;
};

}  // namespace halation::structure
