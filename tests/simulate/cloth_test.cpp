#include <halation/transform.h>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>
#include <random>
#include <set>

#include "simulate/cloth/crossings.h"
#include "simulate/cloth/fabric.h"
#include "simulate/cloth/schedule.h"
#include "support/simulating.h"

namespace halation::simulate::cloth {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// The worst that a scene's cloths and ropes have come to, at any tick.
struct Wear {
    double stretch = 0;
    size_t crossings = 0;
    double nearest_layers = INFINITY;  // At the end, between points that began five spacings or more apart.
};

Wear wear_of(Trial& trial, double seconds, const std::function<void(std::span<const Vec3f>)>& check = {}) {
    Tangle all;
    float spacing = 0;
    for (const Matter& body : trial.run.world().bodies) {
        const Fabric fabric = fabric_of(body, trial.run.world());
        all.add(fabric), spacing = std::max(spacing, fabric.spacing);
    }
    std::vector<Vec3f>& points = all.points;
    const std::vector<Vec3f> rest = points;
    Wear wear;
    while (double(trial.run.ticks()) * tick < seconds) {
        trial.run.step(), points.clear();
        for (const State& state : trial.run.states())
            points.insert(points.end(), state.points.begin(), state.points.end());
        for (const auto& [a, b] : all.edges)
            wear.stretch =
                std::max(wear.stretch, distance(points[a], points[b]) / distance(rest[a], rest[b]) - 1.0);
        if (trial.run.ticks() % 8 == 0) wear.crossings += all.crossings().size();
        if (check) check(points);
    }
    for (size_t i = 0; i < points.size(); ++i) {
        for (size_t j = 0; j < i; ++j) {
            if (distance(rest[i], rest[j]) > 5 * spacing)
                wear.nearest_layers =
                    std::min<double>(wear.nearest_layers, distance(points[i], points[j]) / spacing);
        }
    }
    return wear;
}

Vec3d mean_of(std::span<const Vec3f> values) {
    Vec3d sum(0);
    for (const Vec3f& value : values) sum += Vec3d(value);
    return sum / double(values.size());
}

float lowest_of(const State& state) {
    return std::ranges::min(state.points, {}, [](const Vec3f& point) { return point.y; }).y;
}

// The first body's meshes as they are drawn now.
std::vector<Mesh> drawn(const Trial& trial) {
    SceneState shown = state_at(trial.scene, std::nullopt);
    trial.run.show(trial.run.states(), shown);
    std::vector<Mesh> meshes;
    for (const NodeState& node : shown.nodes) {
        for (size_t i = 0; node.standin && i < node.standin->meshes.size(); ++i) {
            const auto& [rest, vertices] = node.standin->meshes[i];
            meshes.emplace_back(*rest).positions = vertices->positions;
        }
    }
    return meshes;
}

// Ropes.

TEST(Rope, SwingsWithAPendulumsPeriod) {
    for (const auto& [degrees, factor] : {std::pair{10.0, 1.001907}, {45.0, 1.039973}, {90.0, 1.180341}}) {
        Trial trial(fmt::format(
            R"(object = [{{ shape = "tube", degree = 1, radius = 0.01, points = [[0, 0, 0], [{}, {}, 0]],
            body = {{ kind = "rope", resolution = 2, air = 0, pin.near = [0, 0, 0] }} }}])",
            std::sin(glm::radians(degrees)), -std::cos(glm::radians(degrees))));
        std::vector<double> passes;  // Of the lowest point.
        double before = 1;
        for (int ticks = 1; passes.size() < 3 && ticks < 600; ++ticks) {
            const double time = ticks * tick;
            const double x = trial.at(time)[0].points[1].x;
            if (x * before < 0) passes.push_back(time - tick * x / (x - before));
            before = x;
        }
        ASSERT_EQ(passes.size(), 3U);
        EXPECT_NEAR((passes[2] - passes[0]) / (2.006067 * factor), 1, 0.001) << degrees << " degrees";
    }
}

TEST(Rope, HangsAsACatenary) {
    Trial trial(
        R"(object = [{ shape = "tube", degree = 1, radius = 0.002, points = [[-0.5, 0, 0], [0, -0.3316625, 0], [0.5, 0, 0]],
        body = { kind = "rope", resolution = 41, drag = 6, pin = ["left", "right"] } }])");
    const State& state = trial.at(2.5)[0];
    constexpr double a = 0.469542, sag = 0.292344;
    EXPECT_NEAR(-lowest_of(state), sag, 0.01 * sag);
    for (const Vec3f& point : state.points)
        EXPECT_NEAR(point.y, a * std::cosh(point.x / a) - a - sag, 0.01 * sag);
}

