#include "simulate/fluid/poisson.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/conjugate_gradients.h"
#include "core/denormals.h"
#include "core/parallel.h"

namespace halation::simulate::fluid {
namespace {

// The inverses of Chebyshev's two nodes between 1/3 and 2: the eigenvalues that the next level cannot see.
constexpr float gentle_weight = 0.5695f, bold_weight = 1.732f;
constexpr int most_iterations = 100;

void each_busy(const Equations& level, const auto& visit) {
    parallel_ranges(level.busy.size(), 16, [&](size_t begin, size_t end) {
        [[maybe_unused]] const FlushDenormals flushing;
        for (size_t i = begin; i < end; ++i) visit(i);
    });
}

// The same bits at any thread count.
double sum_over_busy(const Equations& level, const auto& term) {
    std::vector<float> terms(level.busy.size());
    each_busy(level, [&](size_t i) { terms[i] = term(i); });
    return std::accumulate(terms.begin(), terms.end(), 0.0);
}

void find_busy_blocks(Equations& level) {
    std::vector<uint8_t> is_busy(level.grid->size());
    level.grid->for_each(
        [&](uint32_t block) { is_busy[block] = poisson_kernels().has_unknowns(level, block); });
    level.busy.clear();
    for (uint32_t block = 1; block < is_busy.size(); ++block) {
        if (is_busy[block] != 0) level.busy.push_back(block);
    }
    level.x.fill(*level.grid, 0), level.spare.fill(*level.grid, 0);
}

}  // namespace

Equations& Poisson::equations(const BlockGrid& grid) {
    Equations& finest = levels_[0];
    finest.grid = &grid;
    for (Cells& links : finest.links) links.fit(grid);
    finest.anchors.fit(grid), finest.b.fit(grid);
    return finest;
}

// Once one block is left, two more levels bring its 8 cells a side down to 2.
void Poisson::prepare() {
    find_busy_blocks(levels_[0]);
    level_count_ = 1;
    for (int last_levels = 2; last_levels > 0; add_level(level_count_++))
        last_levels -= int(levels_[level_count_ - 1].busy.size() <= 1);
}

void Poisson::add_level(size_t depth) {
    if (depth == levels_.size()) levels_.emplace_back().grid = &coarse_grids_.emplace_back();
    Equations &fine = levels_[depth - 1], &coarse = levels_[depth];
    BlockGrid& grid = coarse_grids_[depth - 1];
    Int3 low(INT32_MAX);  // Counted from here, any blocks end up as one.
    for (const uint32_t block : fine.busy) low = min(low, fine.grid->place(block));
    std::vector<Int3> places;
    places.reserve(fine.busy.size());
    for (const uint32_t block : fine.busy) places.push_back((fine.grid->place(block) - low) >> 1);
    grid.assign(std::move(places));
    fine.parents.clear();
    for (const uint32_t block : fine.busy) {
        const Int3 place = fine.grid->place(block) - low;
        fine.parents.push_back({grid.find(place >> 1), index_of((place & 1) * (block_side / 2))});
    }
    for (Cells& links : coarse.links) links.fill(grid, 0);
    coarse.anchors.fill(grid, 0), coarse.b.fill(grid, 0);
    each_busy(fine, [&](size_t i) { poisson_kernels().coarsen(fine, i, coarse); });
    find_busy_blocks(coarse);
}

void Poisson::cycle(size_t depth, bool from_zero) {
    const PoissonKernels& kernels = poisson_kernels();
    Equations& level = levels_[depth];
    const auto relax = [&](float weight, bool is_first = false) {
        each_busy(level, [&](size_t i) { kernels.relax(level, i, weight, is_first); });
        std::swap(level.x, level.spare);
    };
    relax(bold_weight, from_zero), relax(gentle_weight);
    if (depth + 1 < level_count_) {
        Equations& coarse = levels_[depth + 1];
        each_busy(level, [&](size_t i) { kernels.restrict_residual(level, i, coarse); });
        cycle(depth + 1, true);
        // Scattered puddles make levels that hardly shrink, and two visits to each would take for ever.
        if (coarse.busy.size() <= 1 || 2 * coarse.busy.size() < level.busy.size()) cycle(depth + 1, false);
        each_busy(level, [&](size_t i) { kernels.prolong(coarse, i, level); });
    }
    relax(gentle_weight), relax(bold_weight);
}

int Poisson::solve(Cells& solution, double tolerance, double noise) {
    const PoissonKernels& kernels = poisson_kernels();
    Equations& level = levels_[0];
    const auto with_residual = [&](const Cells& other) {
        return sum_over_busy(level, [&](size_t i) { return kernels.dot(level, i, level.b, other); });
    };
    solution.fill(*level.grid, 0), direction_.fill(*level.grid, 0);
    double residual = with_residual(level.b);
    const double goal = std::max(tolerance * tolerance * residual, noise);
    const auto measure = [&] {
        if (!(residual > goal)) return 0.0;
        cycle(0, true);
        return with_residual(level.x);
    };
    const auto turn = [&](float kept) {
        each_busy(level, [&](size_t i) { kernels.turn(level, i, kept, direction_); });
    };
    const auto multiply = [&] {
        return sum_over_busy(level, [&](size_t i) { return kernels.multiply(level, i, direction_); });
    };
    const auto advance = [&](float step) {
        residual = sum_over_busy(
            level, [&](size_t i) { return kernels.advance(level, i, step, direction_, solution); });
    };
    return conjugate_gradients(most_iterations, measure, turn, multiply, advance);
}

void Poisson::estimate(Cells& solution) {
    cycle(0, true);
    solution.fill(*levels_[0].grid, 0);
    std::swap(solution, levels_[0].x);
}

}  // namespace halation::simulate::fluid
