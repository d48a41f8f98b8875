#include "simulate/fluid/poisson.h"
#include "simulate/fluid/site.h"

namespace halation::HALATION_TARGET {
namespace {

using simulate::fluid::Equations;

struct EquationRow {
    Float diagonal, product;
};

HALATION_INLINE EquationRow row_at(const Site& at, const Equations& level, const Cells& x) {
    const Float own = at(x), anchor = at(level.anchors);
    EquationRow row{anchor, anchor * own};
    each_side([&](int axis, int step) {
        const Float link = on_face(at, level.links, axis, step);
        row.diagonal += link, row.product += link * (own - at.beside(x, axis, step));
    });
    return row;
}

HALATION_INLINE Float diagonal_at(const Site& at, const Equations& level) {
    return row_at(at, level, level.anchors).diagonal;
}

// Each of a coarse block's cells gets the sum of the eight that it stands for; or, along `axis`, of the low
// four.
template <int axis = -1>
HALATION_INLINE void sum_eights(const float* __restrict fine, float factor, float* __restrict coarse) {
    for (int z = 0; z < 4; ++z) {
        for (int y = 0; y < 4; ++y) {
            const float* row = fine + 16 * y + 128 * z;
            float sums[8];
            for (int x = 0; x < 8; ++x)
                sums[x] = axis == 1   ? row[x] + row[x + 64]
                          : axis == 2 ? row[x] + row[x + 8]
                                      : row[x] + row[x + 8] + (row[x + 64] + row[x + 72]);
            for (int x = 0; x < 4; ++x)
                coarse[x + 8 * y + 64 * z] =
                    factor * (axis == 0 ? sums[2 * x] : sums[2 * x] + sums[2 * x + 1]);
        }
    }
}

HALATION_INLINE auto* in_parent(const Equations& fine, size_t busy, auto& coarse_field) {
    return coarse_field.block(fine.parents[busy].block) + fine.parents[busy].first;
}

bool has_unknowns(const Equations& level, uint32_t block) {
    Float most = 0.f;
    each_site(*level.grid, block, [&](const Site& at) { most = max(most, diagonal_at(at, level)); });
    return any(most > 0.f);
}

// A correction that is constant over eight cells has steps, and so twice the energy of the smooth one that
// it stands for. Halving the sums makes up for that (Braess 1995, "Towards Algebraic Multigrid for Elliptic
// Problems of Second Order").
void coarsen(const Equations& fine, size_t busy, Equations& coarse) {
    constexpr float factor = 0.5f;
    const uint32_t block = fine.busy[busy];
    sum_eights<0>(fine.links[0].block(block), factor, in_parent(fine, busy, coarse.links[0]));
    sum_eights<1>(fine.links[1].block(block), factor, in_parent(fine, busy, coarse.links[1]));
    sum_eights<2>(fine.links[2].block(block), factor, in_parent(fine, busy, coarse.links[2]));
    sum_eights(fine.anchors.block(block), factor, in_parent(fine, busy, coarse.anchors));
}

void relax(Equations& level, size_t busy, float weight, bool from_zero) {
    const auto put = [&](const Site& at, Float x, Float residual, Float diagonal) {
        at.put(level.spare,
               select(diagonal > 0.f, x + residual * weight * fast_reciprocal(diagonal), Float(0.f)));
    };
    if (from_zero) {
        each_site(*level.grid, level.busy[busy],
                  [&](const Site& at) { put(at, 0.f, at(level.b), diagonal_at(at, level)); });
        return;
    }
    each_site(*level.grid, level.busy[busy], [&](const Site& at) {
        const auto [diagonal, product] = row_at(at, level, level.x);
        put(at, at(level.x), at(level.b) - product, diagonal);
    });
}

void restrict_residual(const Equations& fine, size_t busy, Equations& coarse) {
    alignas(64) float residuals[cells_in_block];
    each_site(*fine.grid, fine.busy[busy], [&](const Site& at) {
        store(at(fine.b) - row_at(at, fine, fine.x).product, residuals + at.first);
    });
    sum_eights(residuals, 1, in_parent(fine, busy, coarse.b));
}

void prolong(const Equations& coarse, size_t busy, Equations& fine) {
    const float* from = in_parent(fine, busy, coarse.x);
    each_site(*fine.grid, fine.busy[busy], [&](const Site& at) {
        const Float row = load(from + simulate::fluid::index_of(simulate::fluid::cell_of(at.first) >> 1));
        at.put(fine.x, at(fine.x) + permute(row, (lane_index() & 7) >> 1));
    });
}

HALATION_INLINE float sum_over_block(const Equations& level, size_t busy, const auto& term) {
    Float sum = 0.f;
    each_site(*level.grid, level.busy[busy], [&](const Site& at) { sum += term(at); });
    return sum_of_lanes(sum);
}

float dot_cells(const Equations& level, size_t busy, const Cells& one, const Cells& other) {
    return sum_over_block(level, busy, [&](const Site& at) { return at(one) * at(other); });
}

void turn_direction(const Equations& level, size_t busy, float kept, Cells& direction) {
    each_site(*level.grid, level.busy[busy],
              [&](const Site& at) { at.put(direction, at(level.x) + at(direction) * kept); });
}

float multiply_direction(Equations& level, size_t busy, const Cells& direction) {
    return sum_over_block(level, busy, [&](const Site& at) {
        const Float product = row_at(at, level, direction).product;
        at.put(level.spare, product);
        return product * at(direction);
    });
}

float advance_solution(Equations& level, size_t busy, float step, const Cells& direction, Cells& solution) {
    return sum_over_block(level, busy, [&](const Site& at) {
        const Float residual = at(level.b) - at(level.spare) * step;
        at.put(solution, at(solution) + at(direction) * step), at.put(level.b, residual);
        return square(residual);
    });
}

}  // namespace

extern constinit const simulate::fluid::PoissonKernels poisson_kernels{
    has_unknowns,       coarsen,         relax, restrict_residual, prolong, dot_cells, turn_direction,
    multiply_direction, advance_solution};

}  // namespace halation::HALATION_TARGET