TEST(Rope, StretchesAsHookeSays) {
    // Its own weight stretches it by half of what that would at its end.
    Trial trial(R"(object = [{ shape = "cylinder", radius = 0.01, height = 1, position = [0, -0.5, 0],
        body = { kind = "rope", mass = 2, stretch = 0.01, resolution = 11, drag = 30, pin = "top" } }])");
    EXPECT_NEAR(-lowest_of(trial.at(1.5)[0]) - 1, 0.01 * 2 * 9.81 / 2, 0.001);
}

TEST(Rope, IsDrawnWhereItsShapeWasWithItsMaterial) {
    for (const std::string_view shape :
         {R"(shape = "cylinder", radius = 0.02, height = 1)",
          R"(shape = "capsule", radius = 0.02, height = 1)",
          R"(shape = "tube", radius = 0.02, points = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 1, 1]])"}) {
        const Trial trial(fmt::format(
            R"(object = [{{ {}, rotation = [20, 30, 40], material.color = "#ff0000", body = "rope" }}])",
            shape));
        const Matter& body = trial.run.world().bodies[0];
        const Mesh tube = drawn(trial).at(0);
        Box3d box;
        for (const Vec3f& position : tube.positions) box.add(Vec3d(position));
        EXPECT_LT(distance(box.min, body.bounds().min) + distance(box.max, body.bounds().max), 0.004)
            << shape;
        EXPECT_NEAR(Surface({&tube, 1}).volume() / body.surface().volume(), 1, 0.04) << shape;
        EXPECT_EQ(tube.material, body.pieces[0].mesh->material);
    }
}

TEST(Rope, LinesAreKnottedWhereTheyMeet) {
    Scene scene =
        Trial::scene_from(R"(object = [{ shape = "box", body = { kind = "rope", drag = 5, pin = "top" } }])");
    scene.meshes[0] = {.positions = {{-0.3, 0, 0}, {0.3, 0, 0}, {0, -0.4, 0}, {0, -0.4, 0.2}, {0, -0.4, 0.5}},
                       .lines = {{0, 2}, {1, 2}, {2, 3}, {3, 4}},
                       .material = scene.meshes[0].material};
    simulate::Run run(scene, 0);
    while (run.ticks() < 240) run.step();
    EXPECT_NEAR(lowest_of(run.states()[0]), -0.9, 0.01);
    for (const Vec3f& velocity : run.states()[0].velocities) ASSERT_LT(length(velocity), 0.05);
}

