// Keys, paths and chains, against values worked by hand.
#include <halation/compose.h>
#include <halation/kinematics.h>
#include <halation/transform.h>

#include <gmock/gmock.h>

#include <random>

#include "animate/bake.h"
#include "animate/keys.h"
#include "animate/pose.h"
#include "scene/validate.h"

namespace halation {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;
using testing::ThrowsMessage;
using Numbers = std::vector<double>;

constexpr double pi = std::numbers::pi, root_half = std::numbers::sqrt2 / 2;
constexpr std::array methods{IkMethod::damped_least_squares, IkMethod::gradient_descent};

Numbers at(const Track& track, double seconds) {
    Numbers value;
    sample(track, seconds, value);
    return value;
}

Vec3d place_of(const Scene& scene, uint32_t node, double seconds) {
    return world_transforms(scene, Moment{0, seconds})[node][3];
}

// Bones along +X, each a node, and then the tip.
Scene straight_arm(const Numbers& lengths) {
    Scene scene{.nodes = {{}}};
    for (const double size : lengths)
        scene.nodes.push_back({.parent = scene.nodes.size() - 1, .transform = translation({size, 0, 0})});
    return scene;
}

TEST(Keys, SlerpTakesTheShortWayWhateverTheSigns) {
    for (const auto& [a, b] : {std::pair(1.0, 1.0), {1, -1}, {-1, 1}}) {
        const Track track{.property = "rotation",
                          .times = {0, 1},
                          .values = {0, 0, 0, a, 0, 0, b * root_half, b * root_half}};
        EXPECT_THAT(at(track, 0.25), Pointwise(DoubleNear(1e-6), Numbers{0, 0, a * 0.195090, a * 0.980785}));
    }
}

TEST(Keys, ACubicsSlopesArePerSecond) {
    const Track track{.interpolation = Interpolation::cubic, .times = {0, 2}, .values = {9, 0, 1, 0, 1, 9}};
    EXPECT_NEAR(at(track, 1)[0], 0.75, 1e-12);
    EXPECT_EQ(at(track, -1)[0], 0);
    EXPECT_EQ(at(track, 3)[0], 1);
}

TEST(Keys, StepEaseJumpAndRepeat) {
    Track track{.interpolation = Interpolation::step, .times = {0, 0.1f}, .values = {2, 6}};
    EXPECT_EQ(at(track, 0.0999)[0], 2);
    EXPECT_EQ(at(track, 0.1)[0], 6);
    track.times = {0, 1};
    for (const auto& [kind, value] : {std::pair(Interpolation::linear, 3.0),
                                      {Interpolation::ease, 2.625},
                                      {Interpolation::ease_in, 2.4375},
                                      {Interpolation::ease_out, 3.1875}}) {
        track.interpolation = kind;
        EXPECT_DOUBLE_EQ(at(track, 0.25)[0], value);
    }
    const Track jump{.times = {0, 1, 1, 2}, .values = {0, 1, 5, 6}, .timing = {10, 4}};
    for (const auto& [seconds, value] : {std::pair(10.5, 0.5), {11, 5}, {13.5, 6}, {-0.5, 5.5}})
        EXPECT_DOUBLE_EQ(at(jump, seconds)[0], value);
    EXPECT_EQ(duration({.tracks = {track, jump}}), 4);
}

TEST(Animations, PartsWithoutTracksStayAsTheyAre) {
    for (const Vec3d& scale : {Vec3d(1, 2, 3), Vec3d(1, -2, 3), Vec3d(0, 2, 3), Vec3d(0, 0, 3), Vec3d(0)}) {
        const Mat4d linear = rotation({1, 2, 3}, 1) * scaling(scale);
        const Scene scene{
            .nodes = {{.transform = linear}},
            .animations = {{.tracks = {{.property = "translation", .times = {0}, .values = {4, 5, 6}}}}}};
        const Mat4d found = world_transforms(scene, Moment{})[0], expected = translation({4, 5, 6}) * linear;
        for (int i = 0; i < 4; ++i) EXPECT_LT(distance(found[i], expected[i]), 1e-12);
    }
}

TEST(Animations, AreFoundByNameBeforeNumber) {
    const std::vector<Animation> animations{{"Walk"}, {""}, {"0"}};
    EXPECT_EQ(find_animation(animations), 0);
    EXPECT_EQ(find_animation(animations, "1"), 1);
    EXPECT_EQ(find_animation(animations, "0"), 2);
    EXPECT_THAT([&] { (void)find_animation(animations, "3"); },
                ThrowsMessage<std::invalid_argument>(HasSubstr(R"(0 "Walk", 1, 2 "0")")));
}

TEST(Animations, FaultsAreNamed) {
    const auto fault = [](const Animation& animation) -> std::string {
        Scene scene = straight_arm({1, 1});
        scene.animations = {animation};
        try {
            validate(scene);
        } catch (const std::invalid_argument& error) {
            return error.what();
        }
        return "";
    };
    EXPECT_THAT(fault({.tracks = {{.property = "fov"}}}),
                HasSubstr(R"(animations[0].tracks[0].property "fov" is not one of a node's)"));
    EXPECT_THAT(fault({.tracks = {{.index = 3, .property = "scale"}}}), HasSubstr("there are 3 nodes"));
    EXPECT_THAT(fault({.tracks = {{.property = "visible", .times = {1, 0}, .values = {0, 1}}}}),
                HasSubstr("never fall"));
    EXPECT_THAT(fault({.tracks = {{.property = "scale", .times = {0}, .values = {1}}}}), HasSubstr("need 3"));
    EXPECT_THAT(fault({.paths = {{}}}), HasSubstr("paths[0].path"));
    EXPECT_THAT(fault({.chains = {{.hinges = {{1}, {0}}, .tip = 2}}}), HasSubstr("hinges[0].node"));
}

TEST(Animations, SurviveAppending) {
    const Scene slider{
        .nodes = {{}},
        .animations = {{.tracks = {{.property = "translation", .times = {0}, .values = {1, 0, 0}}}}}};
    Scene scene;
    append(scene, slider), append(scene, slider, scaling(Vec3d(2)));
    EXPECT_THAT((Numbers{place_of(scene, 1, 0).x, place_of(scene, 3, 0).x}), ElementsAre(1, 2));
}

TEST(Paths, AreRunAtAnEvenSpeedAndFacedAlong) {
    // Its control points crowd its start, so even steps of the parameter would be uneven.
    const BezierChain path{{{{{0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {3, 0, 0}}}, {{{3, 0, 0}, {3, 0, -1}}}}};
    const Scene scene{.nodes = {{}},
                      .animations = {{.paths = {{.path = path, .start = 1, .end = 5, .faces_along = true}}}}};
    for (const auto& [seconds, place, ahead] : {std::tuple(0.0, Vec3d(0), Vec3d(1, 0, 0)),
                                                {2, {1, 0, 0}, {1, 0, 0}},
                                                {4.5, {3, 0, -0.5}, {0, 0, -1}},
                                                {9, {3, 0, -1}, {0, 0, -1}}}) {
        const Mat4d map = world_transforms(scene, Moment{0, seconds})[0];
        EXPECT_LT(distance(Vec3d(map[3]), place) + distance(Vec3d(map[2]), ahead) + std::abs(map[1].y - 1),
                  1e-6)
            << seconds;
    }
}

TEST(Ik, LinksOfThreeAndFourReachFiveWithARightAngle) {
    for (const IkMethod method : methods) {
        // The target is on the arm's own line, where the gradient is zero.
        const IkSolution found = solve_ik(straight_arm({3, 4}), {{{0}, {1}}, 2, {}, 0, method}, {5, 0, 0});
        EXPECT_NEAR(std::abs(glm::degrees(found.angles[0])), 53.130102, 0.01);
        EXPECT_NEAR(std::abs(glm::degrees(found.angles[1])), 90, 0.01);
    }
}

TEST(Ik, OutOfReachGivesTheNearestPose) {
    const Scene arm = straight_arm({3, 4});
    for (const IkMethod method : methods) {
        IkChain chain{ball_joints(arm, 0, 2), 2, {}, 0, method};
        for (const Vec3d& far : {Vec3d(0, 9, 0), Vec3d(-20, 0, 0), Vec3d(3e4, 4e4, 5e4)})
            EXPECT_LT(distance(solve_ik(arm, chain, far).tip, 7.0 * normalize(far)), 1e-3);
        EXPECT_LT(distance(solve_ik(arm, chain, {0, 0.5, 0}).tip, Vec3d(0, 1, 0)), 1e-3);
        // The elbow stops at a right angle, 5 from the shoulder.
        chain.hinges = {{0}, {.node = 1, .min = -pi / 2, .max = 0}};
        const IkSolution found = solve_ik(arm, chain, {0, 2, 0});
        EXPECT_EQ(found.angles[1], -pi / 2);
        EXPECT_LT(distance(found.tip, Vec3d(0, 5, 0)), 1e-3);
    }
}

TEST(Ik, ReachesWhateverItsOwnHingesCan) {
    std::mt19937 random(7);
    const auto between = [&](double low, double high) {
        return std::uniform_real_distribution(low, high)(random);
    };
    const auto vector = [&] { return Vec3d{between(-1, 1), between(-1, 1), between(-1, 1)}; };
    for (int round = 0; round < 60; ++round) {
        Scene scene{.nodes = {{.transform = translation(vector()) * scaling({-2, 1, 1.5})}}};
        IkChain chain{.tip = 5, .tip_offset = vector(), .method = methods[round % 2]};
        Mat4d to_world = scene.nodes[0].transform;
        for (uint32_t node = 1; node <= 5; ++node) {
            scene.nodes.push_back(
                {.parent = node - 1, .transform = translation(vector()) * rotation(vector(), 1)});
            const Hinge& hinge =
                chain.hinges.emplace_back(Hinge{node, vector(), between(-1.5, 0), between(0, 1.5)});
            to_world =
                to_world * scene.nodes[node].transform * rotation(hinge.axis, between(hinge.min, hinge.max));
        }
        const Vec3d target = transform_point(to_world, chain.tip_offset);
        const IkSolution found = solve_ik(scene, chain, target);
        EXPECT_LT(distance(found.tip, target), 0.01) << "round " << round;
        for (size_t i = 0; i < 5; ++i)
            EXPECT_EQ(found.angles[i], std::clamp(found.angles[i], chain.hinges[i].min, chain.hinges[i].max));
    }
}

// An arm of three bones, whose target crosses its line, leaves its reach and comes back.
Scene reaching_arm(IkMethod method) {
    Scene scene = straight_arm({1, 1, 1});
    scene.nodes.emplace_back();
    const Track route{.index = 4,
                      .property = "translation",
                      .times = {0, 1, 2, 3},
                      .values = {2, -1, 0, 2, 1, 0, 3, 2, 1, 0, 1, -1}};
    scene.animations = {{.tracks = {route}, .chains = {{ball_joints(scene, 0, 3), 3, {}, 4, method}}}};
    return scene;
}

TEST(Ik, FollowsAMovingTargetWithoutFlipping) {
    for (const IkMethod method : methods) {
        const Scene scene = reaching_arm(method);
        std::vector<Mat4d> before;
        for (int frame = 0; frame <= 120; ++frame) {
            const std::vector<Mat4d> now = world_transforms(scene, Moment{0, frame / 40.0});
            const Vec3d target = now[4][3];
            EXPECT_NEAR(distance(Vec3d(now[3][3]), target), std::max(length(target) - 3, 0.0), 1e-3) << frame;
            for (size_t joint = 0; joint < before.size(); ++joint)
                EXPECT_LT(distance(now[joint][3], before[joint][3]), 0.35) << frame;
            before = now;
        }
    }
}

TEST(Baking, KeepsTheMotionInPlainKeys) {
    Scene scene = reaching_arm(IkMethod::damped_least_squares);
    scene.animations[0].tracks[0].interpolation = Interpolation::ease;
    scene.nodes.resize(7);
    scene.animations[0].tracks.push_back({.index = 5,
                                          .property = "translation",
                                          .times = {0, 1},
                                          .values = {0, 0, 0, 1, 0, 0},
                                          .timing = {0.25, 1}});
    scene.animations[0].paths = {{.node = 6, .path = {{{{{0, 0, 0}, {1, 2, 0}, {2, 0, 0}}}}}, .end = 3}};
    Scene baked = scene;
    baked.animations = baked_animations(scene);
    EXPECT_TRUE(baked.animations[0].chains.empty() && baked.animations[0].paths.empty());
    for (const double seconds : {0.0, 0.249, 0.251, 0.777, 1.249, 2.913}) {
        for (uint32_t node = 0; node < 7; ++node)
            EXPECT_LT(distance(place_of(scene, node, seconds), place_of(baked, node, seconds)), 1e-3)
                << node << " at " << seconds;
    }
}

TEST(Skinning, AgreesWithPlainMatricesForAnyCountOfVerticesAndInfluences) {
    std::mt19937 random(3);
    const auto number = [&] { return std::uniform_real_distribution(-1.f, 1.f)(random); };
    const auto vector = [&] { return Vec3f{number(), number(), number()}; };
    std::vector<Mat4d> joints(6);
    for (Mat4d& joint : joints)
        joint = translation(vector()) * rotation(vector(), number()) * scaling({1, 2, -1.5});
    for (size_t count = 1; count < 40; ++count) {
        const size_t each = 1 + count % 5;
        Mesh mesh;
        for (size_t i = 0; i < count; ++i)
            mesh.positions.push_back(vector()), mesh.normals.push_back(vector());
        for (size_t i = 0; i < count * each; ++i)
            mesh.influences.push_back({uint32_t(random() % 6), 1 / float(each)});
        DeformedMesh deformed(mesh);
        deformed.bend({.joints = joints});
        for (size_t i = 0; i < count; ++i) {
            Mat4d blend(0);
            for (const auto [joint, weight] : std::span(mesh.influences).subspan(i * each, each))
                blend += double(weight) * joints[joint];
            EXPECT_LT(distance(deformed.mesh().origin + Vec3d(deformed.mesh().positions[i]),
                               transform_point(blend, mesh.positions[i])),
                      1e-5);
            EXPECT_LT(distance(Vec3d(deformed.mesh().normals[i]), transform_normal(blend, mesh.normals[i])),
                      1e-5);
        }
    }
}

}  // namespace
}  // namespace halation
