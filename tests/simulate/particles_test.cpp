#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/chance.h"
#include "core/parallel.h"
#include "simulate/particles/bead_grid.h"
#include "support/simulating.h"

namespace halation::simulate::particles_test {

using testing::HasSubstr;

constexpr double g = 9.81;
const std::string ground = R"({ name = "ground", shape = "plane", size = 40 })";

// An object with a body of this kind.
std::string beads(std::string_view object, std::string_view body, std::string_view kind = "particles") {
    return fmt::format(R"({{ name = "it", {}, body = {{ kind = "{}", {} }} }})", object, kind, body);
}

std::string springs(std::string_view object, std::string_view body) { return beads(object, body, "springs"); }

std::string one_bead(const Vec3d& at, std::string_view body) {
    return beads(fmt::format(R"(shape = "box", size = 0.1, position = [{}, {}, {}])", at.x, at.y, at.z),
                 fmt::format("count = 1, {}", body));
}

std::string scene_of(const std::vector<std::string>& objects, std::string_view simulation = "") {
    return fmt::format("object = [{}]\nsimulation = {{ {} }}", fmt::join(objects, ", "), simulation);
}

Vec3d place_of(Trial& trial, double seconds, size_t body = 0, size_t point = 0) {
    return trial.run.world().origin + Vec3d(trial.at(seconds)[body].points.at(point));
}

Box3f box_of(std::span<const Vec3f> points) {
    Box3f box;
    for (const Vec3f& point : points) box.add(point);
    return box;
}

float closest_pair(std::span<const Vec3f> points) {
    float closest = INFINITY;
    for (size_t i = 0; i < points.size(); ++i) {
        for (size_t j = 0; j < i; ++j) closest = std::min(closest, distance(points[i], points[j]));
    }
    return closest;
}

float top_speed_of(const State& state) {
    const Box3f box = box_of(state.velocities);
    return length(max(abs(box.min), abs(box.max)));
}

std::string failure_of(const std::string& scene, double seconds = 0) {
    try {
        Trial(scene).at(seconds);
    } catch (const Error& error) {
        return error.what();
    }
    return "no failure";
}

TEST(Particles, FlyThroughWindAsTheClosedFormSaysWithEachIntegrator) {
    const Vec3d terminal = Vec3d(3, 0, 0) + Vec3d(0, -g, 0) / 2.0,
                exact = terminal + (Vec3d(0, 5, 1) - terminal) * (1 - std::exp(-2.0)) / 2.0;
    for (const std::string_view name : integrator_names) {
        const auto body =
            fmt::format("collide = false, drag = 2, velocity = [0, 5, 1], integrator = {:?}", name);
        Trial trial(scene_of({one_bead(Vec3d(0), body)}, "wind = [3, 0, 0]"));
        const double error = distance(place_of(trial, 1), exact);
        const bool is_first_order = name.ends_with("euler");
        EXPECT_LT(error, is_first_order ? 0.08 : 5e-4) << name;
        EXPECT_GT(error, is_first_order ? 0.005 : -1) << name;
    }
}

TEST(Particles, BounceToTheSquareOfTheirBounce) {
    for (const double bounce : {0.0, 0.6, 1.0}) {
        Trial trial(
            scene_of({one_bead({0, 1.05, 0}, fmt::format("collide = false, bounce = {}", bounce)), ground}));
        double highest = 0;
        for (int i = 60; i < (bounce == 1 ? 1200 : 130); ++i)
            highest = std::max(highest, place_of(trial, i * tick).y);
        EXPECT_NEAR(highest - 0.05, bounce * bounce, 1e-3);
    }
}

TEST(Particles, HoldOnASlopeUpToTheAngleOfFrictionAndThenSlide) {
    for (const auto& [degrees, acceleration] : {std::pair{26.4, 0.0}, {30.0, 0.657145}}) {
        const double angle = glm::radians(degrees);
        Trial trial(
            scene_of({one_bead({0, 0.05, 0}, "collide = false"), ground},
                     fmt::format("gravity = [{}, {}, 0]", g * std::sin(angle), -g * std::cos(angle))));
        EXPECT_NEAR(place_of(trial, 2).x, 2 * acceleration, 1e-3) << degrees;
    }
}

TEST(Particles, StayInAThinShellAndWithinTheWallsHoweverFast) {
    const std::string fast =
        beads(R"(shape = "sphere", radius = 0.2)",
              "count = 100, radius = 0.005, collide = false, spread = 30, friction = 0, bounce = 0.5");
    Trial walled(scene_of({fast}, "walls = [[-1, -1, -1], [1, 1, 1]]"));
    // The last face leaves it open, so that it has no inside to push a bead back from.
    Trial bowled(scene_of({fast, R"({ shape = "mesh", subdivide = 3,
        vertices = [[2, 0, 0], [0, 2, 0], [0, 0, 2], [-2, 0, 0], [0, -2, 0], [0, 0, -2], [9, 0, 0], [9, 1, 0], [9, 0, 1]],
        faces = [[0, 1, 2], [2, 1, 3], [3, 1, 5], [5, 1, 0], [2, 4, 0], [3, 4, 2], [5, 4, 3], [0, 4, 5], [6, 7, 8]] })"}));
    const Box3f box = box_of(walled.at(0.3)[0].points);
    EXPECT_LE(length(max(abs(box.min), abs(box.max)) - 0.995f), 1e-4);
    for (const Vec3f& point : bowled.at(0.3)[0].points) EXPECT_LT(length(point), 1.05);
}

TEST(Particles, AreCarriedByAMovingObstacle) {
    Trial trial(
        scene_of({one_bead({0, 0.5, 0}, "collide = false"), R"({ shape = "plane", size = 9, animate = {
        interpolation = "linear", keys = [{ time = 0, position = [0, 0, 0] }, { time = 2, position = [2, 4, 0] }] } })"}));
    EXPECT_NEAR(place_of(trial, 1).y, 2.05, 1e-4);
    EXPECT_LT(distance(trial.at(1)[0].velocities[0], Vec3f(1, 2, 0)), 1e-3);
}

TEST(Particles, CollideWithTheirMomentumAndBounce) {
    for (const double bounce : {0.0, 0.5, 1.0}) {
        Trial trial(scene_of(
            {one_bead({-0.1, 0, 0}, fmt::format("mass = 1, velocity = [2, 0, 0], bounce = {}", bounce)),
             one_bead({0.1, 0, 0}, "mass = 3")},
            "gravity = [0, 0, 0]"));
        const float light = trial.at(0.3)[0].velocities[0].x, heavy = trial.at(0.3)[1].velocities[0].x;
        EXPECT_NEAR(light + 3 * heavy, 2, 1e-5);
        EXPECT_NEAR((heavy - light) / 2, bounce, 0.06);
    }
}

TEST(Particles, FillTheirShapeWithoutOverlapping) {
    Trial trial(scene_of({beads(R"(shape = "torus", radius = 1, tube_radius = 0.3, resolution = 24)",
                                "count = 700, radius = 0.05")}));
    const std::vector<Vec3f>& points = trial.at(0)[0].points;
    ASSERT_EQ(points.size(), 700U);
    EXPECT_GE(closest_pair(points), 0.1 - 1e-6);
    for (const Vec3f& p : points) EXPECT_LT(std::hypot(std::hypot(p.x, p.z) - 1, p.y), 0.25 + 1e-3);
    EXPECT_GT(box_of(points).size().x, 2.2);

    Trial sheet(scene_of({beads(R"(shape = "plane")", "count = 300")}));
    const Box3f box = box_of(sheet.at(0)[0].points);
    EXPECT_EQ(sheet.at(0)[0].points.size(), 300U);
    EXPECT_TRUE(box.min.y > 0 && box.max.y < 0.05 && box.size().x > 0.85 && box.size().x < 1.05);
}

TEST(Particles, ComeToRestInAHeapThatFrictionHolds) {
    const auto heap = [](double friction) {
        return scene_of(
            {beads(
                 R"(shape = "cylinder", radius = 0.3, height = 0.7, position = [0, 0.35, 0], resolution = 16)",
                 fmt::format("count = 190, radius = 0.04, friction = {}", friction)),
             ground});
    };
    Trial rough(heap(0.6)), smooth(heap(0));
    const State& state = rough.at(2)[0];
    EXPECT_LT(top_speed_of(state), 0.01);
    EXPECT_GT(closest_pair(state.points), 0.07);
    EXPECT_NEAR(box_of(state.points).min.y, 0.04, 1e-5);
    EXPECT_THAT(box_of(state.points).max.y, testing::AllOf(testing::Gt(0.2), testing::Lt(0.55)));
    EXPECT_LT(box_of(smooth.at(1)[0].points).max.y, 0.12);
}

TEST(Particles, AreEmittedAtTheirRateFromWhereTheEmitterIs) {
    Trial trial(scene_of({beads(R"(shape = "box", size = 0.2, animate = { interpolation = "linear",
        keys = [{ time = 0, position = [0, 0, 0] }, { time = 1, position = [2, 0, 0] }] })",
                                "rate = 600, count = 400, velocity = [0, -1, 0]")}));
    const State& state = trial.at(0.5)[0];
    EXPECT_NEAR(double(state.points.size()), 301, 1);
    EXPECT_NEAR(state.points.back().x, 1, 0.1);
    EXPECT_LT(distance(state.velocities.back(), Vec3f(2, -1, 0)), 1e-4);
    EXPECT_EQ(trial.at(0.8)[0].points.size(), 400U);
}

