#include "structure/band_solver.h"

#include <algorithm>

namespace halation::structure {
namespace {

size_t axes_of(const Lattice& lattice) { return lattice.planar ? 2 : 3; }

size_t band_width(const Lattice& lattice) {
    size_t widest = 0;
    for (size_t i = 0; i < lattice.cells.size(); ++i)
        widest = std::max<size_t>(widest, lattice.corner(i, 7) - lattice.corner(i, 0));
    return (widest + 1) * axes_of(lattice);
}

}  // namespace

double BandSolver::cost(const Lattice& lattice) {
    const auto width = double(band_width(lattice));
    return double(lattice.nodes.size() * axes_of(lattice)) * width * width / 2;
}

// A column of the element's matrix is its answer to moving one node along one axis.
void BandSolver::assemble(const Elements& elements) {
    const Lattice& lattice = elements.lattice;
    const int corners = 1 << axes_;
    for (size_t unknown = 0; unknown < corners * axes_; ++unknown) {
        const int moved = int(unknown / axes_);
        const size_t axis = unknown % axes_;
        Octet<double> column{};
        for (int k = moved; k < 8; k += corners) column[k][axis] = 1;
        to_modes(column), stiffen(elements.element.blocks, 8.0 / corners, column), to_corners(column);
        for (size_t i = 0; i < lattice.cells.size(); ++i) {
            const size_t row = lattice.corner(i, moved) * axes_ + axis;
            for (int k = 0; k < corners; ++k) {
                for (size_t c = 0, other = lattice.corner(i, k) * axes_; c < axes_; ++c, ++other) {
                    if (other >= row) band_[row * width_ + other - row] += elements.moduli[i] * column[k][c];
                }
            }
        }
    }
}

void BandSolver::factor(const Elements& elements, const Nodal& springs, const Nodal& freedom) {
    axes_ = axes_of(elements.lattice), width_ = band_width(elements.lattice);
    inverses_.assign(springs.size() * axes_, 0), band_.assign(inverses_.size() * width_, 0);
    assemble(elements);
    for (size_t i = 0; i < inverses_.size(); ++i) {
        const double* row = &band_[i * width_];
        const double pivot = row[0] + springs[i / axes_][int(i % axes_)];
        if (freedom[i / axes_][int(i % axes_)] == 0 || !(pivot > 0)) continue;
        inverses_[i] = 1 / pivot;
        for (size_t j = 1; j < std::min(width_, inverses_.size() - i); ++j) {
            double* later = &band_[(i + j) * width_];
            const double share = row[j] * inverses_[i];
            for (size_t k = j; k < width_; ++k) later[k - j] -= share * row[k];
        }
    }
}

void BandSolver::solve(const Nodal& forces, Nodal& moves) const {
    std::vector<double> x(inverses_.size() + width_);
    for (size_t i = 0; i < inverses_.size(); ++i) {
        x[i] = (x[i] + forces[i / axes_][int(i % axes_)]) * inverses_[i];
        const double known = x[i], *row = &band_[i * width_];
        for (size_t j = 1; j < width_; ++j) x[i + j] -= known * row[j];
    }
    std::ranges::fill(moves, Vec4f(0));
    for (size_t i = inverses_.size(); i-- > 0;) {
        const double* row = &band_[i * width_];
        x[i] -= inverses_[i] * std::transform_reduce(row + 1, row + width_, &x[i + 1], 0.0);
        moves[i / axes_][int(i % axes_)] = float(x[i]);
    }
}

}  // namespace halation::structure