TEST(Rope, LiesOverAThinBarAndOverAnotherRope) {
    for (const std::string_view bar : {"fixed\"", R"(rope", pin = ["left", "right"])"}) {
        Trial trial(fmt::format(R"(object = [
            {{ shape = "cylinder", radius = 0.005, height = 1, rotation = [90, 0, 0], position = [0, 0.1, 0],
               body = {{ kind = "rope", resolution = 16, drag = 3 }} }},
            {{ shape = "cylinder", radius = 0.005, height = 0.5, rotation = [0, 0, 90], body = {{ kind = "{} }} }}])",
                                bar));
        EXPECT_NEAR(lowest_of(trial.at(1.2)[0]), -0.5, 0.05) << bar;
    }
}

TEST(Rope, SwingsARigidBodyAsAPendulum) {
    // A ball of 14 kg on 20 g of rope, 1 m from the pivot at 45 degrees. It is tied at its centre, so it does
    // not turn.
    Trial trial(R"(object = [
        { name = "ball", shape = "sphere", radius = 0.15, position = [0.70710678, -0.70710678, 0], body = "rigid" },
        { shape = "tube", degree = 1, radius = 0.003, points = [[0, 0, 0], [0.70710678, -0.70710678, 0]],
          body = { kind = "rope", resolution = 11, air = 0, pin = ["top", { side = "bottom", to = "ball" }] } }])");
    for (int ticks = 0; ticks < 250; ++ticks) {
        const double time = ticks * tick;
        const std::vector<State>& states = trial.at(time);
        ASSERT_NEAR(length(states[0].center), 1, 0.02) << time;
        ASSERT_LT(distance(Vec3f(states[0].center), states[1].points.back()), 0.005) << time;
    }
    EXPECT_LT(distance(trial.at(2.006067 * 1.039973)[0].center, Vec3d(0.7071, -0.7071, 0)), 0.025);
}

// Cloth.

TEST(Cloth, SharesMomentumWithARigidBodyAndCarriesOne) {
    for (const double mass : {0.02, 10.0}) {
        const auto scene = [&](std::string_view gravity, std::string_view pins) {
            return fmt::format(R"(simulation.gravity = [0, {}, 0]
                object = [{{ shape = "sphere", radius = 0.15, position = [0, 0.17, 0], body = {{ kind = "rigid", mass = {}, velocity = [0, -1, 0] }} }},
                          {{ shape = "plane", body = {{ kind = "cloth", resolution = 12, mass = 0.3, air = 0, pin = [{}] }} }}])",
                               gravity, mass, pins);
        };
        Trial floating(scene("0", ""));
        const Fabric fabric = fabric_of(floating.run.world().bodies[1], floating.run.world());
        const std::vector<State>& states = floating.at(0.3);
        double momentum = mass * states[0].velocity.y;
        for (size_t i = 0; i < fabric.masses.size(); ++i)
            momentum += fabric.masses[i] * states[1].velocities[i].y;
        EXPECT_NEAR(momentum, -mass, 0.02 * mass);
        EXPECT_GT(states[0].velocity.y, -0.995);
        Trial hammock(scene("-9.81", R"("left", "right")"));
        // It may bounce, but no higher than its energy takes it.
        float low = 1, high = 0;
        for (int ticks = 0; ticks < 96; ++ticks) {
            const auto height = float(hammock.at(ticks * tick)[0].center.y);
            low = std::min(low, height), high = std::max(high, height);
        }
        EXPECT_GT(low, 0.06) << mass << " kg";
        EXPECT_LT(high, 0.17 + 1 / (2 * 9.81)) << mass << " kg";
    }
}

std::string cloth_on_slope(double degrees) {
    return fmt::format(R"(object = [
        {{ shape = "plane", size = 0.5, rotation = [0, 0, {0}], position = [0, 0.003, 0],
           body = {{ kind = "cloth", resolution = 8, air = 0, friction = 0.5 }} }},
        {{ shape = "plane", size = 10, rotation = [0, 0, {0}] }}])",
                       degrees);
}

TEST(Cloth, HoldsAndSlidesOnASlopeAsCoulombSays) {
    const auto acceleration = [](double degrees) {
        Trial trial(cloth_on_slope(degrees));
        const double before = length(mean_of(trial.at(0.25)[0].velocities));
        return (length(mean_of(trial.at(0.75)[0].velocities)) - before) / 0.5;
    };
    Trial holding(cloth_on_slope(26.565051 - 0.5));
    const Vec3d settled = mean_of(holding.at(0.25)[0].points);
    EXPECT_LT(distance(mean_of(holding.at(0.75)[0].points), settled), 1e-4);
    EXPECT_GT(acceleration(26.565051 + 0.5), 0.09);
    EXPECT_NEAR(acceleration(30), 0.657145, 0.02 * 0.657145);
}

TEST(Cloth, DrapesOnASphereAndFoldsOnItself) {
    const auto scene = [](bool self_collision) {
        return fmt::format(R"(object = [
            {{ shape = "plane", size = [1, 1.6], position = [0, 1.2, 0], rotation = [80, 0, 0],
               body = {{ kind = "cloth", resolution = 24, self_collision = {} }} }},
            {{ shape = "sphere", radius = 0.2, position = [0.1, 0.2, 0] }}, {{ shape = "plane", size = 10 }}])",
                           self_collision);
    };
    Trial trial(scene(true));
    const Fabric fabric = fabric_of(trial.run.world().bodies[0], trial.run.world());
    const Vec3f center(0.1, 0.2, 0);
    float nearest = INFINITY, lowest = INFINITY;
    const Wear wear = wear_of(trial, 1, [&](std::span<const Vec3f> points) {
        for (const auto& [a, b, c] : fabric.triangles) {
            const Vec3f foot = glm::mat3(points[a], points[b], points[c]) *
                               nearest_weights(center, points[a], points[b], points[c]);
            nearest = std::min(nearest, distance(foot, center)),
            lowest = std::min({lowest, points[a].y, points[b].y, points[c].y});
        }
    });
    EXPECT_EQ(wear.crossings, 0U);
    EXPECT_LT(wear.stretch, 0.02);
    EXPECT_LT(wear.nearest_layers, 0.5);
    EXPECT_THAT(nearest, testing::AllOf(testing::Gt(0.2), testing::Lt(0.21)));
    EXPECT_GT(lowest, 0);
    Trial ghost(scene(false));
    EXPECT_GT(wear_of(ghost, 0.7).crossings, 0U);
}

