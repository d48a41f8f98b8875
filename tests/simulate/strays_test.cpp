// Rigid bodies among beads, springs and elastic bodies that are much heavier than they are.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numeric>

#include "support/simulating.h"

namespace halation::simulate::strays_test {

constexpr std::string_view soft_kinds[]{R"(kind = "particles", count = 150)", R"(kind = "springs")",
                                        R"(kind = "elastic", cell = 0.1)"};

// A box, which is the first body, and a ball of 20 kg above it.
std::string box_and_ball(std::string_view box, std::string_view ball, std::string_view more) {
    return fmt::format(R"(object = [
        {{ shape = "box", size = [0.3, 0.05, 0.3], position = [0, 0.025, 0], body = {{ kind = "rigid", {} }} }},
        {{ shape = "sphere", radius = 0.2, resolution = 16, position = [0, 0.3, 0], body = {{ mass = 20, {} }} }}{})",
                       box, ball, more);
}

TEST(Strays, AHeavyBodyFlingsALightOneNoFasterThanAPerfectBounceWould) {
    for (const std::string_view kind : soft_kinds) {
        Trial trial(box_and_ball("mass = 0.2", fmt::format("{}, velocity = [0, -1, 0]", kind),
                                 "]\nsimulation.gravity = [0, 0, 0]"));
        EXPECT_NEAR(trial.at(0.3)[0].velocity.y, -1.5, 0.55) << kind;
    }
}

TEST(Strays, MomentumIsKeptAndAfterARestoreTheBitsAreTheSame) {
    for (const std::string_view kind : {soft_kinds[0], soft_kinds[2]}) {
        const std::string text =
            box_and_ball("mass = 2, velocity = [0, 2, 0]", kind, "]\nsimulation.gravity = [0, 0, 0]");
        Trial whole(text), restored(text);
        Archive saved;
        whole.at(0.05), whole.run.transfer(saved);
        Archive reading(saved.bytes());
        restored.run.transfer(reading);
        const State &box = whole.at(0.4)[0], &ball = whole.at(0.4)[1];
        const Vec3f sum = std::accumulate(ball.velocities.begin(), ball.velocities.end(), Vec3f(0));
        const double speed = kind == soft_kinds[0] ? sum.y / 150 : ball.velocity.y;
        EXPECT_NEAR(2 * box.velocity.y + 20 * speed, 4, 0.02) << kind;
        EXPECT_LT(box.velocity.y, 0.5) << kind;
        EXPECT_TRUE(restored.at(0.4)[1].points == ball.points) << kind;
    }
}

TEST(Strays, ALightSlabOnTheFloorBearsAHeavyBody) {
    for (const std::string_view kind : soft_kinds) {
        Trial trial(box_and_ball("mass = 0.2", kind, R"(, { shape = "plane", size = 9 }])"));
        const std::vector<State>& states = trial.at(0.5);
        EXPECT_LT(distance(states[0].center, Vec3d(0, 0.025, 0)), 0.01) << kind;
        for (const Vec3f& point : states[1].points) {
            ASSERT_TRUE(std::hypot(point.x, point.z) > 0.05 || point.y > 0.045) << kind;
        }
    }
}

TEST(Strays, ALightBallStaysPutUnderAHeapOfBeads) {
    Trial trial(R"(simulation.walls = [[-0.25, 0, -0.25], [0.25, 9, 0.25]]
        object = [
        { shape = "sphere", radius = 0.08, position = [0, 0.08, 0], body = { kind = "rigid", density = 100 } },
        { shape = "box", size = [0.5, 0.6, 0.5], position = [0, 0.47, 0], body = { kind = "particles", count = 400 } }])");
    const Vec3d settled = trial.at(1)[0].center;
    EXPECT_NEAR(settled.y, 0.08, 1e-3);
    for (int i = 120; i < 150; ++i) ASSERT_LT(distance(trial.at(i * tick)[0].center, settled), 2e-3) << i;
    for (const Vec3f& point : trial.run.states()[1].points) ASSERT_LT(point.y, 0.5);
}

}  // namespace halation::simulate::strays_test
