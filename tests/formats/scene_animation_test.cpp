#include <halation/error.h>
#include <halation/scene_file.h>
#include <halation/transform.h>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>

#include "animate/pose.h"
#include "scene/validate.h"
#include "support/scratch.h"

namespace halation {
namespace {

using testing::HasSubstr, testing::ThrowsMessage;

Scene scene_from(std::string_view text) {
    Scene scene;
    add_to_scene(scene, text);
    validate(scene);
    return scene;
}

Scene box_with(std::string_view keys) {
    return scene_from(fmt::format("[[object]]\nshape = 'box'\n{}", keys));
}

Pose pose_at(const Scene& scene, double seconds) { return pose_at(scene, Moment{0, seconds}); }

void expect_at(const Scene& scene, double seconds, const Vec3d& own, const Vec3d& world,
               size_t instance = 0) {
    const Vec3d found = transform_point(pose_at(scene, seconds).instances.at(instance).to_world, own);
    EXPECT_LT(distance(found, world), 1e-3)
        << fmt::format("{} s: {} {} {}", seconds, found.x, found.y, found.z);
}

TEST(SceneAnimation, EachValueFollowsItsOwnKeys) {
    const Scene scene = box_with(R"(mirror = "x"
        animate = [{time = 2, position = [4, 0, 0], scale = 3}, {time = 0, position = [0, 8, 0], rotation = [0, 0, 0]},
                   {time = 1, scale = 1}, {time = 4, rotation = [0, 0, 90]}, {time = 5, visible = true}, {time = 6, visible = false}])");
    EXPECT_EQ(duration(scene.animations.at(0)), 6);
    const double angle = std::numbers::pi / 8;
    expect_at(scene, 1, {1, 0, 0}, {2 - std::cos(angle), 4 - std::sin(angle), 0});
    expect_at(scene, 5.9, {1, 0, 0}, {4, -3, 0});
    EXPECT_TRUE(pose_at(scene, 6).instances.empty());
    EXPECT_EQ(Vec3d(rest_pose(scene).instances.at(0).to_world[3]), Vec3d(0, 8, 0));
}

TEST(SceneAnimation, AValueWithNoKeyAtTheStartComesFromItsTable) {
    expect_at(box_with("position = [-2, 0, 0]\nanimate = [{time = 4, position = [2, 0, 0]}]"), 1, Vec3d(0),
              {-1, 0, 0});
    expect_at(box_with("animate = [{time = 4, rotation = [0, 360, 0]}]"), 1, {0, 0, 1}, {1, 0, 0});
    expect_at(box_with("animate = [{time = 2, position = [5, 0, 0]}, {time = 3, position = [6, 0, 0]}]"), 1,
              Vec3d(0), {5, 0, 0});

    const Scene leaves = box_with("animate = [{time = 2, visible = false}]"),
                comes = box_with("visible = false\nanimate = [{time = 2, visible = true}]");
    EXPECT_EQ(pose_at(leaves, 1).instances.size(), 1);
    EXPECT_EQ(pose_at(leaves, 2).instances.size(), 0);
    EXPECT_EQ(pose_at(comes, 1).instances.size(), 0);
    EXPECT_EQ(pose_at(comes, 2).instances.size(), 1);

    const Scene scene = scene_from(R"(
        camera = {eye = [0, 0, 5], fov = 20, animate = [{time = 2, fov = 40}]}
        light = {kind = "point", candela = 10, animate = [{time = 2, lumens = 0}]}
        object = {shape = "box", material = {roughness = 1, animate = [{time = 2, roughness = 0}]}})");
    const SceneState state = state_at(scene, Moment{0, 1});
    EXPECT_EQ(state.cameras.at(0).fov, 30);
    EXPECT_EQ(state.lights.at(0).intensity, 5);
    EXPECT_EQ(state.materials.at(0).roughness, 0.5f);
}

TEST(SceneAnimation, AtRestAnObjectFacesAsItsFirstKeyDoes) {
    const Scene scene =
        box_with("animate = [{time = 0, rotation = [0, 90, 0]}, {time = 1, rotation = [0, 0, 0]}]");
    EXPECT_LT(distance(Vec3d(rest_pose(scene).instances.at(0).to_world[2]), Vec3d(1, 0, 0)), 1e-9);
}

TEST(SceneAnimation, AnInstanceTakesItsRouteAlong) {
    for (const char* motion : {"= [{time = 0, position = [1, 0, 0]}, {time = 4, position = [1, 4, 0]}]",
                               ".path = [[1, 0, 0], [1, 4, 0]]"}) {
        const Scene scene = box_with(
            fmt::format("name = 'a'\nanimate{}\n[[object]]\ninstance = 'a'\nposition = [7, 0, 0]", motion));
        expect_at(scene, 1, Vec3d(0), {1, 1, 0}, 0);
        expect_at(scene, 1, Vec3d(0), {7, 1, 0}, 1);
    }
}

TEST(SceneAnimation, ACameraAndASunNeedNothingButTheirMotion) {
    const Scene scene = scene_from(R"(
        camera.animate.path = [[-5, 0, 1], [5, 0, 1]]
        light = {kind = "sun", animate = [{time = 0, position = [0, 2, 0]}, {time = 2, position = [2, 0, 0]}]})");
    const Pose pose = pose_at(scene, 2);
    EXPECT_LT(distance(Vec3d(pose.node_to_world[scene.cameras.at(0).node][2]), Vec3d(0, 0, 1)), 1e-3);
    EXPECT_LT(distance(Vec3d(pose.node_to_world[scene.lights.at(0).node][2]), Vec3d(1, 0, 0)), 1e-3);
}

TEST(SceneAnimation, AnglesCountWholeTurns) {
    for (const char* twice : {"[0, 720, 0]", "{axis = [0, 2, 0], angle = 720}"}) {
        const Scene scene = box_with(fmt::format(
            "animate = [{{time = 0, rotation = [0, 0, 0]}}, {{time = 8, rotation = {}}}]", twice));
        expect_at(scene, 1, {0, 0, 1}, {1, 0, 0});
        expect_at(scene, 7, {0, 0, 1}, {-1, 0, 0});
    }
}

TEST(SceneAnimation, ACubicGoesThroughItsKeysAndFollowsAParabolaBetweenInnerOnes) {
    const Scene scene = box_with(R"(animate = {interpolation = "cubic", speed = 2, keys = [
        {time = 0, position = [0, 0, 0]}, {time = 1, position = [1, 1, 0]}, {time = 2, position = [2, 4, 0]}, {time = 3, position = [3, 9, 0]}]})");
    expect_at(scene, 0.625, Vec3d(0), {1.25, 1.5625, 0});
    expect_at(scene, 1.5, Vec3d(0), {3, 9, 0});
}