TEST(Cloth, ThrownAtRandomStaysApartAndWithinTheWalls) {
    std::mt19937 random(11);
    const auto any = [&](double most) { return std::uniform_real_distribution(-most, most)(random); };
    for (const double scale : {0.1, 1.0, 20.0}) {
        const auto sheet = [&](double height) {
            return fmt::format(
                R"({{ shape = "plane", size = {}, position = [0, {}, 0], rotation = [{}, {}, 0],
                body = {{ kind = "cloth", resolution = 12, spin = [{}, 0, {}] }} }})",
                scale, height * scale, any(20), any(90), any(200 / std::sqrt(scale)),
                any(200 / std::sqrt(scale)));
        };
        Trial trial(fmt::format("simulation.walls = [[-{0}, 0, -{0}], [{0}, 100, {0}]]\nobject = [{1}, {2}]",
                                0.8 * scale, sheet(0.3), sheet(0.8)));
        const Wear wear =
            wear_of(trial, std::min(0.8 * std::sqrt(scale), 2.2), [&](std::span<const Vec3f> points) {
                for (const Vec3f& point : points)
                    ASSERT_TRUE(point.y > 0 && std::max(std::abs(point.x), std::abs(point.z)) < 0.8 * scale);
            });
        EXPECT_EQ(wear.crossings, 0U) << scale;
        EXPECT_LT(wear.stretch, 0.02) << scale;
    }
}

TEST(Cloth, KeepsATablesEdgesAndCornersCovered) {
    Trial trial(
        R"(object = [{ shape = "plane", position = [0, 0.3, 0], body = { kind = "cloth", resolution = 16 } },
                             { shape = "box", size = 0.5, rotation = [0, 20, 0] }])");
    Tangle all;
    all.add(fabric_of(trial.run.world().bodies[0], trial.run.world()));
    all.points = trial.at(0.6)[0].points;
    all.add(trial.run.world().scenery[0].surface());
    EXPECT_THAT(all.crossings(), testing::IsEmpty());
    EXPECT_LT(lowest_of(trial.run.states()[0]), 0.05);
}

TEST(Cloth, FallsFlatAtItsTerminalSpeedAndFreelyInAVacuum) {
    Trial trial(R"(object = [{ shape = "plane", body = { kind = "cloth", resolution = 4, density = 0.2 } },
                             { shape = "plane", position = [2, 0, 0], body = { kind = "cloth", resolution = 4, air = 0 } }])");
    const std::vector<State>& states = trial.at(1);
    EXPECT_NEAR(-mean_of(states[0].velocities).y, std::sqrt(2 * 0.2 * 9.81 / 1.2), 0.03);
    EXPECT_NEAR(-mean_of(states[1].points).y, 9.81 / 2, 0.005);
}

TEST(Cloth, WindPressesOnItsFacesAndHardlyOnItsEdge) {
    const auto speed = [](std::string_view wind) {
        Trial trial(fmt::format(R"(simulation = {{ gravity = [0, 0, 0], wind = {} }}
            object = [{{ shape = "plane", body = {{ kind = "cloth", resolution = 4, density = 0.6, gusts = 0 }} }}])",
                                wind));
        return length(mean_of(trial.at(0.5)[0].velocities));
    };
    // The speed through the air u follows u' = -u^2.
    EXPECT_NEAR(speed("[0, 2, 0]"), 2 - 2 / (1 + 2 * 0.5), 0.01);
    EXPECT_LT(speed("[2, 0, 0]"), 0.1);
}

