#include "animate/pose.h"

#include <halation/error.h>
#include <halation/load.h>
#include <halation/transform.h>

#include <gmock/gmock.h>

#include <random>

#include "scene/validate.h"
#include "support/scratch.h"

namespace halation {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr double quarter_turn = std::numbers::pi / 2;

// Node 0 holds a triangle that faces +Z. Nodes 1 and 2 are joints, with half of each vertex each.
Scene rigged_triangle() {
    Scene scene;
    scene.nodes.resize(3);
    scene.nodes[0].meshes = {0};
    scene.nodes[0].skin = 0;
    scene.skins = {{{1, 2}, {Mat4d(1), Mat4d(1)}}};
    scene.materials.resize(1);
    Mesh& mesh = scene.meshes.emplace_back();
    mesh.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    mesh.normals.assign(3, {0, 0, 1});
    mesh.tangents.assign(3, {1, 0, 0, 1});
    mesh.triangles = {{0, 1, 2}};
    for (uint32_t i = 0; i < 6; ++i) mesh.influences.push_back({i % 2, 0.5});
    mesh.morph_targets = {{.positions = {{0, 0, 0}, {2, 0, 0}, {0, 0, 0}}},
                          {.normals = std::vector(3, Vec3f(0, 2, 0))}};
    return scene;
}

const Mesh& mesh_of(const Pose& pose, size_t instance = 0) {
    return *pose.meshes.at(pose.instances.at(instance).mesh);
}

Vec3d position(const Pose& pose, size_t vertex, size_t instance = 0) {
    return transform_point(pose.instances.at(instance).to_world,
                           mesh_of(pose, instance).positions.at(vertex));
}

MATCHER_P2(is_near, expected, tolerance, "") {
    return glm::distance(Vec3d(arg), Vec3d(expected)) <= tolerance;
}

TEST(Pose, NeverCopiesAnUndeformedMesh) {
    Scene scene = rigged_triangle();
    scene.nodes[0].skin.reset();
    scene.nodes[0].morph_weights = {0, 0, 1};
    const Pose pose = rest_pose(scene);
    EXPECT_EQ(&mesh_of(pose), scene.meshes.data());
    EXPECT_TRUE(pose.deformed.empty());
}

TEST(Pose, ATwistBetweenTwoJointsShrinksTheRadiusByTheCosineOfHalfOfIt) {
    Scene scene = rigged_triangle();
    scene.nodes[0].transform = translation({5, 6, 7}) * scaling(Vec3d(9));
    scene.nodes[2].transform = rotation({1, 0, 0}, quarter_turn);
    const Pose pose = rest_pose(scene);
    EXPECT_THAT(position(pose, 1), is_near(Vec3d(1, 0, 0), 1e-6));
    EXPECT_THAT(position(pose, 2), is_near(Vec3d(0, 0.5, 0.5), 1e-6));
    EXPECT_THAT(mesh_of(pose).normals[2], is_near(glm::normalize(Vec3d(0, -1, 1)), 1e-6));
}

TEST(Pose, MorphsBeforeItSkins) {
    Scene scene = rigged_triangle();
    scene.nodes[0].morph_weights = {-0.25, 0.5};
    scene.nodes[1].transform = scene.nodes[2].transform = rotation({0, 0, 1}, quarter_turn);
    const Pose pose = rest_pose(scene);
    EXPECT_THAT(position(pose, 1), is_near(Vec3d(0, 0.5, 0), 1e-6));
    EXPECT_THAT(mesh_of(pose).normals[1], is_near(glm::normalize(Vec3d(-1, 0, 1)), 1e-6));
}

// Joints that all agree must do just what their parent does to a mesh without a skin, mirror and all.
TEST(Pose, ASkinThatMovesAsOneIsARigidInstanceHoweverFarAway) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> uniform(-2, 2);
    const auto vector = [&] { return Vec3d{uniform(random), uniform(random), uniform(random)}; };
    for (int trial = 0; trial < 100; ++trial) {
        SCOPED_TRACE(trial);
        Scene scene = rigged_triangle();
        const Mat4d map = translation(1e7 * vector()) * scaling(vector()) * rotation(vector(), 1);
        scene.meshes[0].origin = 1e6 * vector();
        scene.nodes[0].transform = map;
        for (size_t joint = 0; joint < 2; ++joint) {
            const Vec3d offset = 1e6 * vector();
            scene.nodes[joint + 1].parent = 0;
            scene.nodes[joint + 1].transform = translation(offset);
            scene.skins[0].mesh_to_joint[joint] = translation(-offset);
        }
        const Pose pose = rest_pose(scene);
        const Mat4d& to_world = pose.instances.at(0).to_world;
        const Mesh& mesh = mesh_of(pose);
        ASSERT_THAT(position(pose, 2),
                    is_near(transform_point(map, scene.meshes[0].origin + Vec3d(0, 1, 0)), 1e-6));
        ASSERT_EQ(determinant(to_world) < 0, determinant(map) < 0);
        ASSERT_THAT(transform_normal(to_world, mesh.normals[2]),
                    is_near(transform_normal(map, {0, 0, 1}), 1e-4));
        ASSERT_THAT(transform_vector(to_world, Vec3f(mesh.tangents[2])),
                    is_near(normalize(Vec3d(map[0])), 1e-4));
        ASSERT_EQ(mesh.tangents[2].w, 1);
    }
}