TEST(Particles, AChokedEmitterWaits) {
    Trial trial(scene_of({beads(R"(shape = "box", size = 0.3)", "rate = 10000, radius = 0.03")},
                         "gravity = [0, 0, 0]"));
    EXPECT_THAT(trial.at(0.2)[0].points.size(), testing::AllOf(testing::Gt(30), testing::Lt(150)));
    EXPECT_EQ(top_speed_of(trial.at(0.2)[0]), 0);
}

TEST(Particles, TheGridFindsWhatBruteForceDoes) {
    Chance chance(1);
    for (const Vec3f shape : {Vec3f(1), Vec3f(4, 0.01, 4), Vec3f(0.2)}) {
        std::vector<Vec4f> all(400);
        for (Vec4f& bead : all) bead = Vec4f(shape * chance.in_unit_ball(), 0.03 + 0.01 * chance.below(8));
        Links<NeighborRow> links;
        BeadGrid(all, 0.1, 0.02).relink(0, all.size(), links);
        for (int32_t i = 0; i < 400; ++i) {
            std::vector<int32_t> found, expected;
            for (size_t row = links.starts[i / bundle]; row < links.starts[i / bundle + 1]; ++row)
                found.push_back(links.rows[row].other[i % bundle]);
            std::erase(found, i), std::ranges::sort(found);
            for (int32_t j = 0; j < 400; ++j) {
                if (j != i && distance(Vec3f(all[i]), Vec3f(all[j])) < all[i].w + all[j].w + 0.02f)
                    expected.push_back(j);
            }
            ASSERT_EQ(found, expected) << i;
        }
    }
}

