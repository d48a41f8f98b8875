#include <halation/encounter.h>

#include <random>

#include "rigid_scenes.h"
#include "simulate/rigid/collider.h"
#include "simulate/solver.h"

namespace halation::simulate::rigid {
namespace {

constexpr const char* a_bowl =
    R"(shape = "difference", resolution = 40, of = [{ shape = "sphere", radius = 1 },
    { shape = "sphere", radius = 0.85 }, { shape = "box", size = 3, position = [0, 1.5, 0] }])";

TEST(Encounters, MatchTheWorkedExample) {
    const MovingSphere a{{-5, 1, 0}, {3, 0, 0}, 1.5}, b{{0, 0, 0}, {1, 0, 0}, 0.5};
    const Encounter times = encounter(a, b).value_or(Encounter());
    EXPECT_NEAR(times.touch, 1.633975, 1e-6);
    EXPECT_NEAR(times.part, 3.366025, 1e-6);
    EXPECT_DOUBLE_EQ(closest_approach(a, b).time, 2.5);
    EXPECT_DOUBLE_EQ(closest_approach(a, b).gap, -1);
    EXPECT_FALSE(encounter({{-5, 2.001, 0}, {3, 0, 0}, 1.5}, b));
    EXPECT_FALSE(encounter({{-5, 0, 0}, {1, 0, 0}, 1.5}, b));
    EXPECT_EQ(encounter(b, b).value_or(Encounter()).part, INFINITY);
    const Plane plane = plane_through({0, 1, 0}, {0, 2, 0});
    EXPECT_EQ(side_of(plane, {3, 1.1, 0}), 1);
    EXPECT_EQ(side_of(plane, {3, 0.9, 0}), -1);
    EXPECT_EQ(side_of(plane, {3, 0.9, 0}, 0.2), 0);
}

TEST(RigidBodies, FallAlongTheParabolaAndFeelTheWind) {
    Trial trial(scene_text(R"({ shape = "box", body = { kind = "rigid", velocity = [1, 2, 0] } },
        { shape = "box", position = [0, 0, 5], body = { kind = "rigid", drag = 2 } })",
                           "simulation.wind = [3, 0, 0]"));
    EXPECT_LT(distance(trial.at(1)[0].center, Vec3d(1, 2 - fall / 2, 0)), 1e-9);
    EXPECT_LT(distance(trial.at(1)[1].velocity, Vec3d(3, -fall / 2, 0) * (1 - std::exp(-2))), 1e-9);
}

TEST(RigidBodies, APendulumHasItsPeriod) {
    for (const char* kind : {"ball", "hinge"}) {
        for (const auto& [degrees, factor] :
             {std::pair{10.0, 1.001907}, {45.0, 1.039973}, {90.0, 1.180341}}) {
            const double angle = glm::radians(degrees);
            Trial trial(scene_text(fmt::format(
                R"({{ shape = "sphere", radius = 0.02, position = [{}, {}, 0], body = {{ kind = "rigid", joint = {{ kind = "{}", at = [0, 0, 0] }} }} }})",
                std::sin(angle), -std::cos(angle), kind)));
            const std::vector<double> times = sign_changes(
                trial, 5.5, [&](const State& bob) { return trial.run.world().origin.x + bob.center.x; });
            ASSERT_GE(times.size(), 5U);
            EXPECT_NEAR((times[4] - times[0]) / 2 / (2.006067 * factor), 1, 1e-3) << kind << " " << degrees;
        }
    }
}

// No solid has the moments (1, 2, 3) but a flat one: this plate of 1 kg.
TEST(RigidBodies, AFreeBodyFlipsOnTimeAndKeepsItsEnergyAndMomentum) {
    const auto plate = [](const Vec3d& spin) {
        const Vec3d degrees = glm::degrees(spin);
        return scene_text(
            fmt::format(
                R"({{ shape = "box", size = [{}, {}, 1e-3], body = {{ kind = "rigid", mass = 1, spin = [{}, {}, {}] }} }})",
                std::sqrt(24), std::sqrt(12), degrees.x, degrees.y, degrees.z),
            weightless);
    };
    Trial trial(plate({0.01, 1, 0}));
    const std::vector<double> flips = sign_changes(trial, 53, [](const State& state) {
        const Vec3d own = state.spin * Mat3d(state.motion), momentum = Vec3d(1, 2, 3) * own;
        EXPECT_NEAR(dot(own, momentum) / 2, 1.00005, 1e-5);
        EXPECT_LT(distance(Mat3d(state.motion) * momentum, Vec3d(0.01, 2, 0)), 1e-5);
        return own.y;
    });
    ASSERT_EQ(flips.size(), 3U);
    for (int i = 0; i < 3; ++i) EXPECT_NEAR(flips[i], 10.3773 + i * 20.7546, 0.03);
    for (const int axis : {0, 2}) {
        Trial steady(plate(Mat3d(1)[axis] + 0.01));
        EXPECT_TRUE(sign_changes(steady, 25, [&](const State& state) {
                        return (state.spin * Mat3d(state.motion))[axis];
                    }).empty());
    }
}

