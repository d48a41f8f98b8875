#include <halation/transform.h>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>

#include "core/parallel.h"
#include "support/simulating.h"

namespace halation::simulate::fluid_test {

using testing::HasSubstr;

constexpr double g = 9.81, half_turn = std::numbers::pi;
const std::string ground = R"({ name = "ground", shape = "plane", size = 4 })";

std::string listed(const Vec3d& v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); }

// A box between two corners, with a body of this kind.
std::string block(std::string_view kind, const Vec3d& low, const Vec3d& high, std::string_view body) {
    return fmt::format(
        R"({{ name = "{0}", shape = "box", size = {1}, position = {2}, body = {{ kind = "{0}", {3} }} }})",
        kind, listed(high - low), listed((low + high) / 2.0), body);
}

std::string walls(const Vec3d& size) { return fmt::format("walls = [[0, 0, 0], {}]", listed(size)); }

std::string scene_of(const std::vector<std::string>& objects, std::string_view simulation = "") {
    std::string list = fmt::to_string(fmt::join(objects, ", "));
    std::ranges::replace(list, '\n', ' ');  // An inline table has only one line.
    return fmt::format("object = [{}]\nsimulation = {{ {} }}", list, simulation);
}

Vec3d mean_of(std::span<const Vec3f> vectors) {
    Vec3d sum(0);
    for (const Vec3f& vector : vectors) sum += vector;
    return sum / double(vectors.size());
}

double fastest_of(const State& state) {
    return length(std::ranges::max(state.velocities, {}, [](const Vec3f& v) { return length(v); }));
}

Box3d box_around(std::span<const Vec3f> points) {
    Box3d box;
    for (const Vec3f& point : points) box.add(point);
    return box;
}

// What is drawn for the first body.
Standin drawn(Trial& trial, double seconds) {
    SceneState shown = state_at(trial.scene, Moment{0, seconds});
    trial.run.show(trial.at(seconds), shown);
    return *shown.nodes[trial.run.world().bodies[0].node].standin;
}

Surface surface_at(Trial& trial, double seconds) {
    return Surface(std::span(drawn(trial, seconds).meshes.at(0).rest.get(), 1));
}

float value_in(const Trial& trial, std::string_view name, const Vec3d& point, int channel = 0) {
    const std::vector<FluidGrid> grids = trial.run.grids(0);
    const FluidGrid& grid = *std::ranges::find(grids, name, &FluidGrid::name);
    const glm::ivec3 cell =
        (point - grid.bounds.min) / grid.bounds.size() * Vec3d(grid.size[0], grid.size[1], grid.size[2]);
    return grid.values.at(((cell.z * grid.size[1] + cell.y) * grid.size[0] + cell.x) * grid.channels +
                          channel);
}

// Martin and Moyce 1952, table 2: T = t sqrt(2 g / a), and the front's distance over the column's width a.
TEST(Liquid, ADamBreaksAsMartinAndMoyceMeasured) {
    constexpr std::pair<double, double> measured[]{{0.41, 1.11}, {0.84, 1.22}, {1.19, 1.44}, {1.43, 1.67},
                                                   {1.63, 1.89}, {1.83, 2.11}, {1.98, 2.33}, {2.2, 2.56},
                                                   {2.32, 2.78}, {2.51, 3},    {2.65, 3.22}, {2.83, 3.44},
                                                   {2.98, 3.67}, {3.11, 3.89}, {3.33, 4.11}};
    for (const auto& [tank, method] :
         {std::pair{0.1, "apic"}, {1, "apic"}, {10, "apic"}, {1, "flip"}, {0.3, "pic"}}) {
        const double a = tank / 5, cell = a / 16;
        Trial trial(scene_of({block("liquid", Vec3d(0), {a, 2 * a, 2 * cell},
                                    fmt::format("cell = {}, method = {:?}", cell, method))},
                             walls({tank, 3 * a, 2 * cell})));
        std::vector<double> fronts;
        double worst = 0;
        for (const auto& [time, front] : measured) {
            const double ticks = (time - 0.175) / std::sqrt(2 * g / a) / tick;
            while (double(fronts.size()) <= ticks + 1)
                fronts.push_back(box_around(trial.at(double(fronts.size()) * tick)[0].points).max.x +
                                 cell / 4);
            const double found =
                std::lerp(fronts[size_t(ticks)], fronts[size_t(ticks) + 1], ticks - std::floor(ticks)) / a;
            worst = std::max(worst, std::abs(found / front - 1));
        }
        RecordProperty(fmt::format("{}_{}", method, tank), std::to_string(worst));
        EXPECT_LT(worst, 0.1) << tank << " m, " << method;
    }
}

