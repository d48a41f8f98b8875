#include "core/parallel.h"
#include "rigid_scenes.h"
#include "simulate/rigid/collider.h"

namespace halation::simulate::rigid {
namespace {

const std::string& a_drop() {
    static const std::string text = [] {
        std::string objects = a_floor;
        for (const char* shape : {R"(shape = "box")", R"(shape = "cone")",
                                  R"(shape = "menger", iterations = 1, resolution = 12)"})
            objects += fmt::format(
                R"({{ {}, fit = 0.3, position = [0, 0.3, 0], array = {{ kind = "scatter", count = 4 }}, body = {{ kind = "rigid", bounce = 0.2, rolling_friction = 0.05 }} }}, )",
                shape);
        return scene_text(
            objects +
            R"({ shape = "box", size = 0.2, position = [1.2, 0.2, 0], body = { kind = "rigid", joint = { kind = "hinge", offset = [0, 0.3, 0.1] } } })");
    }();
    return text;
}

// bench/rigid_bodies.py drops 200 real models.
TEST(RigidBodies, ADropComesToRestOnTheFloor) {
    Trial trial(a_drop());
    for (size_t i = 0; i < 12; ++i) {
        const State& state = trial.at(4)[i];
        EXPECT_LT(length(state.velocity), 1e-3) << i;
        for (const Vec3f& point : trial.run.world().bodies[i].surface().points)
            ASSERT_GT(transform_point(state.motion, point).y, -1e-3) << i;
    }
}

TEST(RigidBodies, HaveTheSameBitsOnAnyThreadsAndAfterRestoring) {
    Archive middle, first, second;
    with_threads(1, [&] {
        Trial trial(a_drop());
        trial.at(0.6), trial.run.transfer(middle);
        trial.at(1), trial.run.transfer(first);
    });
    with_threads(3, [&] {
        Trial trial(a_drop());
        Archive saved(middle.bytes());
        trial.run.transfer(saved);
        trial.at(1), trial.run.transfer(second);
    });
    EXPECT_TRUE(first.bytes() == second.bytes());
}

// Enough of them that threads share the search for pairs, and the drift.
TEST(RigidBodies, ACrowdHasTheSameBitsOnAnyThreads) {
    const std::string text = scene_text(
        R"({ shape = "box", fit = 0.1, position = [0, 0.1, 0], array = { kind = "scatter", count = 300 }, body = "rigid" })");
    const auto ending = [&](int threads) {
        Archive archive;
        with_threads(threads, [&] {
            Trial trial(text);
            trial.at(0.4), trial.run.transfer(archive);
        });
        return archive.bytes();
    };
    EXPECT_TRUE(ending(1) == ending(3));
}

TEST(Scatter, KeepsAllObjectsApartAndSharesTheirShapes) {
    const Scene scene = Trial::scene_from(scene_text(R"(
        { shape = "box", fit = 0.2, array = { kind = "scatter", count = 60, size = [2, 1] }, body = "rigid" },
        { shape = "cone", position = [0.5, 0, 0], array = { kind = "scatter", count = 10, spacing = 1.5 }, body = "rigid" })"));
    const World world(scene, 0);
    const auto radius = [](size_t i) { return i < 60 ? std::sqrt(0.03) : 0.75; };
    Colliders colliders;
    for (size_t i = 0; i < 70; ++i) {
        const Vec3d place = world.bodies[i].to_space[3];
        EXPECT_TRUE(contains({{-1, 0, -0.5}, {1, 30, 0.5}}, place));
        for (size_t j = 0; j < i; ++j)
            EXPECT_GE(distance(place, Vec3d(world.bodies[j].to_space[3])), radius(i) + radius(j));
        EXPECT_EQ(colliders.get(world.bodies[i], 8), colliders.get(world.bodies[i < 60 ? 0 : 60], 8));
    }
    EXPECT_THAT(refusal_of(R"({ shape = "box", array = { kind = "scatter" } })"), HasSubstr("spacing"));
}

}  // namespace
}  // namespace halation::simulate::rigid