TEST(SceneAnimation, LoopsDelaysAndStaggersCombine) {
    const Scene scene = scene_from(R"([[object]]
        animate = {delay = 1, speed = 0.5}
        [[object.group]]
        shape = "box"
        array = {kind = "list", at = [[0, 0, 0], [10, 0, 0]]}
        animate = {loop = true, stagger = 0.25, keys = [{time = 0, position = [0, 0, 0]}, {time = 1, position = [0, 1, 0]}]})");
    expect_at(scene, 4, Vec3d(0), {0, 0.5, 0}, 0);
    expect_at(scene, 4, Vec3d(0), {10, 0.25, 0}, 1);
}

TEST(SceneAnimation, APathIsTravelledAtAConstantSpeed) {
    // This cubic is 2 long, and its middle is (0.5, 0.75).
    const Scene scene = box_with(
        R"(animate.path = {points = [[0, 0, 0], [0, 0, 1], [1, 0, 1], [1, 0, 0]], start = 1, duration = 2, faces_along = true})");
    expect_at(scene, 2, {0, 0, 1}, {1.5, 0, 0.75});
}

TEST(SceneAnimation, ACameraStaysAimedAtItsTarget) {
    for (const char* motion : {"keys = [{time = 0, eye = [-5, 1, 1]}, {time = 4, eye = [5, 1, 1]}]",
                               "path = [[-5, 1, 1], [5, 1, 1]]"}) {
        const Scene scene =
            scene_from(fmt::format("camera = {{target = [0, 1, 0], animate = {{{}}}}}", motion));
        const Mat4d camera = pose_at(scene, 2.4).node_to_world[scene.cameras.at(0).node];
        EXPECT_LT(distance(transform_point(camera, {0, 0, -std::sqrt(2)}), Vec3d(0, 1, 0)), 1e-3) << motion;
    }
}

