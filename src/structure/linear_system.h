#pragma once

#include <functional>

#include "structure/nodal.h"

namespace halation::structure {

// Two symmetric, positive definite maps, each of which overwrites its second argument. An unknown for which
// `precondition` always gives 0 is left alone, which is how nodes are held.
struct LinearSystem {
    std::function<void(const Nodal&, Nodal&)> multiply, precondition;
};

// The error is the residual's product with its preconditioned self: roughly, twice the energy that is still
// to be gained. It must fall both below `error` and to `share` of what it was.
struct Accuracy {
    double error = std::numeric_limits<double>::infinity(), share = 1;
    int most_iterations = 2000;
};

// By conjugate gradients. It adds to `solution`, and keeps `residual` up to date.
void solve_linear(const LinearSystem& system, const Accuracy& accuracy, Nodal& residual, Nodal& solution);

}  // namespace halation::structure
