#pragma once

#include <limits>

namespace halation {

// Preconditioned conjugate gradients (Hestenes and Stiefel 1952), over vectors that the caller keeps in any
// form. With a residual r, that preconditioned z, a direction d which starts as 0, and a solution x:
//
//   measure()      finds z, and returns r . z; or 0 if r is small enough.
//   turn(kept)     d = z + kept d.
//   multiply()     finds A d, and returns d . A d.
//   advance(step)  x += step d, and r -= step A d.
//
// Returns the number of steps that it took.
int conjugate_gradients(int most_steps, const auto& measure, const auto& turn, const auto& multiply,
                        const auto& advance) {
    int steps = 0;
    for (double before = std::numeric_limits<double>::infinity(); steps < most_steps; ++steps) {
        const double error = measure();
        if (!(error > 0)) break;
        turn(error / before);
        const double curvature = multiply();
        if (!(curvature > 0)) break;
        advance(error / curvature);
        before = error;
    }
    return steps;
}

}  // namespace halation
