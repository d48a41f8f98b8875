#include <halation/geometry.h>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>
#include <random>

#include "simulate/elastic/island.h"
#include "support/simulating.h"

namespace halation::simulate::elastic {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::string_view in_orbit = "simulation.gravity = [0, 0, 0]\n";
constexpr std::string_view sheet_floor = R"({ name = "floor", shape = "plane", size = 100 })";

std::string jelly(std::string_view object, std::string_view body) {
    return fmt::format(R"({{ {}, body = {{ kind = "elastic", {} }} }})", object, body);
}

std::string scene_of(std::string_view head, std::initializer_list<std::string_view> objects) {
    return fmt::format("{}object = [{}]", head, fmt::join(objects, ", "));
}

Box3f node_bounds(const State& state) {
    Box3f box;
    for (const Vec3f& point : state.points) box.add(point);
    return box;
}

float fastest_node(const State& state) {
    float most = 0;
    for (const Vec3f& velocity : state.velocities) most = std::max(most, length(velocity));
    return most;
}

Box3f drawn_bounds(const Trial& trial) {
    SceneState shown = state_at(trial.scene, std::nullopt);
    trial.run.show(trial.run.states(), shown);
    Box3f box;
    for (const NodeState& node : shown.nodes) {
        for (size_t i = 0; node.standin && i < node.standin->meshes.size(); ++i) {
            for (const Vec3f& position : node.standin->meshes[i].vertices->positions)
                box.add(position + Vec3f(node.standin->origin));
        }
    }
    return box;
}

// Euler and Bernoulli's beam, on 80 x 4 x 4 cells. Those are known to give 0.964 of its deflection.
std::string cantilever(std::string_view head, std::string_view more) {
    return scene_of(head, {jelly(R"(shape = "box", size = [1, 0.05, 0.05])",
                                 fmt::format(R"(young = 1e9, cell = 0.0125, pin = "left", {})", more))});
}

double tip_drop(const State& state) { return 0.025 - state.points.back().y; }

TEST(Cantilever, BendsUnderATipLoad) {
    Trial trial(cantilever(
        in_orbit, R"(damping = 0.035, substeps = 1, load = { side = "right", force = [0, -10, 0] })"));
    const double drop = tip_drop(trial.at(0.18)[0]);
    EXPECT_NEAR(drop, 6.4e-3, 0.05 * 6.4e-3);
    EXPECT_NEAR(drop, 0.964 * 6.4e-3, 0.005 * 6.4e-3);
}

TEST(Cantilever, BendsUnderItsOwnWeight) {
    Trial trial(cantilever("", "damping = 0.035, substeps = 1"));
    EXPECT_NEAR(tip_drop(trial.at(0.18)[0]), 5.886e-3, 0.05 * 5.886e-3);
}

struct Wobble {
    std::vector<double> times, heights;  // Of its turning points.
};

Wobble wobble_of(Trial& trial, size_t count, const auto& measure) {
    Wobble wobble;
    std::vector<double> samples;
    for (int i = 0; wobble.times.size() < count && i < 600; ++i) {
        samples.push_back(measure(trial.at(i * tick)[0]));
        if (i < 2) continue;
        const double a = samples[i - 2], b = samples[i - 1], c = samples[i],
                     late = (a - c) / (a - 2 * b + c) / 2;
        if ((b - a) * (c - b) >= 0) continue;
        wobble.times.push_back((i - 1 + late) * tick), wobble.heights.push_back(b - (a - c) * late / 4);
    }
    return wobble;
}

TEST(Cantilever, RingsAtItsFirstMode) {
    Trial trial(cantilever("", "damping = 0"));
    const Wobble wobble = wobble_of(trial, 3, [](const State& state) { return state.center.y; });
    ASSERT_EQ(wobble.times.size(), 3U);
    EXPECT_NEAR(1 / (wobble.times[2] - wobble.times[0]), 8.0770, 0.02 * 8.0770);
}

// A bar's first mode along its length has sqrt(E / density) / 4 L hertz.
TEST(Elastic, AWobbleFadesAsDampingSaysAndHardlyAtAllWithout) {
    for (const double damping : {0.0, 0.004}) {
        Trial trial(scene_of(
            "simulation.gravity = [0.5, 0, 0]\n",
            {jelly(R"(shape = "box", size = [1, 0.1, 0.1])",
                   fmt::format(R"(young = 144e3, poisson = 0, cell = 0.1, pin = "left", damping = {})",
                               damping))}));
        const auto [times, heights] = wobble_of(trial, 8, [](const State& state) { return state.center.x; });
        ASSERT_EQ(times.size(), 8U);
        const double seconds = times[6] - times[0], omega = 6 * std::numbers::pi / seconds;
        EXPECT_NEAR(3 / seconds, 3, 0.04);
        const double ratio =
            std::log((heights[0] - heights[1]) / (heights[6] - heights[7])) / (omega * seconds);
        EXPECT_NEAR(ratio, damping * omega / 2, 0.002);
    }
}

TEST(Elastic, ASpinningBodyKeepsItsMomentumAndDoesNotSwell) {
    Trial trial(
        scene_of(in_orbit, {jelly(R"(shape = "box", size = [0.5, 0.3, 0.2], rotation = [20, 30, 0])",
                                  "young = 1e7, cell = 0.1, velocity = [1, 2, 0], spin = [200, 600, 100]")}));
    const SoftBody twin(trial.run.world(), trial.run.world().bodies[0]);
    const auto measure = [&](const State& state) {
        Vec4d sums(0);  // The angular momentum, and the second moment of the mass.
        for (size_t i = 0; i < state.points.size(); ++i) {
            const Vec3d arm = Vec3d(state.points[i]) - state.center;
            sums += double(twin.masses[i]) * Vec4d(cross(arm, Vec3d(state.velocities[i])), dot(arm, arm));
        }
        return sums;
    };
    const Vec4d first = measure(trial.at(0)[0]), last = measure(trial.at(4)[0]);
    EXPECT_LT(distance(trial.at(4)[0].velocity, Vec3d(1, 2, 0)), 1e-4);
    EXPECT_LT(distance(trial.at(4)[0].center, Vec3d(4, 8, 0)), 1e-3);
    EXPECT_LT(distance(Vec3d(last), Vec3d(first)), 0.01 * length(Vec3d(first)));
    EXPECT_NEAR(last.w / first.w, 1, 1e-3);
}

TEST(Elastic, ItRecoversFromBeingMirroredFlattenedOrScrambled) {
    const Scene scene = Trial::scene_from(
        scene_of(in_orbit, {jelly(R"(shape = "box")", "cell = 0.25, young = 1e6, damping = 0.01")}));
    const World world(scene, 0);
    std::mt19937 random(5);
    std::uniform_real_distribution<double> within(-0.5, 0.5);
    for (const double squash : {-1.0, 0.0, 1.0}) {
        SoftBody body(world, world.bodies[0]);
        const std::vector<Vec3d> rest = body.positions;
        for (Vec3d& position : body.positions) {
            position.y *= squash;
            if (squash == 1) position = {within(random), within(random), within(random)};
        }
        for (int i = 0; i < 150; ++i)
            (void)Island(world, {tick, i == 0 ? 0 : tick}, std::array{&body}, {}).advance(1);
        const std::vector<Vec3d>& now = body.positions;
        for (size_t i = 0; i < rest.size(); ++i)
            ASSERT_NEAR(distance(now[i], now[0]), distance(rest[i], rest[0]), 0.01) << squash;
        EXPECT_NEAR(determinant(Mat3d(now[4] - now[0], now[20] - now[0], now[100] - now[0])), 1, 0.02)
            << squash;
    }
}

TEST(Elastic, ItComesToRestOnAnOpenFloorAtAnySizeAndStiffness) {
    for (const auto& [side, more] :
         {std::pair{0.02, "density = 1000"}, {20, "density = 1000"}, {0.3, "young = 2e11, density = 7800"}}) {
        SCOPED_TRACE(side);
        Trial trial(scene_of(
            "", {sheet_floor,
                 jelly(fmt::format(R"(shape = "box", size = {}, position = [0, {}, 0])", side, 0.52 * side),
                       fmt::format("cell = {}, {}", side / 3, more))}));
        const State& state = trial.at(side > 1 ? 8 : 1)[0];
        EXPECT_NEAR(node_bounds(state).min.y, 0, 0.005 * side);
        EXPECT_NEAR(node_bounds(state).max.y, side, 0.04 * side);
        EXPECT_LT(fastest_node(state), 0.02 * std::sqrt(9.81 * side));
    }
}

TEST(Elastic, AFastBodyPassesNeitherASheetNorTheWalls) {
    Trial trial(scene_of("simulation.walls = [[-1, -5, -1], [1, 1, 1]]\n",
                         {sheet_floor, jelly(R"(shape = "sphere", radius = 0.1, position = [0, 0.5, 0])",
                                             "cell = 0.05, young = 1e6, velocity = [20, -30, 5]")}));
    for (int i = 0; i < 60; ++i) {
        const Vec3d center = trial.at(i * tick)[0].center;
        ASSERT_TRUE(contains({{-1, 0, -1}, {1, 1, 1}}, center)) << i;
    }
}

// A slope, by tilting gravity. Friction of 0.5 holds up to 26.6 degrees.
TEST(Elastic, ItHoldsOrSlidesOnASlopeAsCoulombSays) {
    for (const double degrees : {25.0, 30.0}) {
        const double down = 9.81 * std::sin(glm::radians(degrees)),
                     in = 9.81 * std::cos(glm::radians(degrees));
        Trial trial(
            scene_of(fmt::format("simulation.gravity = [{}, {}, 0]\n", down, -in),
                     {sheet_floor, jelly(R"(shape = "box", size = [0.4, 0.1, 0.4], position = [0, 0.05, 0])",
                                         "cell = 0.1, young = 1e6, damping = 0.01")}));
        const State early = trial.at(0.5)[0], late = trial.at(1.5)[0];
        EXPECT_NEAR(late.velocity.x - early.velocity.x, std::max(down - 0.5 * in, 0.0), 0.02) << degrees;
        EXPECT_EQ(late.center.x - early.center.x < 1e-4, degrees == 25);
    }
}

TEST(Elastic, ItPressesOnAnObstacleWithItsWeight) {
    Trial trial(scene_of("", {R"({ shape = "box", position = [0, -0.5, 0] })",
                              jelly(R"(shape = "box", size = 0.2, position = [0.3, 0.1, 0])",
                                    "cell = 0.1, mass = 3, damping = 0.01")}));
    (void)trial.at(1);
    const Obstacle& table = trial.run.world().obstacles.all[0];
    EXPECT_NEAR(table.impulse.y, -3 * 9.81, 0.05);
    EXPECT_NEAR(table.angular_impulse.z, -0.3 * 3 * 9.81, 0.05);
}

TEST(Elastic, PinsFollowAnimationAndAMovingObstaclePushes) {
    constexpr std::string_view keys =
        "animate = [{ time = 0, position = [0, 0, 0] }, { time = 0.5, position = [0, 1, 0] }]";
    Trial pinned(scene_of(
        "", {jelly(fmt::format(R"(shape = "box", size = 0.2, {})", keys), R"(cell = 0.1, pin = "top")")}));
    EXPECT_NEAR(node_bounds(pinned.at(0.25)[0]).max.y, 0.6, 1e-5);
    EXPECT_NEAR(pinned.at(1)[0].center.y, 1, 0.01);
    Trial lifted(scene_of(
        "", {fmt::format(R"({{ shape = "plane", {} }})", keys),
             jelly(R"(shape = "box", size = 0.2, position = [0, 0.1, 0])", "cell = 0.1, damping = 0.02")}));
    EXPECT_NEAR(lifted.at(0.45)[0].center.y, 1, 0.01);
}

TEST(Elastic, DragTakesItTowardsTheWindAndALoadLetsGo) {
    Trial trial(
        scene_of("simulation = { gravity = [0, 0, 0], wind = [2, 0, 0] }\n",
                 {jelly(R"(shape = "box")", "cell = 1, drag = 1"),
                  jelly(R"(shape = "box", position = [0, 5, 0])",
                        R"(cell = 1, mass = 2, load = { side = "back", force = [0, 0, 4], until = 0.5 })")}));
    EXPECT_NEAR(trial.at(1)[0].velocity.x, 2 * (1 - std::exp(-1)), 1e-3);
    EXPECT_NEAR(trial.at(1)[1].velocity.z, 1, 0.01);
}

TEST(Elastic, TwoBodiesBounceApartAndKeepTheirMomentum) {
    Trial trial(scene_of(
        in_orbit,
        {jelly(R"(shape = "box", size = 0.3)", "cell = 0.1, mass = 20, velocity = [2, 0, 0]"),
         jelly(R"(shape = "sphere", radius = 0.15, position = [0.4, 0.02, 0])", "cell = 0.07, mass = 10")}));
    const std::vector<State>& after = trial.at(0.5);
    EXPECT_LT(distance(20.0 * after[0].velocity + 10.0 * after[1].velocity, Vec3d(40, 0, 0)), 1e-3);
    EXPECT_THAT(after[1].velocity.x - after[0].velocity.x, testing::AllOf(testing::Gt(0.8), testing::Lt(2)));
}

TEST(Elastic, AStackStands) {
    Trial trial(scene_of(
        "",
        {sheet_floor,
         jelly(
             R"(shape = "box", size = 0.3, position = [0, 0.45, 0], array = { kind = "grid", count = [1, 3, 1], spacing = 0.3 })",
             "cell = 0.1, young = 1e6, damping = 0.01")}));
    const State& top = trial.at(1.5)[2];
    EXPECT_LT(distance(top.center, Vec3d(0, 0.75, 0)), 0.008);
    EXPECT_LT(fastest_node(top), 0.01);
}

TEST(Elastic, HasTheSameBitsAtAnyThreadCountAndAfterARestore) {
    const std::string text = scene_of(
        "", {sheet_floor, jelly(R"(shape = "box", size = 0.3, position = [0, 0.15, 0])", "cell = 0.02"),
             jelly(R"(shape = "torus", radius = 0.1, tube_radius = 0.04, position = [0, 0.35, 0])",
                   "cell = 0.04, velocity = [1, -2, 0]")});
    Trial alone(text), shared(text), restored(text);
    with_threads(1, [&] { (void)alone.at(0.05); });
    with_threads(3, [&] { (void)shared.at(0.025); });
    Archive saving;
    shared.run.transfer(saving);
    Archive restoring(saving.bytes());
    restored.run.transfer(restoring);
    for (const size_t body : {0, 1})
        EXPECT_TRUE(restored.at(0.05)[body].points == alone.at(0.05)[body].points);
    EXPECT_GT(alone.at(0.05)[1].velocity.y, -1.5) << "They have met.";
}

// An open box; the same with some faces flipped; a lone sheet; and two parts that do not touch.
TEST(Elastic, AnyMeshIsEmbeddedInOnePieceAndDrawnWhereItIs) {
    constexpr std::string_view corners =
        R"(shape = "mesh", position = [0, 0.1, 0], rotation = [0, 30, 0], vertices = [[0,0,0], [1,0,0], [0,1,0], [1,1,0], [0,0,1], [1,0,1], [0,1,1], [1,1,1]])";
    for (const auto& [faces, is_filled] :
         {std::pair{"[0,2,3,1], [4,5,7,6], [0,1,5,4], [0,4,6,2], [1,3,7,5]", true},
          {"[0,1,3,2], [4,5,7,6], [0,1,5,4], [0,2,6,4], [1,3,7,5], [2,3,7,6]", true},
          {"[0,1,7,6]", false},
          {"[0,1,5,4], [2,3,7,6]", false}}) {
        SCOPED_TRACE(faces);
        Trial trial(scene_of(
            "", {sheet_floor, jelly(fmt::format("{}, faces = [{}]", corners, faces), "cell = 0.25")}));
        const Matter& matter = trial.run.world().bodies[0];
        EXPECT_EQ(std::abs(Embedding(matter, 0.25).volume - 1) < 1e-3, is_filled);
        EXPECT_LT(distance(Vec3d(drawn_bounds(trial).max), matter.bounds().max), 1e-5);
        (void)trial.at(0.3);
        EXPECT_GT(drawn_bounds(trial).min.y, -0.02);
        EXPECT_GT(drawn_bounds(trial).size().y, 0.7);
    }
}

TEST(Elastic, WhatCannotBeSimulatedIsRefusedByName) {
    const auto expect = [](const char* words, std::string_view body,
                           std::string_view other = R"({ shape = "box", position = [9, 0, 0] })") {
        EXPECT_THAT([&] { Trial(scene_of("", {jelly(R"(name = "flan", shape = "box")", body), other})); },
                    ThrowsMessage<Error>(testing::AllOf(HasSubstr("\"flan\""), HasSubstr(words))));
    };
    expect("raise cell", "cell = 1e-6");
    expect("lower damping", "bounce = 0.5");
    expect("acts on nothing", "cell = 0.5, load = { box = [[5, 5, 5], [6, 6, 6]], force = [1, 0, 0] }");
    expect("acts on nothing", R"(cell = 0.5, pin = "top", load = { side = "top", force = [1, 0, 0] })");
    expect("inside \"floor\"", "cell = 0.2", sheet_floor);
    expect("inside \"sphere\"", "cell = 0.2", R"({ shape = "sphere", position = [0.8, 0, 0] })");
    expect("inside \"box\"", "cell = 0.2", jelly(R"(shape = "box")", "cell = 0.2"));
}

}  // namespace
}  // namespace halation::simulate::elastic