// Along the slope, which is turned so that it lies along none of the axes.
double incline_acceleration(std::string_view shape, double degrees) {
    Trial trial(
        scene_text(fmt::format(R"({{ rotation = [0, 37, 0], group = [{{ rotation = [0, 0, {}], group = [
        {{ shape = "plane", size = 20 }}, {{ {}, position = [0, 0.1, 0], body = "rigid" }}] }}] }})",
                               degrees, shape)));
    const double before = length(trial.at(0.5)[0].velocity);
    return (length(trial.at(1)[0].velocity) - before) / 0.5;
}

TEST(RigidBodies, HoldSlideAndRollOnAnIncline) {
    constexpr std::string_view block = R"(shape = "box", size = [0.4, 0.2, 0.4], rotation = [0, 20, 0])";
    EXPECT_LT(std::abs(incline_acceleration(block, 26.4)), 1e-4);
    EXPECT_GT(incline_acceleration(block, 26.8), 0.02);
    EXPECT_NEAR(incline_acceleration(block, 30), 0.657145, 0.003);
    EXPECT_NEAR(incline_acceleration(R"(shape = "sphere", radius = 0.1)", 30), 3.503571, 0.01);
    EXPECT_NEAR(
        incline_acceleration(R"(shape = "cylinder", radius = 0.1, height = 0.3, rotation = [90, 0, 0])", 30),
        fall / 3, 0.01);
}

TEST(RigidBodies, RollingFrictionStopsABall) {
    Trial trial(scene_text(
        a_floor +
        std::string(
            R"({ shape = "sphere", position = [0, 0.5, 0], body = { kind = "rigid", rolling_friction = 0.1, velocity = [1, 0, 0], spin = [0, 0, -114.5916] } })")));
    EXPECT_NEAR(trial.at(2)[0].center.x, 1 / (2 * 5.0 / 7 * 0.1 * fall), 0.01);
}

TEST(RigidBodies, BounceToTheSquareOfTheirBounce) {
    for (const char* shape : {R"(shape = "sphere", radius = 0.1)", R"(shape = "box", size = 0.2)"}) {
        for (const double bounce : {0.0, 0.5, 1.0}) {
            Trial trial(scene_text(
                a_floor +
                fmt::format(R"({{ {}, position = [0, 1.1, 0], body = {{ kind = "rigid", bounce = {} }} }})",
                            shape, bounce)));
            double top = 0;
            for (int i = 56; i < 120; ++i) top = std::max(top, trial.at(i * tick)[0].center.y - 0.1);
            EXPECT_NEAR(top, bounce * bounce, 1e-3) << shape;
        }
    }
}

TEST(RigidBodies, CollisionsKeepMomentum) {
    std::mt19937 random(3);
    std::uniform_real_distribution<double> any(-1, 1);
    for (const char* shape : {"sphere", "box", "cylinder", "cone", "capsule", "torus"}) {
        const Vec3d dice{any(random), any(random), any(random)};
        Trial trial(scene_text(
            fmt::format(
                R"({{ shape = "box", position = [-2, {}, 0], body = {{ kind = "rigid", mass = 2, velocity = [6, 0, 0] }} }},
            {{ shape = "{}", rotation = [{}, {}, 0], body = {{ kind = "rigid", mass = 3, bounce = 0.5 }} }})",
                0.4 * dice.x, shape, 90 * dice.y, 90 * dice.z),
            weightless));
        const std::vector<State>& after = trial.at(0.6);
        EXPECT_LT(distance(2.0 * after[0].velocity + 3.0 * after[1].velocity, Vec3d(12, 0, 0)), 1e-9)
            << shape;
        EXPECT_GT(after[1].velocity.x, 1) << shape;
        EXPECT_LT(
            2 * dot(after[0].velocity, after[0].velocity) + 3 * dot(after[1].velocity, after[1].velocity),
            72);
    }
}

