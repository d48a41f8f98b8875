#include <gmock/gmock.h>

#include <random>

#include "support/simulating.h"

namespace halation::simulate {
namespace {

TEST(Obstacles, ABoxHasItsClosedFormDistanceInsideAndOut) {
    const Scene scene =
        Trial::scene_from(R"(object = [{ shape = "box", size = [1, 2, 3], position = [1, 0, 0] }])");
    const World world(scene, 0);
    std::mt19937 random(1);
    std::uniform_real_distribution<float> within(-2, 2);
    for (int i = 0; i < 2000; ++i) {
        const Vec3f offset{within(random), within(random), within(random)},
            out = abs(offset) - Vec3f(0.5, 1, 1.5);
        const Touches touches = world.obstacles.near(offset + Vec3f(1, 0, 0), 10);
        ASSERT_EQ(touches.count, 1U) << "A convex shape is behind its nearest plane.";
        EXPECT_NEAR(touches.all[0].distance,
                    length(max(out, 0.f)) + std::min(std::max({out.x, out.y, out.z}), 0.f), 1e-5);
    }
}

TEST(Obstacles, AWideFloorIsLevelBesideItsDiagonal) {
    const Scene scene = Trial::scene_from(R"(object = [{ shape = "plane", size = 40 }])");
    const World world(scene, 0);
    for (const Vec2f side : {Vec2f(1, 0), Vec2f(-1, 0), Vec2f(0, 1), Vec2f(0, -1)}) {
        const Vec3f point(1e-3f * side.x, 0.05, 1e-3f * side.y);
        EXPECT_LT(distance(world.obstacles.near(point, 1).all[0].normal, Vec3f(0, 1, 0)), 1e-6);
    }
}

TEST(Obstacles, ACornerOfOneMeshGivesAllItsPlanes) {
    const Scene scene = Trial::scene_from(R"(object = [{ shape = "difference", of = [
        { shape = "box", size = 2 }, { shape = "box", size = 2, position = [1, 1, 1] }] }])");
    const Touches touches = World(scene, 0).obstacles.near({0.1, 0.2, 0.3}, 0.4);
    ASSERT_EQ(touches.count, 3U);
    for (int axis = 0; axis < 3; ++axis) EXPECT_NEAR(touches.all[axis].normal[axis], 1, 1e-3);
}

TEST(Obstacles, FollowTheirAnimation) {
    const Scene scene = Trial::scene_from(R"([[object]]
        shape = "sphere"
        animate.keys = [{ time = 0, position = [0, 0, 0] }, { time = 1, position = [0, 3, 0] }]
        animate.interpolation = "linear")");
    World world(scene, 0);
    for (int number = 0; number <= 60; ++number) world.begin_tick(number);
    world.obstacles.begin_tick();
    const Touch touch = world.obstacles.near({0, 3, 0}, 10).all[0];
    EXPECT_NEAR(touch.distance, 1, 1e-5);
    EXPECT_NEAR(touch.velocity.y, 3, 1e-4);
}

}  // namespace
}  // namespace halation::simulate