TEST(SceneAnimation, LightsAndMaterialsChangeInTheirOwnUnits) {
    const Scene scene = scene_from(R"(
        light = {kind = "point", animate = [{time = 0, candela = 0}, {time = 2, lumens = 1256.637}]}
        object = {shape = "box", material = "lamp"}
        [material.lamp]
        emission = [1, 0.5, 0]
        emission_strength = 0
        animate = [{time = 0, emission_strength = 0, roughness = 1}, {time = 2, emission_strength = 8, roughness = 0}])");
    const SceneState state = state_at(scene, Moment{0, 1});
    EXPECT_NEAR(state.lights.at(0).intensity, 50, 1e-3);
    EXPECT_EQ(state.materials.at(0).emission, Vec3f(4, 2, 0));
    EXPECT_EQ(state.materials.at(0).roughness, 0.5f);
}

TEST(SceneAnimation, AnArmReachesForAMovingTarget) {
    const Scene scene = scene_from(R"(
        [[object]]
        name = "shoulder"
        group = [{name = "elbow", position = [3, 0, 0], group = [{name = "hand", shape = "box", position = [4, 0, 0]}]}]
        animate.ik = {joints = ["shoulder", {name = "elbow", axis = [0, 0, 1], min = 0}], tip = "hand", target = "ball"}
        [[object]]
        name = "ball"
        shape = "sphere"
        visible = false
        animate = [{time = 0, position = [0, 5, 0]}, {time = 2, position = [0, 3, 4]}, {time = 3, position = [0, 20, 0]}])");
    expect_at(scene, 1, Vec3d(0), {0, 4, 2});
    expect_at(scene, 3, Vec3d(0), {0, 7, 0});
}

TEST(SceneAnimation, EachCopyOfAModelPlaysItsAnimationAtItsOwnTime) {
    Scratch folder;
    // One point at the origin, which moves 1 along X in 1 s: the floats 0, 1; 0, 0, 0, 1, 0, 0.
    folder.write("dot.gltf",
                 R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 1}, "mode": 0}]}],
        "buffers": [{"byteLength": 32, "uri": "data:application/octet-stream;base64,AAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/AAAAAAAAAAA="}],
        "bufferViews": [{"buffer": 0, "byteLength": 32}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"},
                      {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"}],
        "animations": [{"name": "slide", "samplers": [{"input": 0, "output": 1}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]})");
    const Scene scene = load(folder.write("scene.toml", R"(object = [{file = "dot.gltf"},
        {file = "dot.gltf", animate = {animation = "slide", delay = 0.5}}, {file = "dot.gltf", animate.loop = false},
        {file = "dot.gltf", animate.animation = false}])"));
    const std::array expected{0.25, 0.75, 1.0, 0.0};
    for (size_t i = 0; i < expected.size(); ++i) expect_at(scene, 1.25, Vec3d(0), {expected[i], 0, 0}, i);
    EXPECT_THAT(
        [&] {
            return load(folder.write("scene.toml", "[object]\nfile = 'dot.gltf'\nanimate.animation = 'Run'"));
        },
        ThrowsMessage<Error>(testing::AllOf(HasSubstr("line 3"), HasSubstr("slide"))));
}

TEST(SceneAnimation, MistakesAreNamed) {
    const std::pair<const char*, const char*> mistakes[]{
        {"animate = [{position = [0, 0, 0]}]", R"(needs "time")"},
        {"animate = [{time = 0, postion = [0, 0, 0]}]", R"(did you mean "position")"},
        {"animate = [{time = 0, morph_weights = [1]}]", "no morph targets"},
        {"material.animate = [{time = 2, alpha = 0}]", "alpha has one keyframe"},
        {"animate.animation = 'Run'", "only a model's file has animations"},
        {"animate.ik = {joints = ['box'], tip = 'box', target = 'bx'}", R"(no node or object "bx")"},
        {"array = {kind = 'ring', count = 500000}\nanimate = [{time = 0, rotation = [0, 0, 0]}, {time = 1, "
         "rotation = [0, 9e5, 0]}]",
         "numbers in keyframes"}};
    for (const auto& [keys, words] : mistakes)
        EXPECT_THAT([text = keys] { return box_with(text); }, ThrowsMessage<Error>(HasSubstr(words))) << keys;
}

}  // namespace
}  // namespace halation
