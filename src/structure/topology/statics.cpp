#include "structure/topology/statics.h"

#include <algorithm>

#include "structure/linear_system.h"

namespace halation::structure {

Statics::Statics(const Domain& domain, double poisson)
    : domain_(domain),
      multigrid_(domain.elements, poisson, domain.freedom),
      moduli_(domain.given.size()),
      moves_(domain.forces.size(), Vec3d(0)) {}

// The residual and the energies, in doubles. The compliance f.u + r.u has only the square of u's error.
double Statics::measure(std::span<double> energies) {
    const Lattice& lattice = domain_.elements.lattice;
    residual_ = domain_.forces;
    lattice.for_each_run([&](size_t begin, size_t end) {
        for (size_t i = begin; i < std::min(end, lattice.cells.size()); ++i) {
            Octet<double> values;  // NOLINT(*-member-init)
            for (int k = 0; k < 8; ++k) {
                const Vec3d& move = moves_[lattice.corner(i, k)];
                values[k] = {move.x, move.y, move.z};
            }
            to_modes(values);
            const Octet<double> modes = values;
            stiffen(domain_.elements.element.blocks, 1.0, values);
            double energy = 0;
            for (int k = 1; k < 8; ++k)
                energy +=
                    modes[k][0] * values[k][0] + modes[k][1] * values[k][1] + modes[k][2] * values[k][2];
            energies[lattice.extent.index(lattice.cells[i])] = std::max(energy, 0.0);
            to_corners(values);
            for (int k = 0; k < 8; ++k)
                residual_[lattice.corner(i, k)] -=
                    moduli_[i] * Vec3d(values[k][0], values[k][1], values[k][2]);
        }
    });
    return sum_over(moves_.size(),
                    [&](size_t i) { return dot(domain_.forces[i] + residual_[i], moves_[i]); });
}

// Floats find only the corrections, so they do not limit the accuracy (iterative refinement).
double Statics::solve(std::span<const double> moduli, std::span<double> energies) {
    constexpr double accuracy = 1e-9;  // As a share of the compliance.
    const Lattice& lattice = domain_.elements.lattice;
    for_each_index(moduli_.size(),
                   [&](size_t i) { moduli_[i] = moduli[lattice.extent.index(lattice.cells[i])]; });
    multigrid_.set(moduli_);
    const double last = sum_over(moves_.size(), [&](size_t i) { return dot(domain_.forces[i], moves_[i]); });
    double compliance = measure(energies);
    const LinearSystem system{[&](const Nodal& x, Nodal& y) { multigrid_.multiply(x, y); },
                              [&](const Nodal& x, Nodal& y) { multigrid_.precondition(x, y); }};
    Nodal residual(moves_.size()), correction(moves_.size());
    for (int pass = last > 0 ? 1 : 0; pass < 2; ++pass) {  // The first time, a rough pass finds the scale.
        for_each_index(moves_.size(),
                       [&](size_t i) { residual[i] = Vec4f(residual_[i], 0), correction[i] = Vec4f(0); });
        const Accuracy wanted =
            pass == 0 ? Accuracy{.share = 1e-4} : Accuracy{accuracy * std::max(last, compliance)};
        solve_linear(system, wanted, residual, correction);
        for_each_index(moves_.size(), [&](size_t i) { moves_[i] += Vec3d(correction[i]); });
        compliance = measure(energies);
    }
    return compliance;
}

}  // namespace halation::structure