TEST(Liquid, StillWaterStaysStillUnderItsPressure) {
    for (const char* method : {"apic", "flip", "pic"}) {
        Trial trial(scene_of(
            {block("liquid", Vec3d(0), {0.5, 1.2, 0.3}, fmt::format("cell = 0.1, method = {:?}", method))},
            walls({0.5, 2, 0.3})));
        EXPECT_LT(fastest_of(trial.at(1)[0]), 1e-4) << method;
        EXPECT_NEAR((value_in(trial, "pressure", {0.25, 0.15, 0.15}) +
                     value_in(trial, "pressure", {0.25, 0.25, 0.15})) /
                        2,
                    9810, 5);
        EXPECT_NEAR(value_in(trial, "distance", {0.25, 1.15, 0.15}), -0.05, 1e-3);
        const Surface surface = surface_at(trial, 1);
        EXPECT_TRUE(surface.is_closed());
        EXPECT_LT(distance(box_around(surface.points).max, Vec3d(0.5, 1.2, 0.3)),
                  0.02);  // A fifth of a cell.
    }
}

// The bowl's wall is a tenth of a cell thick, and the water around it is left out.
TEST(Liquid, RestsInAThinBowlAndNoneIsSeededInASolid) {
    const std::string bowl =
        R"({ shape = "difference", resolution = 96, of = [{ shape = "sphere", radius = 0.155 },
        { shape = "sphere", radius = 0.15 }, { shape = "box", size = 0.4, position = [0, 0.2, 0] }] })";
    const std::string stone =
        R"({ shape = "box", size = 0.08, position = [0, -0.09, 0], rotation = [0, 30, 20] })";
    const std::string water = R"({ shape = "intersection", body = { kind = "liquid", cell = 0.02 }, of = [
        { shape = "sphere", radius = 0.153 }, { shape = "box", size = 0.4, position = [0, -0.24, 0] }] })";
    Trial trial(scene_of({water, bowl, stone}));
    const size_t count = trial.at(0)[0].points.size();
    EXPECT_NEAR(double(count) * 1e-6, half_turn * 0.11 * 0.11 * (0.15 - 0.11 / 3) - std::pow(0.08, 3), 1e-4);
    const double level = mean_of(trial.at(0)[0].points).y;
    const Mat4d to_stone = inverse(trial.run.world().scenery[1].to_space);
    for (const double seconds : {0.0, 0.5}) {
        for (const Vec3f& point : trial.at(seconds)[0].points) {
            const Vec3d in_stone =
                abs(transform_point(to_stone, point)) * length(trial.run.world().scenery[1].to_space[0]);
            ASSERT_LT(length(point), 0.151) << seconds;
            ASSERT_GT(std::max({in_stone.x, in_stone.y, in_stone.z}), 0.04) << seconds;
        }
    }
    EXPECT_EQ(trial.at(0.5)[0].points.size(), count);
    EXPECT_NEAR(mean_of(trial.at(0.5)[0].points).y, level, 0.001);
    EXPECT_LT(fastest_of(Trial(scene_of({water, bowl})).at(0.5)[0]), 0.002);
}

