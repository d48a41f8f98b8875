#include "rigid_scenes.h"

namespace halation::simulate::rigid {
namespace {

std::string jointed(std::string_view joint, std::string_view more = "") {
    return scene_text(fmt::format(
        R"({{ shape = "box", size = [1, 0.1, 0.1], body = {{ kind = "rigid", mass = 2, joint = {} }} }}, {})",
        joint, more));
}

TEST(Joints, AHingeHasLimitsAndAMotor) {
    EXPECT_NEAR(
        angle_about_z(
            Trial(jointed(R"({ kind = "hinge", offset = [-0.5, 0, 0], limits = [-30, 10] })")).at(1)[0]),
        -30, 0.01);
    Trial driven(jointed(R"({ kind = "hinge", offset = [-0.5, 0, 0], motor = 200, limits = [0, 400] })"));
    EXPECT_NEAR(angle_about_z(driven.at(0.5)[0]), 100, 2);
    EXPECT_NEAR(angle_about_z(driven.at(2.5)[0]), 40, 0.01);
    // It takes 9.81 N m to hold it level.
    EXPECT_NEAR(
        angle_about_z(
            Trial(jointed(R"({ kind = "hinge", at = [-0.5, 0, 0], motor = 0, strength = 9.9 })")).at(1)[0]),
        0, 0.01);
    EXPECT_LT(
        angle_about_z(
            Trial(jointed(R"({ kind = "hinge", at = [-0.5, 0, 0], motor = 0, strength = 9.5 })")).at(1)[0]),
        -5);
}

TEST(Joints, ASliderRunsDownItsAxisToItsLimit) {
    Trial trial(jointed(R"({ kind = "slider", axis = [3, -4, 0], offset = [0.5, 0, 0], limits = [0, 2] })"));
    EXPECT_LT(distance(trial.at(0.5)[0].velocity, 0.5 * 0.8 * fall * Vec3d(0.6, -0.8, 0)), 1e-4);
    EXPECT_LT(distance(trial.at(1)[0].center, Vec3d(1.2, -1.6, 0)), 1e-4);
    EXPECT_NEAR(angle_about_z(trial.at(1)[0]), 0, 1e-3);
}

TEST(Joints, ASpringKeepsItsPeriodAndItsSwing) {
    Trial trial(jointed(R"({ kind = "spring", end = [0, 2, 0], stiffness = 200 })"));
    double lowest = 0;
    const std::vector<double> times = sign_changes(trial, 3, [&](const State& state) {
        if (trial.run.ticks() > 240) lowest = std::min(lowest, state.center.y);
        return state.center.y + fall / 100;
    });
    EXPECT_NEAR(times.at(8) - times.at(0), 4 * 2 * pi / 10, 1e-3);
    EXPECT_NEAR(lowest, -2 * fall / 100, 1e-3);
    EXPECT_NEAR(
        Trial(jointed(R"({ kind = "spring", end = [0, 2, 0], length = 1, stiffness = 1e9, damping = 1e7 })"))
            .at(1)[0]
            .center.y,
        1, 1e-4);
}

TEST(Joints, FixedOnesFollowAnimationAndOtherBodies) {
    Trial trial(jointed(R"({ kind = "fixed", to = "hub" })", R"(
        { shape = "box", size = 0.2, position = [0.5, 0, 0], body = { kind = "rigid", mass = 1, joint = { kind = "fixed", to = "box" } }, name = "tip" },
        { name = "hub", shape = "sphere", radius = 0.2, animate = { interpolation = "linear", keys = [{ time = 0, rotation = [0, 0, 0] }, { time = 1, rotation = [0, 0, 90] }] } })"));
    EXPECT_LT(distance(trial.at(0.5)[1].center, Vec3d(std::sqrt(0.125), std::sqrt(0.125), 0)), 1e-3);
}

}  // namespace
}  // namespace halation::simulate::rigid