TEST(RigidBodies, ABlowPassesAlongARowOfBalls) {
    Trial trial(scene_text(
        R"({ shape = "sphere", position = [-3.01, 0, 0], body = { kind = "rigid", bounce = 1, velocity = [2, 0, 0] } },
        { shape = "sphere", array = { kind = "grid", count = [4, 1, 1] }, body = { kind = "rigid", bounce = 1 } })",
        weightless));
    for (int i = 0; i < 5; ++i) EXPECT_NEAR(trial.at(1)[i].velocity.x, i == 4 ? 2 : 0, 1e-6) << i;
    EXPECT_NEAR(trial.at(1)[4].center.x, 1.5 + 2 - 0.51, 1e-3);
}

TEST(RigidBodies, FastSpheresPassThroughNothing) {
    for (const double speed : {30, 1000, 20000}) {
        for (const double bounce : {0, 1}) {
            Trial trial(scene_text(
                fmt::format(
                    R"({{ shape = "plane", size = 2, position = [0, -1, 0] }}, {{ shape = "box", size = [2, 0.001, 2], position = [0, 1, 0] }},
                {{ shape = "sphere", radius = 0.01, body = {{ kind = "rigid", velocity = [0, {}, 0], bounce = {} }} }})",
                    speed, bounce),
                weightless));
            for (int i = 1; i < 12; ++i)
                ASSERT_LT(std::abs(trial.at(i * tick)[0].center.y), 0.9901) << speed << " " << bounce;
            EXPECT_NEAR(length(trial.at(0.1)[0].velocity), bounce * speed, 1e-4 * speed);
        }
    }
}

TEST(RigidBodies, FastSpheresMeetAsTheClosedFormSays) {
    for (const double aside : {0.0, 0.01, 0.0199, 0.0201}) {
        Trial trial(scene_text(
            fmt::format(
                R"({{ shape = "sphere", radius = 0.01, position = [-3, {}, 0], body = {{ kind = "rigid", bounce = 1, friction = 0, velocity = [500, 0, 0] }} }},
            {{ shape = "sphere", radius = 0.01, position = [2, 0, 0], body = {{ kind = "rigid", velocity = [-500, 0, 0] }} }})",
                aside),
            weightless));
        const double sine = std::min(aside / 0.02, 1.0);
        EXPECT_NEAR(trial.at(0.05)[0].velocity.x, 500 * (2 * sine * sine - 1), 0.5) << aside;
    }
}

TEST(RigidBodies, ABallThatIsStruckHardStaysWithinTheWalls) {
    Trial trial(scene_text(R"({ shape = "sphere", radius = 0.01, body = { kind = "rigid", bounce = 1 } },
        { shape = "sphere", radius = 0.3, position = [-1, 0.1, 0], body = { kind = "rigid", velocity = [200, 0, 0] } })",
                           "simulation.walls = [[-2, -1, -1], [0.2, 1, 1]]"));
    for (int i = 1; i < 20; ++i)
        ASSERT_TRUE(contains({{-2, -1, -1}, {0.2, 1, 1}}, trial.at(i * tick)[0].center)) << i;
}

TEST(RigidBodies, RestWithNoGapAtAnyScale) {
    for (const double scale : {0.01, 1.0, 30.0}) {
        for (const char* shape : {"sphere", "box", "cylinder", "cone", "capsule", "torus"}) {
            Trial trial(scene_text(
                a_floor +
                fmt::format(
                    R"({{ shape = "{}", scale = {}, rotation = [5, 10, 0], position = [0, {}, 0], body = {{ kind = "rigid", rolling_friction = 0.05 }} }})",
                    shape, scale, 0.7 * scale)));
            const Mat4d motion = trial.at(1.5 * std::sqrt(scale) + 0.2)[0].motion;
            double lowest = INFINITY;
            for (const Vec3f& point : trial.run.world().bodies[0].surface().points)
                lowest = std::min(lowest, transform_point(motion, point).y);
            EXPECT_NEAR(lowest / scale, 0, 2e-3) << shape << " " << scale;
        }
    }
}

TEST(RigidBodies, ASheetRestsJustClearOfTheFloor) {
    for (const char* sheet :
         {R"(shape = "plane")", R"(shape = "plane", subdivide = { levels = 1, scheme = "linear" })"}) {
        Trial trial(scene_text(a_floor + fmt::format(R"({{ {0}, size = 1, body = "rigid" }},
            {{ {0}, size = 1, position = [2, 0.3, 0], rotation = [20, 0, 0], body = "rigid" }})",
                                                     sheet)));
        for (const State& state : trial.at(1)) EXPECT_NEAR(state.center.y, 1e-3, 5e-4) << sheet;
    }
}