TEST(Pose, DeformsEveryVertexOfALargeMesh) {
    constexpr uint32_t count = 10'001;
    Scene scene = rigged_triangle();
    Mesh& mesh = scene.meshes[0] = {};
    for (uint32_t i = 0; i < count; ++i) {
        mesh.positions.emplace_back(i, 0, 0);
        mesh.influences.push_back({i % 2, 1});
    }
    mesh.morph_targets = {{.positions = mesh.positions}};
    scene.nodes[0].morph_weights = {2};
    scene.nodes[2].transform = translation({0, 1, 0});
    const Pose pose = rest_pose(scene);
    for (uint32_t i = 0; i < count; ++i) ASSERT_EQ(position(pose, i), Vec3d(3 * i, i % 2, 0));
}

TEST(Pose, PlacesCopiesInTheirNodesSpaceAndSharesEqualShapes) {
    Scene scene = rigged_triangle();
    scene.nodes[0].transform = scaling(Vec3d(10));
    scene.nodes[0].copies = {translation({0, 1, 0}), translation({0, 2, 0})};
    scene.nodes[0].morph_weights = {1};
    EXPECT_THAT(position(rest_pose(scene), 1, 1), is_near(Vec3d(3, 20, 0), 1e-6));

    scene.nodes[0].skin.reset();
    scene.nodes[1].meshes = scene.nodes[2].meshes = {0};
    scene.nodes[1].morph_weights = {1, 0};
    scene.nodes[2].morph_weights = {2};
    const Pose pose = rest_pose(scene);
    EXPECT_EQ(position(pose, 1, 1), Vec3d(30, 20, 0));
    EXPECT_EQ(position(pose, 1, 3), Vec3d(5, 0, 0));
    EXPECT_EQ(pose.deformed.size(), 2);
}

TEST(Pose, AnInvisibleNodeHidesItsChildrenAndAHiddenOneDoesNot) {
    Scene scene = rigged_triangle();
    scene.nodes[1].parent = 0;
    scene.nodes[1].meshes = {0};
    EXPECT_THAT(rest_pose(scene, std::array{0U}).instances,
                testing::ElementsAre(testing::Field(&Instance::node, 1)));
    scene.nodes[0].visible = false;
    EXPECT_TRUE(rest_pose(scene).instances.empty());
}

TEST(Pose, RefusesOverflowAndTooManyShapes) {
    Scene scene = rigged_triangle();
    const auto pose = [&] { return rest_pose(scene).instances.size(); };
    scene.nodes[0].morph_weights = {3e38f};
    EXPECT_THAT(pose, ThrowsMessage<Error>(HasSubstr("range of a float")));

    scene.meshes[0].triangles.resize(100'000);
    for (int i = 0; i < 2000; ++i) scene.nodes.push_back({.meshes = {0}, .morph_weights = {float(i)}});
    EXPECT_THAT(pose, ThrowsMessage<Error>(HasSubstr("the limit is 2048 MiB")));
}

// The bounds are Blender 3.4's, with the files' animations removed.
TEST(PoseCorpus, HasTheBoundsThatBlenderGives) {
    const auto corpus = corpus_folder();
    if (!corpus) GTEST_SKIP() << "HALATION_CORPUS is not set";
    const std::vector<std::pair<std::string, Box3d>> models{
        {"gltf/Fox.glb", {{-12.5927, -0.12175, -88.095}, {12.5927, 78.9072, 66.6249}}},
        {"gltf/RiggedFigure.glb", {{-0.58946, 0, -0.13092}, {0.58946, 1.44992, 0.19498}}},
        {"gltf/RiggedFigure-Draco/RiggedFigure.gltf", {{-0.58946, 0, -0.13092}, {0.58946, 1.44992, 0.19498}}},
        {"gltf/SimpleSkin.gltf", {{-0.5, 0, 0}, {0.5, 2, 0}}},
        {"gltf/SimpleMorph.gltf", {{0, 0, 0}, {1, 1.5, 0}}},
        {"gltf/MorphPrimitivesTest.glb", {{-0.5, 0, -0.5}, {0.5, 0.1, 0.5}}},
        {"gltf/AnimatedMorphCube.glb", {{-1, -1, -1}, {1, 1, 1}}},
        {"../twins/gltf_skinned_scale/odd.gltf", {{0, 0, 0}, {1.875, 1.375, 0.625}}},
    };
    for (const auto& [name, expected] : models) {
        const Scene scene = load(*corpus / name);
        validate(scene);
        const Pose pose = rest_pose(scene);
        Box3d bounds;
        for (size_t i = 0; i < pose.instances.size(); ++i) {
            for (size_t vertex = 0; vertex < mesh_of(pose, i).positions.size(); ++vertex)
                bounds.add(position(pose, vertex, i));
        }
        const double tolerance = 2e-4 * length(expected.size());
        EXPECT_THAT(bounds.min, is_near(expected.min, tolerance)) << name;
        EXPECT_THAT(bounds.max, is_near(expected.max, tolerance)) << name;
    }
}

}  // namespace
}  // namespace halation
