#include <halation/bezier.h>
#include <halation/error.h>

#include <gtest/gtest.h>

#include <numbers>
#include <random>

#include "support/surfaces.h"

namespace halation {
namespace {

using std::numbers::pi;
const double handle = 4 * (std::numbers::sqrt2 - 1) / 3;

std::vector<Vec3d> random_controls(size_t count, unsigned seed) {
    std::mt19937 engine(seed);
    std::uniform_real_distribution<double> any(-1, 1);
    std::vector<Vec3d> points(count);
    for (Vec3d& point : points) point = {any(engine), any(engine), any(engine)};
    return points;
}

TEST(BezierCurve, MatchesAHandWorkedCubic) {
    const BezierCurve arch{{{0, 0, 0}, {0, 1, 0}, {1, 1, 0}, {1, 0, 0}}};
    for (const auto evaluate : {de_casteljau, bernstein_sum}) {
        EXPECT_LT(distance(evaluate(arch, 0.25), {0.15625, 0.5625, 0}), 1e-9);
        EXPECT_LT(distance(evaluate(arch, 0.5), {0.5, 0.75, 0}), 1e-9);
    }
    EXPECT_EQ(de_casteljau(derivative(arch), 0.5), Vec3d(1.5, 0, 0));
    EXPECT_NEAR(arc_length(arch), 2, 1e-9);
    // Its speed is 3 (1 - 2t + 2t^2).
    EXPECT_NEAR(parameter_at_length(arch, 0.59375), 0.25, 1e-9);
}

TEST(BezierCurve, QuarterCircleHasItsKnownError) {
    const BezierCurve quarter{{{1, 0, 0}, {1, handle, 0}, {handle, 1, 0}, {0, 1, 0}}};
    double worst = 0;
    for (int i = 0; i <= 1000; ++i)
        worst = std::max(worst, std::abs(length(de_casteljau(quarter, i / 1e3)) - 1));
    EXPECT_NEAR(worst, 2.7253e-4, 1e-7);
}

TEST(BezierCurve, FormsAndPartsAgreeAtEveryDegree) {
    for (const unsigned degree : {0, 1, 2, 3, 7, 20}) {
        SCOPED_TRACE(degree);
        const BezierCurve curve{random_controls(degree + 1, degree)};
        const auto [before, after] = split(curve, 0.3);
        for (const double t : {0.0, 0.2, 0.9, 1.0}) {
            EXPECT_LT(distance(de_casteljau(curve, t), bernstein_sum(curve, t)), 1e-13);
            EXPECT_LT(distance(de_casteljau(before, t), bernstein_sum(curve, 0.3 * t)), 1e-13);
            EXPECT_LT(distance(de_casteljau(after, t), bernstein_sum(curve, 0.3 + 0.7 * t)), 1e-13);
            const Vec3d slope = (bernstein_sum(curve, t + 1e-6) - bernstein_sum(curve, t - 1e-6)) / 2e-6;
            EXPECT_LT(distance(de_casteljau(derivative(curve), t), slope), 1e-6);
        }
        EXPECT_NEAR(arc_length(before) + arc_length(after), arc_length(curve), 1e-9);
    }
}

TEST(BezierChain, IsWalkedAtAnEvenSpeedThroughStopsAndTurns) {
    // The first segment runs out to x = 4/3 and back to 1. The last has no length.
    const BezierChain chain = bezier_chain(
        std::vector<Vec3d>{{0, 0, 0}, {2, 0, 0}, {1, 0, 0}, {1, 0, 0}, {1, 3, 0}, {1, 3, 0}, {1, 3, 0}}, 2);
    EXPECT_NEAR(arc_length(chain), 5.0 / 3 + 3, 1e-9);
    for (const auto& [length, point] : std::vector<std::pair<double, Vec3d>>{{-1, {0, 0, 0}},
                                                                             {1.25, {1.25, 0, 0}},
                                                                             {1.5, {7.0 / 6, 0, 0}},
                                                                             {2, {1, 1.0 / 3, 0}},
                                                                             {9, {1, 3, 0}}})
        EXPECT_LT(distance(point_at_length(chain, length), point), 1e-9) << length;
    EXPECT_THROW((void)bezier_chain(random_controls(5, 0)), std::invalid_argument);
}

TEST(Tube, HasTheVolumeOfACylinderAConeAndATorus) {
    const double section = 32 * std::sin(2 * pi / 32) / 2;  // Of radius 1.
    const BezierChain line{{{{{0, 0, 0}, {0, 3, 0}}}}};
    const Mesh cylinder = tube(line, {.radii = {1}, .sides = 32, .steps = 2});
    EXPECT_NEAR(volume_of(cylinder), 3 * section, 1e-5);
    for (size_t v = 0; v < cylinder.positions.size(); ++v) {
        const Vec3f position = cylinder.positions[v];
        const Vec3f expected = v < 3UL * 33 ? position * Vec3f(1, 0, 1) : Vec3f(0, position.y / 1.5f - 1, 0);
        EXPECT_LT(distance(cylinder.normals[v], expected), 1e-4) << v;
    }
    const Mesh cone = tube(line, {.radii = {1, 0}, .sides = 32, .steps = 3});
    EXPECT_NEAR(volume_of(cone), section, 1e-5);
    EXPECT_EQ(open_edges(cone), 0U);

    std::vector<Vec3d> circle{{1, 0, 0}};
    for (Vec3d at(1, 0, 0), next(0, 1, 0); circle.size() < 13; at = std::exchange(next, -at))
        circle.insert(circle.end(), {at + handle * next, next + handle * at, next});
    const Mesh torus = tube(bezier_chain(circle), {.radii = {0.25}, .sides = 32, .steps = 16});
    EXPECT_NEAR(volume_of(torus), 2 * pi * section / 16, 1e-3);
    EXPECT_EQ(torus.triangles.size(), 2U * 32 * 64);
}

TEST(Tube, IsClosedAndDoesNotTwist) {
    for (unsigned seed = 0; seed < 6; ++seed) {
        std::vector<Vec3d> points = random_controls(10, seed);
        const bool loop = seed % 2 == 0;
        if (loop) points.back() = points.front();
        const Mesh mesh = tube(bezier_chain(points), {.radii = {0.01}, .sides = 4, .steps = 40});
        EXPECT_EQ(open_edges(mesh), 0U) << seed;
        // Without twist, all four sides of a piece are parallel, unless it is a hairpin's.
        int twisted = 0;
        for (size_t v = 0; v < 5UL * 120 && !loop; v += 5) {
            const auto along = [&](size_t k) {
                return normalize(mesh.positions[v + k + 5] - mesh.positions[v + k]);
            };
            twisted += length(cross(along(0), along(2))) > 1e-3 ? 1 : 0;
        }
        EXPECT_LE(twisted, 4) << seed;
    }
}

TEST(Tube, RefusesWhatItCannotBuild) {
    const BezierChain chain = bezier_chain(random_controls(4, 1));
    EXPECT_THROW((void)tube(chain, {.sides = 100'000, .steps = 100'000}), Error);
    EXPECT_THROW((void)tube(chain, {.radii = {-1}}), std::invalid_argument);
    EXPECT_THROW((void)tube(bezier_chain(std::vector(4, Vec3d(1)))), std::invalid_argument);
}

TEST(BezierPatch, IsTheParabolicSheetThatItsPointsDescribe) {
    // z = x^2, for x from 0 to 1 and y from 0 to 2.
    const BezierPatch sheet{2, 1, {{0, 0, 0}, {0.5, 0, 0}, {1, 0, 1}, {0, 2, 0}, {0.5, 2, 0}, {1, 2, 1}}};
    EXPECT_LT(distance(point_at(sheet, {0.25, 0.75}), {0.25, 1.5, 0.0625}), 1e-12);
    EXPECT_LT(distance(normal_at(sheet, {0.5, 0.1}), normalize(Vec3d(-1, 0, 1))), 1e-12);
    EXPECT_THROW((void)point_at({3, 3, sheet.points}, {0, 0}), std::invalid_argument);
    EXPECT_THROW((void)tessellate({&sheet, 1}, 20'000), Error);
}

// Each octant has an edge that has shrunk to a pole. Those below run the other way round the equator.
TEST(BezierPatch, OctantsMakeABallWithNoCracksAndTrueNormalsAtItsPoles) {
    const std::vector<Vec3d> axes = random_controls(2, 3);
    const Vec3d up = normalize(axes[0]), east = normalize(cross(up, axes[1]));
    const std::array<Vec2d, 4> arc{{{1, 0}, {1, handle}, {handle, 1}, {0, 1}}};
    std::vector<BezierPatch> octants;
    for (const Vec3d& pole : {up, -up}) {
        const Vec3d north = cross(pole, east);
        const std::array round{east, north, -east, -north, east};
        for (size_t i = 0; i < 4; ++i) {
            BezierPatch& patch = octants.emplace_back();
            for (const Vec2d& rise : arc) {
                for (const Vec2d& turn : arc) {
                    // In floats, so that fused multiply-adds cannot tell the two sides of an edge apart.
                    const Vec3f outwards = turn.x * round[i] + turn.y * round[i + 1];
                    patch.points.push_back(rise.x * Vec3d(outwards) + rise.y * pole);
                }
            }
        }
    }
    for (const int steps : {1, 7, 20}) EXPECT_EQ(open_edges(tessellate(octants, steps)), 0U) << steps;
    const Mesh ball = tessellate(octants, 20);
    EXPECT_NEAR(volume_of(ball), 4 * pi / 3, 0.01);
    for (size_t v = 0; v < ball.positions.size(); ++v)
        ASSERT_LT(distance(ball.normals[v], ball.positions[v]), 5e-3);
}

}  // namespace
}  // namespace halation