// bench/rigid_bodies.py lets it stand for a minute.
TEST(RigidBodies, ATowerOfTenBoxesStandsAwake) {
    Trial trial(scene_text(
        a_floor +
        std::string(
            R"({ shape = "box", position = [0, 5, 0], array = { kind = "grid", count = [1, 10, 1] }, body = { kind = "rigid", sleep = false } })")));
    EXPECT_LT(distance(trial.at(2)[9].center, Vec3d(0, 9.5, 0)), 1e-3);
    EXPECT_LT(length(trial.at(2)[9].velocity), 1e-3);
}

// In 3 s the first goes 2% of its radius, and the second 12%.
TEST(RigidBodies, OneThatGetsNowhereFallsAsleepAndOneThatCreepsDoesNot) {
    Trial trial(scene_text(a_floor + std::string(R"(
        { shape = "sphere", radius = 0.5, position = [0, 0.5, 0], body = { kind = "rigid", friction = 0, velocity = [0.0033, 0, 0] } },
        { shape = "sphere", radius = 0.5, position = [0, 0.5, 3], body = { kind = "rigid", friction = 0, velocity = [0.02, 0, 0] } })")));
    EXPECT_NEAR(trial.at(2.5)[0].velocity.x, 0.0033, 1e-4);
    EXPECT_EQ(trial.at(4)[0].velocity, Vec3d(0));
    EXPECT_NEAR(trial.at(4)[1].velocity.x, 0.02, 1e-4);
}

TEST(RigidBodies, SlideAndRollOverSeamsWithoutABump) {
    for (
        const char* ground :
        {R"(shape = "box", size = [0.5, 1, 9], position = [0, -0.5, 0], array = { kind = "grid", count = [20, 1, 1], spacing = 0.5 })",
         R"(shape = "plane", size = 10, subdivide = { levels = 4, scheme = "linear" })"}) {
        Trial trial(scene_text(fmt::format(R"({{ {} }},
            {{ shape = "box", size = 0.2, position = [-2.2, 0.1, 1], body = {{ kind = "rigid", friction = 0, velocity = [4, 0, 0] }} }},
            {{ shape = "sphere", radius = 0.1, position = [-2.2, 0.1, 0.1], body = {{ kind = "rigid", friction = 0, velocity = [4, 0, 0] }} }})",
                                           ground)));
        for (const State& state : trial.at(1))
            EXPECT_LT(distance(state.velocity, Vec3d(4, 0, 0)), 0.01) << ground;
    }
}

TEST(ConcaveBodies, ARingFallsDownAPeg) {
    for (
        const char* ring :
        {R"(shape = "torus")",
         R"(shape = "difference", resolution = 32, of = [{ shape = "box", size = [1.2, 0.25, 1.2] }, { shape = "cylinder", radius = 0.3 }])"}) {
        Trial trial(scene_text(a_floor + fmt::format(R"({{ shape = "cylinder", radius = 0.2, height = 2 }},
            {{ {}, position = [0.03, 1.3, 0], rotation = [4, 0, 0], body = "rigid" }})",
                                                     ring)));
        EXPECT_NEAR(trial.at(1.5)[0].center.y, 0.125, 0.003) << ring;
        EXPECT_LT(std::abs(trial.at(1.5)[0].center.x), 0.2);
    }
}

TEST(ConcaveBodies, ABallSettlesInASlidingBowl) {
    Trial trial(scene_text(fmt::format(
        R"({{ shape = "sphere", radius = 0.1, position = [0.2, -0.4, 0], body = {{ kind = "rigid", rolling_friction = 0.1 }} }},
        {{ {}, body = {{ kind = "rigid", joint = {{ kind = "slider", axis = [1, 0, 0], motor = 0.5 }} }} }})",
        a_bowl)));
    const std::vector<State>& states = trial.at(3);
    EXPECT_NEAR(states[1].center.x, 1.5, 0.01);
    EXPECT_NEAR(distance(states[0].center, Vec3d(states[1].center.x, 0, 0)), 0.75, 0.005);
    EXPECT_LT(states[0].center.y, -0.73);
}

TEST(ConcaveBodies, ATableStandsOverWhatIsBetweenItsLegs) {
    Trial trial(scene_text(
        a_floor +
        std::string(
            R"({ shape = "difference", resolution = 24, position = [0, 0.8, 0], body = "rigid", of = [{ shape = "box" },
        { shape = "box", size = [0.8, 1, 2], position = [0, -0.1, 0] }, { shape = "box", size = [2, 1, 0.8], position = [0, -0.1, 0] }] },
        { shape = "box", size = [2, 0.55, 0.75], position = [0, 0.275, 0] })")));
    EXPECT_LT(distance(Vec3d(trial.at(1)[0].motion[3]), Vec3d(0, -0.3, 0)), 2e-3);
}

