#include <halation/topology.h>

#include <gmock/gmock.h>

#include <map>
#include <numeric>

#include "core/parallel.h"

namespace halation {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Box3d spot(const Vec3d& point) { return {point, point}; }

// The right half of a beam that is pressed in its middle and rests on rollers at its ends.
DesignProblem mbb_beam(DesignFilter filter = DesignFilter::sensitivity, double radius = 2.4) {
    return {.size = {60, 20, 1},
            .planar = true,
            .cell = 1,
            .supports = {{{{-30, -10, 0}, {-30, 10, 0}}, {true, false, false}},
                         {spot({30, -10, 0}), {false, true, false}}},
            .loads = {{spot({-30, 10, 0}), {0, -1, 0}}},
            .volume = 0.5,
            .filter = filter,
            .radius = radius};
}

DesignProblem bracket(const Vec3d& cells) {
    const Vec3d half = cells / 2.0;
    return {.size = cells,
            .cell = 1,
            .supports = {{{-half, {-half.x, half.y, half.z}}}},
            .loads = {{{{half.x, -half.y, -half.z}, half}, {0, -1, 0}}}};
}

double filled_share(const Design& design) {
    return std::accumulate(design.densities.begin(), design.densities.end(), 0.0) /
           double(design.densities.size());
}

TEST(MbbBeam, HasTheKnownComplianceWhenSolidAndWhenEvenlyGrey) {
    DesignProblem problem = mbb_beam();
    problem.iterations = 1;
    EXPECT_NEAR(optimize(problem).compliance, 1007.0221, 1e-3);
    problem.volume = 1;
    EXPECT_NEAR(optimize(problem).compliance, 125.8778, 1e-3);
}

void expect_outcome(const DesignProblem& problem, double compliance, int iterations, double share = 1e-4) {
    const Design design = optimize(problem);
    EXPECT_NEAR(design.compliance, compliance, share * compliance);
    EXPECT_EQ(design.iterations, iterations);
    EXPECT_NEAR(filled_share(design), 0.5, 1e-3);
}

// Andreassen et al. 2011 give the first two compliances.
TEST(MbbBeam, EndsAsPublishedWithTheSensitivityFilter) { expect_outcome(mbb_beam(), 216.81, 106); }
TEST(MbbBeam, EndsAsPublishedWithTheDensityFilter) {
    expect_outcome(mbb_beam(DesignFilter::density), 233.71, 144);
}

TEST(MbbBeam, EndsAsThe88And99LineProgramsDoWithASmallRadius) {
    DesignProblem problem = mbb_beam(DesignFilter::sensitivity, 1.5);
    expect_outcome(problem, 203.19, 94);
    problem.min_density = 0.001;  // The 99-line program also bisects further.
    expect_outcome(problem, 203.31, 94, 1e-3);
}

TEST(Topology, ASolidBeamBendsAsBeamTheorySaysInAnyUnits) {
    DesignProblem problem = bracket({1, 0.05, 0.05});
    problem.cell = 0.0125, problem.young = 1e9, problem.loads[0].force.y = -10, problem.volume = 1;
    EXPECT_NEAR(optimize(problem).compliance / 10, 0.964 * 6.4e-3, 1e-5);
}

TEST(Topology, ASlabWithoutPoissonsEffectIsAsCompliantAsItsPlate) {
    DesignProblem problem = bracket({21, 7, 3});
    problem.poisson = 0, problem.iterations = 1;
    const double in_3d = optimize(problem).compliance;
    problem.planar = true;
    EXPECT_NEAR(optimize(problem).compliance, in_3d, 1e-6 * in_3d);
}

TEST(Topology, ABracketStiffensAndKeepsItsVolumeItsSymmetryAndItsGivenCells) {
    for (const DesignFilter filter : {DesignFilter::sensitivity, DesignFilter::density}) {
        DesignProblem problem = bracket({14, 7, 6});
        problem.filter = filter, problem.iterations = 15;
        problem.solid = {{{6, -9, -9}, {7, 9, 9}}}, problem.empty = {{{-1, -1, -9}, {1, 1, 9}}};
        double first = 0;
        const Design design = optimize(problem, [&](const Design& now) {
            first = now.iterations == 1 ? now.compliance : first;
            return now.iterations < 12;
        });
        EXPECT_EQ(design.iterations, 12);
        EXPECT_LT(design.compliance, first / 3);
        EXPECT_NEAR(filled_share(design), 0.3, 1e-3);
        EXPECT_EQ(design.densities[13], 1);
        EXPECT_EQ(design.densities[3 * 14 + 7], 0);
        for (int i = 0; i < 98; ++i) EXPECT_NEAR(design.densities[i], design.densities[5 * 98 + i], 1e-3);
    }
}

TEST(Topology, HasTheSameBitsAtAnyThreadCount) {
    DesignProblem problem = bracket({33, 17, 15});
    problem.iterations = 2;
    Design alone, shared;
    with_threads(1, [&] { alone = optimize(problem); });
    with_threads(3, [&] { shared = optimize(problem); });
    EXPECT_EQ(alone.compliance, shared.compliance);
    EXPECT_TRUE(alone.densities == shared.densities);
}

TEST(Topology, TheMeshIsClosedFillsItsBoxAndHasTheVolumeAskedFor) {
    DesignProblem problem = mbb_beam();
    problem.iterations = 25;
    const Mesh mesh = mesh_design(optimize(problem));
    Box3f bounds;
    double volume = 0;
    std::map<std::array<float, 6>, int> edges;
    for (const Triangle& triangle : mesh.triangles) {
        const auto corner = [&](int i) { return mesh.positions[triangle[i % 3]]; };
        volume += dot(corner(0), cross(corner(1), corner(2))) / 6;
        for (int i = 0; i < 3; ++i) {
            const Vec3f a = corner(i), b = corner(i + 1);
            bounds.add(a), ++edges[{a.x, a.y, a.z, b.x, b.y, b.z}], --edges[{b.x, b.y, b.z, a.x, a.y, a.z}];
        }
    }
    EXPECT_THAT(edges, testing::Each(testing::Pair(testing::_, 0)));
    EXPECT_NEAR(volume, 600, 20);
    EXPECT_LT(distance(bounds.size(), Vec3f(60, 20, 1)), 0.02);
    EXPECT_THROW((void)mesh_design({}), std::invalid_argument);
}

TEST(Topology, AProblemThatMakesNoSenseIsExplained) {
    const auto expect = [](const char* words, void (*spoil)(DesignProblem&)) {
        DesignProblem problem = mbb_beam();
        spoil(problem);
        EXPECT_THAT([&] { (void)optimize(problem); }, ThrowsMessage<std::invalid_argument>(HasSubstr(words)));
    };
    expect("needs a support", [](DesignProblem& p) { p.supports.clear(); });
    expect("needs a load", [](DesignProblem& p) { p.loads.clear(); });
    expect("free to slide along Y", [](DesignProblem& p) { p.supports.pop_back(); });
    expect("free to turn about Z", [](DesignProblem& p) { p.supports = {{spot({7, 3, 0})}}; });
    expect("support 2 acts on nothing", [](DesignProblem& p) { p.supports[1].box = spot({60, 0, 0}); });
    expect("load 1 acts on nothing:", [](DesignProblem& p) { p.empty = {{{-30, 8, -1}, {-28, 10, 1}}}; });
    expect("nothing but a support", [](DesignProblem& p) { p.loads[0].force = {1, 0, 0}; });
    expect("not 0", [](DesignProblem& p) { p.loads[0].force = {0, 0, 0}; });
    expect("along Z", [](DesignProblem& p) { p.loads[0].force.z = 1; });
    expect("cancel", [](DesignProblem& p) { p.loads.push_back({p.loads[0].box, {0, 1, 0}}); });
    expect("cut a load off", [](DesignProblem& p) { p.empty = {{{0, -10, -1}, {2, 10, 1}}}; });
    expect("raise volume", [](DesignProblem& p) { p.solid = {{{-30, -10, -1}, {9, 10, 1}}}; });
    expect("raise cell", [](DesignProblem& p) { p.cell = 1e-9; });
    expect("volume must be", [](DesignProblem& p) { p.volume = NAN; });
}

}  // namespace
}  // namespace halation