TEST(Liquid, ASloshingTankKeepsItsVolume) {
    for (const char* method : {"apic", "flip"}) {
        Trial trial(scene_of(
            {block("liquid", Vec3d(0), {0.3, 0.4, 0.05}, fmt::format("cell = 0.025, method = {:?}", method))},
            walls({0.6, 1, 0.05})));
        const double first = surface_at(trial, 0).volume();
        EXPECT_NEAR(first, 0.3 * 0.4 * 0.052, 0.01 * first);  // It is drawn a little way into the walls.
        const double last = surface_at(trial, 10).volume();
        RecordProperty(method, std::to_string(last / first));
        EXPECT_NEAR(last / first, 1, 0.03) << method;
    }
}

// The vortices are mirror images of each other, so one of them in a box with slippery walls is all of them.
TEST(Liquid, ATaylorGreenVortexFadesAtItsRate) {
    const auto error_with = [](int cells) {
        const double cell = half_turn / cells;
        Scene scene = Trial::scene_from(scene_of(
            {block("liquid", Vec3d(0), {half_turn, half_turn, cell},
                   fmt::format("cell = {}, viscosity = 10, friction = 0, substeps = {}", cell, cells / 16))},
            walls({half_turn, half_turn, cell}) + ", gravity = [0, 0, 0]"));
        body::FluidStart start;
        for (int i = 0; i < 8 * cells * cells; ++i) {
            const Vec3d point = (Vec3d(i / 2 % (2 * cells), i / (4 * cells), i % 2) + 0.5) * cell / 2.0;
            start.points.push_back(point);
            start.velocities.emplace_back(sin(point.x) * cos(point.y), -cos(point.x) * sin(point.y), 0);
        }
        Body water = *scene.nodes[0].body;
        std::get<body::Liquid>(water.kind).fluid.start = std::make_shared<body::FluidStart>(start);
        scene.nodes[0].body = std::make_shared<Body>(water);
        simulate::Run run(scene, 0);
        const auto energy_after = [&](int ticks) {
            while (run.ticks() < ticks) run.step();
            double sum = 0;
            for (const Vec3f& velocity : run.states()[0].velocities) sum += dot(velocity, velocity);
            return sum;
        };
        const double first = energy_after(1);
        return std::log(first / energy_after(121)) / (4 * 0.01) - 1;
    };
    const double coarse = error_with(24), fine = error_with(48);
    RecordProperty("errors", fmt::format("{} {}", coarse, fine));
    EXPECT_LT(std::abs(fine), 0.1);
    EXPECT_LT(std::abs(fine), std::abs(coarse));
}

// Between plates w apart, the mean speed is g w^2 / 12 nu.
TEST(Liquid, HoneySticksToWallsAsPoiseuilleSays) {
    Trial trial(scene_of({block("liquid", {0, 0.6, 0.4}, {0.04, 0.72, 0.52}, "cell = 0.005, viscosity = 50")},
                         walls({0.04, 1, 1})));
    EXPECT_NEAR(-mean_of(trial.at(0.05)[0].velocities).y, g * 0.04 * 0.04 / (12 * 0.05), 0.003);
}

// A film that is h deep runs down a slope at a mean speed of g sin(angle) h^2 / 3 nu.
TEST(Liquid, HoneySticksToASheetToo) {
    Trial trial(
        scene_of({block("liquid", Vec3d(0), {0.2, 0.02, 0.2}, "cell = 0.005, viscosity = 50"), ground},
                 "gravity = [5, -8, 0]"));
    EXPECT_NEAR(mean_of(trial.at(0.05)[0].velocities).x, 5 * 0.02 * 0.02 / (3 * 0.05), 0.002);
}