TEST(RigidBodies, RideOnAnimatedScenery) {
    for (const char* change : {"position = [0, 1, 0]", "scale = [1, 3, 1]"}) {
        Trial trial(scene_text(
            fmt::format(R"({{ shape = "box", size = [3, 1, 3], animate = {{ interpolation = "linear", keys = [
            {{ time = 0, position = [0, 0, 0], scale = 1 }}, {{ time = 1, position = [0, 0, 0], scale = 1 }}, {{ time = 2, {} }}] }} }},
            {{ shape = "box", position = [0, 1, 0], body = "rigid" }})",
                        change)));
        EXPECT_EQ(trial.at(0.9)[0].velocity, Vec3d(0)) << "It is asleep.";
        EXPECT_NEAR(trial.at(1.5)[0].center.y, 1.5, 2e-3) << change;
        EXPECT_NEAR(trial.at(1.5)[0].velocity.y, 1, 0.01) << change;
    }
}

TEST(RigidBodies, KeepTheirShapeWhateverTheirAnimationDoes) {
    Trial trial(scene_text(R"({ body = "rigid", group = [{ shape = "box" },
        { shape = "box", animate = { keys = [{ time = 0, position = [2, 0, 0] }, { time = 1, position = [5, 0, 0] }] } }] })"));
    SceneState shown = state_at(trial.scene, Moment{0, 1});
    trial.run.show(trial.at(1), shown);
    EXPECT_LT(distance(Vec3d(nodes_to_world(trial.scene, shown.nodes).back()[3]), Vec3d(2, -fall / 2, 0)),
              1e-6);
}

TEST(RigidBodies, TakeTheImpulsesThatPointsLeave) {
    const Scene scene = Trial::scene_from(scene_text(
        R"({ shape = "sphere", radius = 1, position = [1, 0, 0], body = { kind = "rigid", mass = 5 } })",
        weightless));
    World world(scene, 0);
    const std::unique_ptr<Solver> solver = solver_for<body::Rigid>()(world, {world.bodies.data()});
    world.obstacles.push(0, {1, 1, 0}, {10, 0, 0});
    solver->step(), solver->step();
    EXPECT_LT(distance(solver->state(0).velocity, Vec3d(2, 0, 0)), 1e-9);
    EXPECT_LT(distance(solver->state(0).spin, Vec3d(0, 0, -5)), 1e-4);
}

TEST(RigidBodies, AreRefusedByName) {
    const std::string crate = R"({ name = "crate", shape = "box", body = "rigid" }, )";
    const auto with_ball = [&](const std::string& other, double height) {
        return refusal_of(
            other +
            fmt::format(
                R"({{ name = "ball", shape = "sphere", radius = 0.1, position = [0, {}, 0], body = "rigid" }})",
                height));
    };
    EXPECT_EQ(with_ball(crate, 0.6), "none");
    for (const double height : {0.0, 0.58})
        EXPECT_THAT(with_ball(crate, height), HasSubstr(R"("ball": it starts inside "crate")"));
    EXPECT_THAT(with_ball(a_floor, 0.05), HasSubstr(R"("ball": it starts inside "floor")"));
    for (const char* kind : {"rigid", "fixed"}) {
        const std::string lump = fmt::format(
            R"({{ name = "lump", shape = "sphere", resolution = 16, scale = [1, 2, 1], body = "{}" }}, )",
            kind);
        EXPECT_THAT(with_ball(lump, 0), HasSubstr(R"(inside "lump")")) << kind;
    }
    EXPECT_THAT(refusal_of(crate + R"({ name = "twin", shape = "box", body = "rigid" })"),
                HasSubstr(R"(inside "twin")"));
    EXPECT_THAT(refusal_of(crate, "simulation.walls = [[-1, -0.4, -1], [1, 1, 1]]"),
                HasSubstr("outside the walls"));
    for (const auto& [keys, cause] : {std::pair{R"(pin = "top")", "not a pin"},
                                      {R"(joint = { kind = "ball", to = "bax" })", R"(did you mean "box")"},
                                      {R"(joint = { kind = "ball", to = "box" })", "cannot go to"},
                                      {R"(joint = { kind = "ball", motor = 1 })", "motor"},
                                      {R"(joint = { kind = "hinge", limits = [10, 20] })", "starts at 0"},
                                      {R"(joint = "spring")", "needs an end"}})
        EXPECT_THAT(refusal_of(fmt::format(R"({{ shape = "box", body = {{ kind = "rigid", {} }} }})", keys)),
                    HasSubstr(cause));
}

}  // namespace
}  // namespace halation::simulate::rigid