TEST(Particles, AreDrawnAsCopiesOfOneBall) {
    Trial trial(scene_of({beads(R"(shape = "box")", "count = 50, radius = 0.02")}));
    SceneState shown = state_at(trial.scene, std::nullopt);
    trial.run.show(trial.at(0.1), shown);
    const Pose pose = pose_of(trial.scene, shown);
    ASSERT_EQ(pose.instances.size(), 50U);
    EXPECT_EQ(Vec3f(pose.instances[7].to_world[3]), trial.at(0.1)[0].points[7]);
    for (const Vec3f& vertex : pose.meshes[pose.instances[7].mesh]->positions)
        EXPECT_NEAR(length(vertex), 0.02, 1e-6);
}

TEST(Particles, BadSettingsAreRefusedByName) {
    const std::pair<std::string_view, std::string_view> cases[]{
        {"count = 5000000", "4000000 beads at most; lower count"},
        {"rate = 1e9", "lower rate"},
        {"radius = 1e-5", "raise radius"},
        {"radius = 0.6", "no bead fits"},
        {"radius = 0.1, count = 1000", "beads fit in its shape"},
        {"pin = \"top\"", "cannot be pinned"},
        {"collide = false, stiffness = 9", "only for beads that collide"},
        {"count = 9, stiffness = 1e20", "lower stiffness"},
    };
    for (const auto& [body, cause] : cases) {
        EXPECT_THAT(failure_of(scene_of({beads(R"(shape = "box")", body)})),
                    testing::AllOf(HasSubstr("\"it\""), HasSubstr(std::string(cause))));
    }
    const std::string cube = beads(R"(shape = "box")", "count = 100");
    EXPECT_THAT(failure_of(scene_of({cube, R"({ name = "rock", shape = "sphere" })"})),
                HasSubstr("inside \"rock\""));
    EXPECT_THAT(failure_of(scene_of({cube, cube})), HasSubstr("starts inside"));
    EXPECT_THAT(failure_of(scene_of({cube, one_bead({2, 0, 0}, "radius = 0.001")})),
                HasSubstr("5 times in radius"));
}