TEST(Cloth, AnOverhangDroopsAsABeamDoes) {
    // Under its own weight the tip sinks by L^4 / 8 c^3. The clamp is half a cell behind the last pins.
    Trial trial(R"(object = [{ shape = "plane", size = [0.24, 0.04], position = [0.08, 0, 0],
        body = { kind = "cloth", resolution = 6, bending = 0.25, drag = 30, pin.box = [[-1, -1, -1], [0, 1, 1]] } }])");
    const double expected = std::pow(0.2 + 0.01, 4) / (8 * std::pow(0.25, 3));
    EXPECT_NEAR(-lowest_of(trial.at(1)[0]), expected, 0.1 * expected);
}

TEST(Cloth, StretchesAndShearsAsItIsToldTo) {
    const auto sinking = [](std::string_view keys) {
        Trial trial(fmt::format(R"(object = [{{ shape = "plane", rotation = [90, 0, 0],
            body = {{ kind = "cloth", resolution = 9, density = 1, drag = 30, {} }} }}])",
                                keys));
        return -0.5 - lowest_of(trial.at(0.7)[0]);
    };
    EXPECT_NEAR(sinking(R"(pin = "top", stretch = 0.005, shear = 100)"), 0.005 * 9.81 / 2, 0.002);
    EXPECT_GT(sinking(R"(pin = ["left", "right"], shear = 0.1)"),
              1.5 * sinking(R"(pin = ["left", "right"])"));
}

TEST(Cloth, PinsFollowAnimationAndAMovingObstacleLiftsIt) {
    Trial trial(R"([[object]]
        name = "hand"
        shape = "box"
        size = 0.3
        position = [3, -0.2, 0]
        animate = { interpolation = "linear", keys = [{ time = 0, position = [3, -0.2, 0] }, { time = 1, position = [3, 1.8, 0] }] }
        [[object]]
        shape = "plane"
        body = { kind = "cloth", resolution = 10, pin = { side = "left back", to = "hand" } }
        [[object]]
        shape = "plane"
        position = [3, 0, 0]
        body = { kind = "cloth", resolution = 10 })");
    EXPECT_LT(wear_of(trial, 0.5).stretch, 0.02);
    const auto highest = [&](size_t body) {
        return std::ranges::max(trial.run.states()[body].points, {},
                                [](const Vec3f& point) { return point.y; });
    };
    EXPECT_LT(distance(highest(0), Vec3f(-0.5, 1, -0.5)), 1e-5);
    EXPECT_NEAR(highest(1).y, 0.97, 0.03);
}

TEST(Cloth, AnyMeshKeepsItsShapeAndUVsAndGetsTheResolutionAskedFor) {
    for (
        const std::string_view shape :
        {R"(shape = "plane", size = [1, 3])", R"(shape = "box")", R"(shape = "sphere")", R"(shape = "cone")",
         R"(shape = "mesh", vertices = [[0, 0, 0], [2, 0, 0], [0, 0, 0.3]], faces = [[0, 1, 2], [2, 1, 0]])"}) {
        Trial trial(fmt::format(
            R"(object = [{{ {}, body = {{ kind = "cloth", resolution = 16, air = 0, velocity = [1, 0, 0] }} }}])",
            shape));
        const Matter& body = trial.run.world().bodies[0];
        EXPECT_THAT(trial.run.states()[0].points.size(), testing::AllOf(testing::Gt(100U), testing::Lt(512U)))
            << shape;
        const Vec3d before = mean_of(trial.run.states()[0].points),
                    moved = mean_of(trial.at(0.05)[0].points) - before;
        const Mesh mesh = drawn(trial).at(0), source = body.meshes()[0];
        const Shell shell(body.surface());
        for (const Vec3f& position : mesh.positions)
            ASSERT_NEAR(shell.nearest(position - Vec3f(moved), 1)->distance, 0, 1e-4) << shape;
        const auto area_of_uvs = [](const Mesh& some) {
            double area = 0;
            for (const std::vector<Vec2f>& uvs : some.uv_sets) {
                for (const auto& [a, b, c] : some.triangles)
                    area += std::abs(determinant(glm::mat2(uvs[b] - uvs[a], uvs[c] - uvs[a])));
            }
            return area;
        };
        EXPECT_NEAR(area_of_uvs(mesh), area_of_uvs(source), 1e-3) << shape;
        EXPECT_EQ(mesh.material, source.material);
    }
}

