#include "structure/multigrid.h"

#include <algorithm>

namespace halation::structure {
namespace {

// Two steps of Jacobi's method, by the roots of Chebyshev's polynomial over the top 7/8 of the spectrum. Each
// is a share of the largest eigenvalue.
constexpr std::array smoothing_roots{0.253f, 0.872f};

Vec4f weighted_sum(const auto& shares, const Nodal& values) {
    Vec4f sum(0);
    for (const auto& [node, weight] : shares) sum += weight * values[node];
    return sum;
}

Lattice halved(const Lattice& fine) {
    const Extent extent{(fine.extent.size + 1) / 2};
    std::vector<float> chosen(extent.count());
    for (const Place& at : fine.cells) chosen[extent.index(at / 2)] = 1;
    return {extent, fine.planar, chosen};
}

}  // namespace

Multigrid::Level::Level(Elements cells, Nodal free) : elements(std::move(cells)), freedom(std::move(free)) {
    springs = inverse_diagonal = forces = moves = residual = Nodal(freedom.size(), Vec4f(0));
}

void Multigrid::Level::link_to(const Level& coarse) {
    const auto for_each_link = [&](const auto& visit) {
        for (uint32_t node = 0; node < freedom.size(); ++node) {
            const Place at = elements.lattice.nodes[node];
            const Extent around{at % 2 + 1};
            for (size_t k = 0; k < around.count(); ++k)
                visit(node, coarse.elements.lattice.node_at(at / 2 + around.place(k)),
                      1 / float(around.count()));
        }
    };
    parents = Buckets<Share>(freedom.size(), [&](const auto& put) {
        for_each_link(
            [&](uint32_t child, uint32_t parent, float weight) { put(child, Share{parent, weight}); });
    });
    children = Buckets<Share>(coarse.freedom.size(), [&](const auto& put) {
        for_each_link(
            [&](uint32_t child, uint32_t parent, float weight) { put(parent, Share{child, weight}); });
    });
}

void Multigrid::Level::find_residual(const Nodal& loads, const Nodal& guess) {
    for_each_index(guess.size(), [&](size_t i) { residual[i] = loads[i] - springs[i] * guess[i]; });
    elements.add_product(guess, -1, residual);
}

Multigrid::Multigrid(Elements elements, double poisson, Nodal freedom) {
    const bool planar = elements.lattice.planar;
    const double affordable = 1e5 + 500 * double(elements.lattice.cells.size());  // A few cycles' worth.
    levels_.emplace_back(std::move(elements), std::move(freedom));
    while (BandSolver::cost(levels_.back().elements.lattice) > affordable) {
        const Elements& fine = levels_.back().elements;
        Elements coarse(halved(fine.lattice), fine.cell * Vec3d(2, 2, planar ? 1 : 2), poisson);
        Nodal free(coarse.lattice.nodes.size(), Vec4f(1, 1, planar ? 0 : 1, 0));
        levels_.emplace_back(std::move(coarse), std::move(free));
        levels_[levels_.size() - 2].link_to(levels_.back());
    }
}

void Multigrid::set(std::span<const double> moduli, std::span<const Vec4f> springs) {
    std::ranges::copy(springs, levels_[0].springs.begin());
    std::ranges::copy(moduli, levels_[0].elements.moduli.begin());
    for (size_t depth = 0; depth + 1 < levels_.size(); ++depth) {
        Level &fine = levels_[depth], &coarse = levels_[depth + 1];
        const Lattice& lattice = fine.elements.lattice;
        std::ranges::fill(coarse.elements.moduli, 0.f);
        for (size_t i = 0; i < lattice.cells.size(); ++i) {
            coarse.elements.moduli[coarse.elements.lattice.cell_at(lattice.cells[i] / 2)] +=
                fine.elements.moduli[i] / (lattice.planar ? 4.f : 8.f);
        }
        Nodal anchoring = fine.elements.diagonal();
        for_each_index(anchoring.size(), [&](size_t i) {
            fine.inverse_diagonal[i] = fine.freedom[i] / max(anchoring[i] + fine.springs[i], 1e-30f);
            anchoring[i] = fine.springs[i] + (1.f - fine.freedom[i]) * anchoring[i];
        });
        for_each_index(coarse.springs.size(),
                       [&](size_t i) { coarse.springs[i] = weighted_sum(fine.children[i], anchoring); });
    }
    coarsest_.factor(levels_.back().elements, levels_.back().springs, levels_.back().freedom);
}

// It smooths alike on the way down and up, as conjugate gradients need a symmetric map.
void Multigrid::cycle(size_t depth, const Nodal& forces, Nodal& moves) {
    if (depth + 1 == levels_.size()) {
        coarsest_.solve(forces, moves);
        return;
    }
    Level &level = levels_[depth], &coarse = levels_[depth + 1];
    const auto step_for = [&](float root) { return float(1 / (root * level.elements.element.stiffest)); };
    const auto smooth = [&](float root) {
        level.find_residual(forces, moves);
        for_each_index(moves.size(), [&, step = step_for(root)](size_t i) {
            moves[i] += step * level.inverse_diagonal[i] * level.residual[i];
        });
    };
    for_each_index(moves.size(), [&, step = step_for(smoothing_roots[0])](size_t i) {
        moves[i] = step * level.inverse_diagonal[i] * forces[i];
    });
    smooth(smoothing_roots[1]);
    level.find_residual(forces, moves);
    if (depth == 0) for_each_index(moves.size(), [&](size_t i) { level.residual[i] *= level.freedom[i]; });
    for_each_index(coarse.forces.size(),
                   [&](size_t i) { coarse.forces[i] = weighted_sum(level.children[i], level.residual); });
    cycle(depth + 1, coarse.forces, coarse.moves);
    for_each_index(moves.size(), [&](size_t i) {
        moves[i] += level.freedom[i] * weighted_sum(level.parents[i], coarse.moves);
    });
    smooth(smoothing_roots[1]), smooth(smoothing_roots[0]);
}

void Multigrid::multiply(const Nodal& moves, Nodal& forces) const {
    for_each_index(moves.size(), [&](size_t i) { forces[i] = levels_[0].springs[i] * moves[i]; });
    levels_[0].elements.add_product(moves, 1, forces);
}

}  // namespace halation::structure