TEST(Particles, TooFewSubstepsBlowUpWithAdvice) {
    const auto scene = [](std::string_view body) {
        return scene_of({beads(R"(shape = "box")", body)}, "walls = [[-0.5, -0.6, -0.5], [0.5, 0.6, 0.5]]");
    };
    EXPECT_THAT(
        failure_of(scene("count = 300, substeps = 1"), 1),
        testing::ContainsRegex("\"it\" blew up at .* s; raise substeps from 1 to [0-9]+ .* stiffness"));
    EXPECT_THAT(failure_of(scene("count = 9, collide = false, drag = 900, substeps = 1"), 1),
                HasSubstr("lower drag"));
    EXPECT_EQ(failure_of(scene("count = 9, collide = false, drag = 900"), 1), "no failure");
}

// Its tip, the last point, hangs from a hinge along Z by two springs. It has a third of the mass.
std::string swing(const Vec2d& tip, double hinge, std::string_view body, std::string_view more = "") {
    return springs(
        fmt::format(
            R"(shape = "mesh", vertices = [[0, 0, {0}], [0, 0, -{0}], [{1}, {2}, 0]], faces = [[0, 1, 2]]{3})",
            hinge, tip.x, tip.y, more),
        fmt::format("mass = 3, pin.box = [[-0.01, -0.01, -1], [0.01, 0.01, 1]], {}", body));
}

TEST(Springs, APendulumHasItsPeriod) {
    for (const auto& [degrees, factor] : {std::pair{10.0, 1.001907}, {45.0, 1.039973}, {90.0, 1.180341}}) {
        const double angle = glm::radians(degrees);
        Trial trial(scene_of({swing({std::sin(angle), -std::cos(angle)}, 0.1, "stiffness = 1e5")}));
        std::vector<double> crossings;
        for (int i = 1; crossings.size() < 3 && i < 500; ++i) {
            const double before = place_of(trial, (i - 1) * tick, 0, 2).x,
                         after = place_of(trial, i * tick, 0, 2).x;
            if ((before > 0) != (after > 0)) crossings.push_back((i - after / (after - before)) * tick);
        }
        EXPECT_NEAR((crossings.at(2) - crossings[0]) / (2.006067 * factor), 1, 1e-3) << degrees;
    }
}

TEST(Springs, AMassRingsAsADampedOscillatorWithEachIntegrator) {
    const double decay = 0.5, frequency = std::sqrt(100 - decay * decay), sag = g / 100;
    const double exact =
        -1 - sag + sag * std::exp(-decay) * (std::cos(frequency) + decay / frequency * std::sin(frequency));
    for (const std::string_view name : integrator_names) {
        Trial trial(scene_of(
            {swing({0, -1}, 0.001, fmt::format("stiffness = 50, damping = 0.5, integrator = {:?}", name))}));
        EXPECT_NEAR(place_of(trial, 1, 0, 2).y, exact, name.ends_with("euler") ? 7e-3 : 5e-5) << name;
    }
}