TEST(Liquid, HoneyHangsFromItsSource) {
    Trial trial(scene_of({block("liquid", {0, 1, 0}, {0.02, 1.01, 0.02},
                                "cell = 0.004, viscosity = 200, emit = true, velocity = [0, -0.1, 0]")}));
    EXPECT_NEAR(mean_of(trial.at(0.2)[0].velocities).y, -0.1, 0.03);  // Falling freely, it would have 1 m/s.
    EXPECT_LT(fastest_of(trial.at(0.2)[0]), 0.15);
}

TEST(Liquid, DropsComeToRestOnASheet) {
    Trial trial(scene_of({block("liquid", {0, 0.2, 0}, {0.1, 0.3, 0.1}, "cell = 0.02"), ground}));
    EXPECT_LT(fastest_of(trial.at(1.5)[0]), 0.05);
}

TEST(Liquid, ALightBallStopsBobbing) {
    const std::string ball =
        R"({ shape = "sphere", radius = 0.06, position = [0.14, 0.2, 0.14], body = { kind = "rigid", density = 30 } })";
    Trial trial(scene_of({block("liquid", Vec3d(0), {0.28, 0.1, 0.28}, "cell = 0.02"), ball},
                         walls({0.28, 1, 0.28})));
    for (int i = 0; i < 60; ++i)
        ASSERT_NEAR(trial.at(1 + i * tick)[1].center.y, 0.1 + 0.06 - 0.012, 0.012) << i;
}

TEST(Liquid, IsEmittedAtItsRateAndDrained) {
    const std::string tap = block("liquid", {0, 0.3, 0}, {0.08, 0.32, 0.04},
                                  "cell = 0.02, emit = true, until = 0.5, velocity = [0, -1.5, 0]");
    Trial kept(scene_of({tap}, walls({0.2, 0.4, 0.2})));
    EXPECT_TRUE(kept.at(0)[0].points.empty());
    EXPECT_EQ(kept.at(0.8)[0].points.size(), 8 * 4 * 75);
    EXPECT_TRUE(kept.at(0.8)[0].ids.empty());

    Trial drained(scene_of({tap, block("drain", Vec3d(-0.5), {0.5, 0.1, 0.5}, "friction = 0")}));
    const State& state = drained.at(0.4)[0];
    EXPECT_GT(box_around(state.points).min.y, 0.1 - 1e-6);
    EXPECT_EQ(state.ids.size(), state.points.size());
    EXPECT_TRUE(std::ranges::is_sorted(state.ids));
    EXPECT_TRUE(drained.at(0.8)[0].points.empty());
}

TEST(Liquid, APistonRaisesItByWhatItDisplaces) {
    const std::string piston = R"({ shape = "box", size = [0.2, 2, 1], position = [-0.1, 0, 0],
        animate = { keys = [{ time = 0 }, { time = 1.5, position = [0.1, 0, 0] }] } })";
    Trial trial(scene_of({block("liquid", Vec3d(0), {0.4, 0.1, 0.04}, "cell = 0.02"), piston},
                         walls({0.4, 0.5, 0.04})));
    const State& state = trial.at(2)[0];
    EXPECT_GT(box_around(state.points).min.x, 0.2);
    EXPECT_NEAR(mean_of(state.points).y, 0.1, 0.004);
}

TEST(Liquid, BuoysARigidBodyAsArchimedesSays) {
    const std::string raft = R"({ shape = "box", size = [0.16, 0.06, 0.16], position = [0.16, 0.16, 0.16],
        body = { kind = "rigid", density = 400 } })";
    Trial trial(scene_of({block("liquid", Vec3d(0), {0.32, 0.12, 0.32}, "cell = 0.02, viscosity = 0"), raft},
                         walls({0.32, 0.5, 0.32})));
    double height = 0;
    for (int i = 0; i < 60; ++i) height += trial.at(1.5 + i * tick)[1].center.y / 60;
    const double draught = 0.4 * 0.06, level = 0.12 + draught / 4;
    EXPECT_NEAR(height, level - draught + 0.03, 0.006);
}

