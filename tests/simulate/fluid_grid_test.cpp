#include <gtest/gtest.h>

#include <numbers>

#include "core/chance.h"
#include "simulate/fluid/crowding.h"
#include "simulate/fluid/poisson.h"
#include "simulate/fluid/stress.h"
#include "simulate/fluid/transfer.h"

namespace halation::simulate::fluid::grid_test {

constexpr double half_turn = std::numbers::pi;

BlockGrid grid_over(const Int3& first, const Int3& last) {
    std::vector<Int3> places;
    add_places(first, last, places);
    BlockGrid grid;
    grid.assign(places);
    return grid;
}

void each_cell(const BlockGrid& grid, const std::function<void(const Int3& cell, size_t index)>& visit) {
    for (size_t i = cells_in_block; i < size_t(grid.size()) * cells_in_block; ++i)
        visit(grid.place(i / cells_in_block) * block_side + cell_of(int(i % cells_in_block)), i);
}

// Laplace's, on the cells that `is_unknown`. Others are 0, or are no neighbours at all if they are `is_wall`.
void state_laplace(Equations& equations, const auto& is_unknown, const auto& is_wall) {
    each_cell(*equations.grid, [&](const Int3& cell, size_t i) {
        equations.anchors[i] = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const Int3 way = glm::mat3(1)[axis];
            equations.links[axis][i] = is_unknown(cell) && is_unknown(cell - way);
            for (const Int3& next : {cell - way, cell + way})
                equations.anchors[i] += is_unknown(cell) && !is_unknown(next) && !is_wall(next);
        }
    });
}

// The unit square's inner nodes, 1/32 apart.
struct Square {
    Square() {
        state_laplace(equations, is_inner, [](const Int3& cell) { return cell.z != 0; }), poisson.prepare();
    }

    static bool is_inner(const Int3& cell) {
        return cell.z == 0 && std::min(cell.x, cell.y) > 0 && std::max(cell.x, cell.y) < 32;
    }
    static double wave(const Int3& cell, int along_x, int along_y) {
        return is_inner(cell)
                   ? std::sin(along_x * half_turn * cell.x / 32) * std::sin(along_y * half_turn * cell.y / 32)
                   : 0;
    }

    BlockGrid grid = grid_over(Int3(0), {32, 32, 0});
    Poisson poisson;
    Equations& equations = poisson.equations(grid);
};

// The solver works in floats, so it is given the residual in doubles once more.
TEST(Poisson, HasTheKnownValueAtASquaresCentre) {
    Square square;
    std::vector<double> solution(size_t(square.grid.size()) * cells_in_block);
    for (int round = 0; round < 3; ++round) {
        each_cell(square.grid, [&](const Int3& cell, size_t i) {
            double residual =
                2 * half_turn * half_turn * Square::wave(cell, 1, 1) / (32 * 32) - 4 * solution[i];
            for (const Int3 way : {Int3(1, 0, 0), Int3(-1, 0, 0), Int3(0, 1, 0), Int3(0, -1, 0)})
                residual += solution[square.grid.locate(cell + way)];
            square.equations.b[i] = Square::is_inner(cell) ? float(residual) : 0;
        });
        Cells correction;
        square.poisson.solve(correction);
        each_cell(square.grid, [&](const Int3& /*cell*/, size_t i) { solution[i] += correction[i]; });
    }
    EXPECT_NEAR(solution[square.grid.locate({16, 16, 0})], 1.00080358, 1e-7);
}

TEST(Poisson, JacobiWeightedByFourFifthsSmoothsByThreeFifths) {
    for (const auto& [name, kernels] : instruction_sets<SimulateKernels>()) {
        Square square;
        square.equations.b.fill(square.grid, 0);
        double worst = 0;
        for (const auto& [along_x, along_y] : {std::pair{16, 1}, {31, 31}, {16, 16}, {1, 31}, {23, 9}}) {
            each_cell(square.grid, [&](const Int3& cell, size_t i) {
                square.equations.x[i] = float(Square::wave(cell, along_x, along_y));
            });
            for (size_t i = 0; i < square.equations.busy.size(); ++i)
                kernels->poisson->relax(square.equations, i, 0.8f, false);
            const size_t probe = square.grid.locate({15, 17, 0});
            worst =
                std::max<double>(worst, std::abs(square.equations.spare[probe] / square.equations.x[probe]));
        }
        EXPECT_NEAR(worst, 0.6, 0.003) << name;  // No wave on the square is quite level along an axis.
    }
}

// A ball in a tank whose top is open, and a thin wall with a gap under it.
TEST(Poisson, NeedsNoMoreIterationsOnAFinerGrid) {
    std::vector<int> iterations;
    for (const int side : {16, 32, 64}) {
        const auto is_wall = [&](const Int3& cell) {
            return std::min({cell.x, cell.y, cell.z}) < 0 || std::max(cell.x, cell.z) >= side ||
                   distance(Vec3f(cell) / float(side), Vec3f(0.4f)) < 0.2f ||
                   (cell.x == side - 5 && cell.y > side / 4);
        };
        const auto is_unknown = [&](const Int3& cell) { return cell.y < side - 3 && !is_wall(cell); };
        const BlockGrid grid = grid_over(Int3(0), Int3(side - 1));
        Poisson poisson;
        Equations& equations = poisson.equations(grid);
        state_laplace(equations, is_unknown, is_wall);
        poisson.prepare();
        Chance chance(side);
        each_cell(grid, [&](const Int3& cell, size_t i) {
            equations.b[i] = is_unknown(cell) ? chance.in_unit_ball().x + float(cell.y == 0) : 0;
        });
        Cells solution;
        iterations.push_back(poisson.solve(solution));
    }
    EXPECT_LE(iterations.back(), iterations.front() + 2);
    EXPECT_LE(iterations.back(), 9);
}