TEST(Springs, PinsFollowTheirAnimation) {
    Trial trial(scene_of({swing({0, -1}, 0.1, "drag = 6", R"(, animate = [{ time = 0, position = [0, 0, 0] },
        { time = 1, position = [2, 1, 0] }])")}));
    EXPECT_LT(distance(place_of(trial, 1), Vec3d(2, 1, 0.1)), 1e-5);
    EXPECT_LT(distance(place_of(trial, 5, 0, 2), Vec3d(2, 0, 0)), 0.02);
}

TEST(Springs, ABallLandsAndKeepsItsShapeAtAnyScaleWithEachIntegrator) {
    for (size_t i = 0; i < std::size(integrator_names); ++i) {
        const double size = i % 2 == 0 ? 0.05 : 2;
        Trial trial(scene_of(
            {springs(fmt::format(R"(shape = "sphere", resolution = 12, radius = {}, position = [0, {}, 0])",
                                 size / 2, size),
                     fmt::format("integrator = {:?}", integrator_names[i])),
             ground}));
        const Box3f box = box_of(trial.at(2 * std::sqrt(size))[0].points);
        EXPECT_THAT(box.min.y / size, testing::AllOf(testing::Gt(0), testing::Lt(0.05)))
            << integrator_names[i];
        EXPECT_NEAR(box.size().y / size, 0.95, 0.06) << integrator_names[i];
    }
}

TEST(Springs, StiffOnesNeedMoreSubstepsOrImplicitEuler) {
    const auto sheet = [](std::string_view body) {
        return scene_of({springs(R"(shape = "plane", subdivide = { levels = 2, scheme = "linear" })",
                                 fmt::format(R"(pin = "back", {})", body))});
    };
    EXPECT_THAT(
        failure_of(sheet("stiffness = 1e4, substeps = 1"), 1),
        testing::ContainsRegex("\"it\" blew up at .* s; raise substeps from 1 to [0-9]+ .*implicit-euler"));
    EXPECT_THAT(failure_of(sheet(R"(integrator = "euler", damping = 0)")),
                HasSubstr("\"euler\" needs over 10000"));
    for (const char* body :
         {"stiffness = 1e4", R"(stiffness = 1e4, substeps = 1, integrator = "implicit-euler")"}) {
        Trial trial(sheet(body));
        float lowest = 0;
        for (int i = 0; i < 90; ++i) lowest = std::min(lowest, box_of(trial.at(i * tick)[0].points).min.y);
        EXPECT_NEAR(lowest, -1, 0.02) << body;
    }
}

TEST(ParticlesAndSprings, HaveTheSameBitsAtAnyThreadCountAndAfterARestore) {
    const std::string scene = scene_of(
        {beads(R"(shape = "box", size = [1, 0.3, 1], position = [0, 0.15, 0])", "count = 1100, spread = 0.5"),
         beads(R"(shape = "box", size = 0.3, position = [0, 0.5, 0])",
               "rate = 300, radius = 0.03, velocity = [0, -2, 0]"),
         beads(R"(shape = "plane", position = [0, 0.1, 0])",
               "rate = 6000, collide = false, spread = 2, bounce = 0.5"),
         springs(R"(shape = "sphere", resolution = 48, position = [2, 0.51, 0])", "spin = [0, 0, 90]"),
         ground});
    std::vector<State> expected;
    Archive saved;
    with_threads(1, [&] {
        Trial trial(scene);
        trial.at(0.1), trial.run.transfer(saved), expected = trial.at(0.15);
    });
    with_threads(3, [&] {
        Trial whole(scene), restored(scene);
        Archive reading(saved.bytes());
        restored.run.transfer(reading);
        for (Trial* trial : {&whole, &restored}) {
            for (size_t i = 0; i < expected.size(); ++i) {
                EXPECT_TRUE(trial->at(0.15)[i].points == expected[i].points) << i;
                EXPECT_TRUE(trial->at(0.15)[i].velocities == expected[i].velocities) << i;
            }
        }
    });
}

}  // namespace halation::simulate::particles_test