TEST(Continuum, KeepsMassAndMomentumInACollision) {
    for (const char* kind : {"jelly", "snow", "sand"}) {
        Trial trial(scene_of(
            {block(kind, {-0.2, 0, 0}, {-0.04, 0.12, 0.12},
                   "cell = 0.04, mass = 2, velocity = [1.5, 0.2, 0]"),
             block("jelly", {0.04, 0.04, 0}, {0.16, 0.2, 0.12}, "mass = 1, velocity = [-1, 0, 0.3]")},
            "gravity = [0, 0, 0]"));
        const size_t count = trial.at(0)[0].points.size();
        EXPECT_NEAR(double(count), 8 * 6 * 6, 0);
        const std::vector<State>& states = trial.at(0.3);
        EXPECT_EQ(states[0].points.size(), count);
        EXPECT_GT(mean_of(states[1].velocities).x, 0.3) << kind;
        EXPECT_LT(
            distance(2.0 * mean_of(states[0].velocities) + mean_of(states[1].velocities), Vec3d(2, 0.4, 0.3)),
            1e-4)
            << kind;
    }
}

// Between slippery walls, a column sinks by rho g h^2 / 2 M at its top, and by 2/3 of that on average.
TEST(Continuum, JellySagsAsHookeSays) {
    Trial trial(scene_of({block("jelly", Vec3d(0), {0.04, 0.4, 0.04},
                                "cell = 0.02, young = 1e5, poisson = 0.3, friction = 0, drag = 60")},
                         walls({0.04, 1, 0.04})));
    const double modulus = 1e5 * 0.7 / (1.3 * 0.4), sag = 1000 * g * 0.4 * 0.4 / (3 * modulus);
    EXPECT_NEAR(0.2 - mean_of(trial.at(0.5)[0].points).y, sag, 0.05 * sag);
}

TEST(Continuum, SnowStaysPackedWhereJellySpringsBack) {
    const auto height_after_a_fall = [](const char* kind) {
        Trial trial(scene_of({block(kind, {0, 0.02, 0}, {0.12, 0.14, 0.12},
                                    "cell = 0.03, young = 5e4, velocity = [0, -3, 0], drag = 8"),
                              ground}));
        EXPECT_GT(box_around(trial.at(0.5)[0].points).min.y, 0) << kind;
        return box_around(trial.at(0.5)[0].points).size().y / 0.105;
    };
    EXPECT_LT(height_after_a_fall("snow"), 0.9);
    EXPECT_NEAR(height_after_a_fall("jelly"), 1, 0.05);
}

// A bank between slippery walls is let down gently, since a sudden fall would run out further.
TEST(Continuum, SandSettlesAtItsFrictionAngle) {
    for (const double angle : {22, 33}) {
        const std::string floor =
            R"({ shape = "plane", size = 4, body = { kind = "fixed", friction = 1e6 } })";
        Trial trial(scene_of(
            {block("sand", Vec3d(0), {0.14, 0.2, 0.01},
                   fmt::format("cell = 0.01, friction_angle = {}, friction = 1e-5, drag = 25", angle)),
             floor},
            "walls = [[0, -0.1, 0], [1, 1, 0.01]]"));
        const State& state = trial.at(2.5)[0];
        const auto top_near = [&](double x) {
            double count = 0;
            for (const Vec3f& point : state.points) count += std::abs(point.x - x) < 0.02;
            return count * std::pow(0.005, 3) / (0.04 * 0.01);
        };
        const double slope = glm::degrees(std::atan((top_near(0.08) - top_near(0.2)) / 0.12));
        RecordProperty(fmt::format("slope_{}", angle), std::to_string(slope));
        EXPECT_NEAR(slope, angle, 3);
        EXPECT_LT(length(mean_of(state.velocities)), 0.005);
    }
}