TEST(Cloth, HasTheSameBitsAtAnyThreadCountAndAfterARestore) {
    constexpr std::string_view text = R"(simulation.wind = [3, 0, 0]
        object = [{ shape = "plane", position = [0, 0.27, 0], body = { kind = "cloth", resolution = 66, substeps = 12, velocity = [0, -2, 0] } },
                  { shape = "cylinder", radius = 0.01, rotation = [90, 0, 0], position = [0, 0.29, 0], body = { kind = "rope", substeps = 12, velocity = [0, -3, 0] } },
                  { shape = "box", size = 0.5 }])";
    Trial one(text), many(text), restored(text);
    Archive saved;
    with_threads(1, [&] { one.at(0.025), one.run.transfer(saved), one.at(0.05); });
    with_threads(3, [&] { many.at(0.05); });
    Archive reading(saved.bytes());
    restored.run.transfer(reading), restored.at(0.05);
    for (size_t body = 0; body < 2; ++body) {
        EXPECT_TRUE(one.run.states()[body].points == many.run.states()[body].points);
        EXPECT_TRUE(one.run.states()[body].points == restored.run.states()[body].points);
    }
}

TEST(Cloth, RefusesWhatMakesNoSenseByName) {
    const std::pair<std::string_view, std::string_view> cases[]{
        {R"(shape = "plane", body = { kind = "cloth", stretch = -1 })", "stretch must be"},
        {R"(shape = "plane", body = { kind = "cloth", thickness = 0.5, resolution = 9 })",
         "thickness must be at most 0.25"},
        {R"(shape = "plane", body = { kind = "cloth", bounce = 0.5 })", "do not bounce"},
        {R"(shape = "box", body = "rope")", "a rope must be"},
        {R"(shape = "plane", body = { kind = "cloth", resolution = 4 } }, { name = "rock", shape = "sphere")",
         R"(starts inside "rock")"},
        {R"(shape = "capsule", radius = 0.01, body = "rope" }, { name = "net", shape = "plane", position = [0.1, 0.001, 0.03], body = { kind = "cloth", resolution = 4 })",
         R"(starts through "net")"},
        {R"(shape = "capsule", radius = 0.01, body = { kind = "rope", pin = { side = "top", to = "net" } } },
            { name = "net", shape = "plane", position = [0, 2, 0], body = { kind = "cloth", resolution = 4 })",
         "not rigid"},
    };
    for (const auto& [keys, cause] : cases) {
        const std::string text = fmt::format(R"(object = [{{ name = "odd", {} }}])", keys);
        EXPECT_THAT([&] { Trial trial(text); },
                    ThrowsMessage<Error>(testing::AllOf(HasSubstr("\"odd\""), HasSubstr(cause))));
    }
}

// Its parts.

TEST(ClothSchedule, HasEachConstraintOnceAndNoPointTwiceInABatch) {
    std::mt19937 random(5);
    std::vector<Stick> sticks;
    for (uint32_t i = 0; i < 5000; ++i) {
        const uint32_t a =
            i < 200 ? 7 : random() % 20'000;  // One point has more neighbours than there are colours.
        sticks.push_back({{a, a + 1 + uint32_t(random() % (i % 2 == 0 ? 20 : 20'000))}, {float(i)}});
    }
    Schedule<Stick> schedule;
    std::multiset<float> seen;
    const auto check = [&](std::span<Stick::Batch> batches) {
        for (const Stick::Batch& batch : batches) {
            std::set<uint32_t> points;
            for (int lane = 0; lane < batch.count; ++lane)
                points.insert({batch.point(0, lane), batch.point(1, lane)}),
                    seen.insert(batch.values[0][lane]);
            EXPECT_EQ(points.size(), 2U * batch.count);
        }
    };
    schedule.plan(sticks, 40 * block_size);
    for (size_t block = 0; block < 40; ++block) check(schedule.within(block));
    with_threads(1, [&] { schedule.across_blocks(check); });
    EXPECT_EQ(seen.size(), sticks.size());
    EXPECT_EQ(std::set(seen.begin(), seen.end()).size(), sticks.size());
}

TEST(ClothCrossings, CountOnlyEdgesThatPassThrough) {
    const Tangle tangle{
        .points =
            {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0.2, 0.2, 1}, {0.2, 0.2, -1}, {2, 2, -1}, {0.2, 0.2, 1e-6}},
        .edges = {{3, 5}, {3, 4}, {3, 6}, {0, 4}},
        .triangles = {{0, 1, 2}}};
    EXPECT_THAT(tangle.crossings(), testing::ElementsAre(std::array{1U, 0U}));
}

}  // namespace
}  // namespace halation::simulate::cloth