TEST(Transfer, QuadraticWeightsHaveTheirValuesAndMoments) {
    const auto weight = [](int k, double past_node) {
        const auto& [a, b, c] = scalar::spline_terms[1][k];
        return a + (past_node + 0.5) * (b + (past_node + 0.5) * c);
    };
    for (int k = 0; k < 3; ++k) EXPECT_NEAR(weight(k, 0.3), (std::array{0.02, 0.66, 0.32}[k]), 1e-12);
    for (int hundredths = -50; hundredths < 50; ++hundredths) {
        for (const auto& [power, expected] : {std::pair{0, 1.0}, {1, 0.0}, {2, 0.25}}) {
            double moment = 0;
            for (int k = 0; k < 3; ++k)
                moment += weight(k, hundredths / 100.0) * std::pow(k - 1 - hundredths / 100.0, power);
            EXPECT_NEAR(moment, expected, 1e-12);
        }
    }
}

TEST(Transfer, KeepsMassAndItsCentreAcrossBlocksOnEachInstructionSet) {
    Chance chance(7);
    std::vector<Vec3f> points;
    Vec3d sum(0);
    for (int i = 0; i < 999; ++i) sum += points.emplace_back(chance.in_unit_ball() * 11.f + Vec3f(3, -2, 40));
    for (const auto& [name, kernels] : instruction_sets<SimulateKernels>()) {
        Parcels parcels(channel::all, 1);
        parcels.add(0, points, {});
        Crowding crowding;
        parcels.lay_out(crowding.grid);
        crowding.weight.fill(crowding.grid, 0);
        for (Cells& offsets : crowding.offsets) offsets.fill(crowding.grid, 0);
        parcels.for_each_apart([&](Bucket& bucket) { kernels->crowding->to_grid(bucket, crowding); });
        Vec4d moments(0);
        each_cell(crowding.grid, [&](const Int3& cell, size_t i) {
            moments += Vec4d(cell, 1) * double(crowding.weight[i]);
        });
        EXPECT_LT(distance(moments, Vec4d(sum, 999)), 0.01) << name;
    }
}

TEST(Transfer, AStaggeredGridGivesAnAffineFlowBack) {
    const glm::mat3 slopes(0.3, -1, 0.2, 0.7, 0.1, -0.4, 0.5, 0.9, -0.6);
    const auto flow_at = [&](const Vec3f& position) {
        const auto four = [](const Vec3f& vector) { return scalar::with_w(scalar::splat(vector), 0); };
        return scalar::Affine4{four(Vec3f(1, 2, 3) + slopes * position),
                               {four(slopes[0]), four(slopes[1]), four(slopes[2])}};
    };
    const BlockGrid grid = grid_over(Int3(0), Int3(9));
    scalar::Tile sums(grid, 1, Int3(0), Int3(7)), weights(grid, 1, Int3(0), Int3(7));
    sums.clear(), weights.clear();
    Chance chance(3);
    std::vector<Vec3f> points(50);
    for (Vec3f& point : points) {
        point = 4.f + 3.9f * chance.in_unit_ball();
        scalar::scatter<scalar::Layout::staggered>(scalar::splat(point), flow_at(point), 1, sums, &weights);
    }
    for (size_t i = 0; i < std::size(sums.values); ++i) sums.values[i] /= std::max(weights.values[i], 1e-30f);
    for (const Vec3f& point : points) {
        const scalar::Affine4 found = scalar::gather<scalar::Layout::staggered>(sums, scalar::splat(point)),
                              expected = flow_at(point);
        const auto error = [](const scalar::Float4& a, const scalar::Float4& b) {
            return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z);
        };
        EXPECT_LT(error(found.value, expected.value), 1e-4);
        for (int axis = 0; axis < 3; ++axis)
            EXPECT_LT(error(found.slopes[axis], expected.slopes[axis]), 1e-4);
    }
}

TEST(Strain, FollowsTheDeformationAndComesApartIntoItsAxes) {
    Chance chance(11);
    for (int trial = 0; trial < 200; ++trial) {
        const float size = trial % 2 == 0 ? 0.2f : 1e-4f;
        Mat3d deformation(1);
        scalar::Symmetric strain{};
        for (int step = 0; step < 3; ++step) {
            const glm::mat3 g(size * chance.in_unit_ball(), size * chance.in_unit_ball(),
                              size * chance.in_unit_ball());
            deformation = (Mat3d(1) + Mat3d(g)) * deformation;
            strain =
                scalar::deformed(strain, {scalar::splat(g[0]), scalar::splat(g[1]), scalar::splat(g[2])});
        }
        const scalar::PrincipalAxes principal(strain);
        const Mat3d expected = deformation * transpose(deformation) - Mat3d(1);
        for (int axis = 0; axis < 3; ++axis) {
            const auto [x, y, z] = principal.with(principal.values).column(axis);
            EXPECT_LT(distance(Vec3d(x, y, z), expected[axis]), 1e-4 * size) << trial;
        }
        const float pressure = scalar::jelly_stress({.mu = 0, .lambda = 1}, strain).diagonal.x;
        EXPECT_NEAR(pressure, std::log(determinant(deformation)), 1e-3 * size) << trial;
    }
}

}  // namespace halation::simulate::fluid::grid_test