// The amount of smoke, and its centre.
std::pair<double, Vec3d> smoke_in(const State& state) {
    const Haze& haze = state.haze;
    Vec4d sum(0);
    for (size_t i = 0; i < haze.values.size(); ++i)
        sum += Vec4d(Vec3d(haze.places[i / 512] * 8 + glm::ivec3(i % 8, i / 8 % 8, i / 64 % 8)) + 0.5, 1) *
               double(haze.values[i]);
    return {sum.w * std::pow(haze.cell, 3), Vec3d(haze.origin) + Vec3d(sum) / sum.w * double(haze.cell)};
}

std::string puff(std::string_view body) {
    return fmt::format(
        R"({{ shape = "sphere", radius = 0.1, body = {{ kind = "smoke", cell = 0.025, emit = false, fade = 0, cooling = 0, {} }} }})",
        body);
}

TEST(Smoke, TheWindCarriesAPuffWithLittleBlurAndTheGridFollows) {
    Trial trial(scene_of({puff("temperature = 0")}, "wind = [2, 0.5, 0]"));
    const double first = smoke_in(trial.at(0)[0]).first;
    EXPECT_NEAR(first, 4 * half_turn / 3 * 1e-3, 0.04 * first);
    const State& state = trial.at(0.5)[0];
    EXPECT_LT(distance(smoke_in(state).second, Vec3d(1, 0.25, 0)), 0.03);
    EXPECT_NEAR(smoke_in(state).first, first, 0.2 * first);  // Advection does not keep it exactly.
    EXPECT_GT(std::ranges::max(state.haze.values), 0.95);    // First-order steps would leave half.
    EXPECT_GT(trial.run.grids(0)[0].bounds.min.x, 0.3);
}

// A ball of light air has to move half as much air again, so it starts at 2/3 of its buoyancy.
TEST(Smoke, AWarmPuffRisesByItsBuoyancyAndConfinementKeepsItsEddies) {
    Trial trial(scene_of({puff("temperature = 60, vorticity = 0")}));
    const double speed = 2.0 / 3 * g * 60 / 293 * 0.1;
    trial.at(0.1);
    EXPECT_NEAR(value_in(trial, "velocity", Vec3d(0.01), 1), speed, 0.07 * speed);
    const auto energy = [](Trial& of) {
        of.at(0.4);
        double sum = 0;
        for (const FluidGrid velocity = of.run.grids(0)[2]; const float value : velocity.values)
            sum += value * value;
        return sum;
    };
    Trial stirred(scene_of({puff("temperature = 60, vorticity = 2")}));
    EXPECT_GT(energy(stirred), 1.05 * energy(trial));
}

TEST(Smoke, SpreadsUnderASheetAndIsDrawnAsAMedium) {
    Trial trial(
        scene_of({puff("temperature = 300"),
                  R"({ shape = "plane", size = 4, position = [0, 0.16, 0], rotation = [0, 0, 10] })"}));
    const Standin standin = drawn(trial, 0.5);
    EXPECT_GT(standin.copies.at(0)[0].x, 0.35);
    for (const double x : {-0.1, 0.0, 0.1}) EXPECT_EQ(value_in(trial, "density", {x, 0.2 + x * 0.176, 0}), 0);
    SceneState shown = state_at(trial.scene, Moment{0, 0.5});
    trial.run.show(trial.at(0.5), shown);
    EXPECT_GT(std::ranges::max(shown.materials.at(standin.meshes.at(0).rest->material).medium->grid->values),
              0.3);
}

TEST(Fluids, HaveTheSameBitsAtAnyThreadCountAndAfterARestore) {
    const std::string scene = scene_of(
        {block("liquid", {0, 0, 0}, {0.3, 0.1, 0.2}, "cell = 0.02, viscosity = 1, spin = [0, 90, 0]"),
         block("liquid", {0.1, 0.2, 0}, {0.16, 0.22, 0.06}, R"(emit = true, method = "flip")"),
         block("sand", {1, 0, 0}, {1.2, 0.06, 0.2}, "cell = 0.02, young = 1e4"),
         block("snow", {1, 0.08, 0}, {1.1, 0.14, 0.1}, "young = 1e4"),
         block("smoke", {-1, 0, 0}, {-0.8, 0.1, 0.2}, "cell = 0.05"),
         block("drain", {0.3, 0, 0}, {0.4, 0.1, 0.2}, "friction = 0"),
         block("rigid", {0.02, 0.1, 0.1}, {0.08, 0.16, 0.16}, "mass = 0.1"),
         block("rigid", {1.12, 0.06, 0.1}, {1.18, 0.12, 0.16}, "mass = 0.1"), ground});
    std::vector<State> expected;
    Archive saved;
    with_threads(1, [&] {
        Trial trial(scene);
        trial.at(0.05), trial.run.transfer(saved), expected = trial.at(0.1);
    });
    with_threads(3, [&] {
        Trial whole(scene), restored(scene);
        Archive reading(saved.bytes());
        restored.run.transfer(reading);
        for (Trial* trial : {&whole, &restored}) {
            for (size_t i = 0; const State& state : trial->at(0.1)) {
                EXPECT_TRUE(
                    state.points == expected[i].points && state.velocities == expected[i].velocities &&
                    state.haze.values == expected[i].haze.values && state.motion == expected[i].motion)
                    << i;
                ++i;
            }
        }
    });
}

TEST(Fluids, LookLikeWhatTheyAreByDefault) {
    Trial water(scene_of({block("liquid", Vec3d(0), Vec3d(0.1), "cell = 0.02")}));
    const Material& material = water.scene.materials[drawn(water, 0).meshes.at(0).rest->material];
    EXPECT_TRUE(material.transmission == 1 && material.solid && material.ior == 1.333f);
    Trial few(scene_of({block("sand", Vec3d(0), Vec3d(0.1), "cell = 0.02")})),
        many(scene_of({block("sand", Vec3d(0), Vec3d(0.1), "cell = 0.005")}));
    EXPECT_EQ(drawn(few, 0).copies.size(), 1000);
    EXPECT_THAT(drawn(many, 0).copies.size(),
                testing::AllOf(testing::Gt(40 * 40 * 40 - 36 * 36 * 36), testing::Lt(40'000)));
}

TEST(Fluids, WhatCannotBeSimulatedIsRefusedByName) {
    const auto cube = [](std::string_view kind, std::string_view body) {
        return block(kind, Vec3d(0), Vec3d(1), body);
    };
    const std::pair<std::string, const char*> cases[]{
        {scene_of({cube("liquid", "cell = 1e-4")}), R"(the body "liquid": a cell of 0.0001 m needs about)"},
        {scene_of({cube("sand", "cell = 1e-9")}), "GB of memory"},
        {scene_of({cube("smoke", "cell = 1e-4")}), "raise cell to"},
        {scene_of({cube("liquid", "cell = 50")}), "too small or too thin"},
        {scene_of({cube("liquid", "cell = 0.2"), R"({ name = "rock", shape = "sphere", radius = 3 })"}),
         R"(it starts inside "rock")"},
        {scene_of({cube("jelly", "cell = 0.2")}, "walls = [[2, 2, 2], [3, 3, 3]]"), "outside the walls"},
        {scene_of({R"({ shape = "plane", body = "liquid" })"}), "no volume to fill"},
        {scene_of({cube("liquid", "until = 1")}), "until needs emit"},
        {scene_of({cube("liquid", "cell = 0.2"), block("liquid", Vec3d(2), Vec3d(3), "density = 900")}),
         "one density"},
        {scene_of({cube("jelly", "cell = 0.2, young = 1e9, substeps = 1"), ground}), "blew up"},
    };
    for (const auto& [scene, message] : cases)
        EXPECT_THAT([&] { Trial(scene).at(0.5); }, testing::ThrowsMessage<Error>(HasSubstr(message)))
            << scene;
}

}  // namespace halation::simulate::fluid_test
