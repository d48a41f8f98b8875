#include "scene/validate.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

namespace halation {
namespace {

Scene sound_scene() {
    Scene scene;
    scene.nodes.resize(2);
    scene.nodes[1].parent = 0;
    scene.nodes[1].meshes = {0};
    scene.meshes.resize(1);
    scene.meshes[0].positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    scene.meshes[0].triangles = {{0, 1, 2}};
    scene.meshes[0].morph_targets.resize(1);
    scene.meshes[0].influences.assign(3, {0, 1});
    scene.skins = {{{0}, {Mat4d(1)}}};
    scene.nodes[1].skin = 0;
    scene.materials.resize(1);
    scene.cameras.resize(1);
    scene.lights.resize(1);
    scene.lights[0].kind = LightKind::spot;
    return scene;
}

void expect_fault(const Scene& scene, const std::string& member) {
    EXPECT_THAT([&] { validate(scene); },
                testing::ThrowsMessage<std::invalid_argument>(testing::StartsWith("scene." + member)));
}

TEST(Validate, AcceptsEmptyAndSoundScenes) {
    EXPECT_NO_THROW(validate({}));
    EXPECT_NO_THROW(validate(sound_scene()));
}

TEST(Validate, NamesTheMemberAtFault) {
    const std::vector<std::pair<std::string, void (*)(Scene&)>> faults{
        {"nodes[1].parent", [](Scene& s) { s.nodes[1].parent = 1; }},
        {"nodes[1].meshes", [](Scene& s) { s.nodes[1].meshes = {1}; }},
        {"nodes[0].transform is not finite", [](Scene& s) { s.nodes[0].transform[3].x = NAN; }},
        {"nodes[0].transform is not affine", [](Scene& s) { s.nodes[0].transform[2].w = -1; }},
        {"nodes[0].copies", [](Scene& s) { s.nodes[0].copies = {Mat4d(2)}; }},
        {"nodes[0].morph_weights", [](Scene& s) { s.nodes[0].morph_weights = {NAN}; }},
        {"nodes[0].skin refers", [](Scene& s) { s.nodes[0].skin = 1; }},
        {"nodes[1].skin has 1 joints", [](Scene& s) { s.meshes[0].influences[2].joint = 1; }},
        {"skins[0].joints", [](Scene& s) { s.skins[0].joints = {2}; }},
        {"skins[0].mesh_to_joint has 0", [](Scene& s) { s.skins[0].mesh_to_joint.clear(); }},
        {"meshes[0].influences has 4", [](Scene& s) { s.meshes[0].influences.resize(4); }},
        {"meshes[0].influences is not", [](Scene& s) { s.meshes[0].influences[1].weight = NAN; }},
        {"meshes[0].morph_targets[0].positions",
         [](Scene& s) { s.meshes[0].morph_targets[0].positions.resize(2); }},
        {"meshes[0].lines[0]", [](Scene& s) { s.meshes[0].lines = {{0, 3}}; }},
        {"materials[0].clearcoat", [](Scene& s) { s.materials[0].clearcoat = NAN; }},
        {"materials[0].thickness_texture", [](Scene& s) { s.materials[0].thickness_texture = Texture{}; }},
        {"meshes[0].origin", [](Scene& s) { s.meshes[0].origin.z = INFINITY; }},
        {"meshes[0].normals", [](Scene& s) { s.meshes[0].normals.resize(2); }},
        {"meshes[0].tangents", [](Scene& s) { s.meshes[0].tangents.resize(4); }},
        {"meshes[0].colors", [](Scene& s) { s.meshes[0].colors.resize(1); }},
        {"meshes[0].uv_sets[1]", [](Scene& s) { s.meshes[0].uv_sets = {{}, {Vec2f(0)}}; }},
        {"meshes[0].attributes[0].values", [](Scene& s) { s.meshes[0].attributes = {{"a", 2, {1, 2, 3}}}; }},
        {"meshes[0].attributes[0].components", [](Scene& s) { s.meshes[0].attributes = {{"a", 0, {}}}; }},
        {"meshes[0].points[1]", [](Scene& s) { s.meshes[0].points = {2, 3}; }},
        {"meshes[0].polygon_vertices[0]", [](Scene& s) { s.meshes[0].polygon_vertices = {3}; }},
        {"meshes[0].polygon_sizes", [](Scene& s) { s.meshes[0].polygon_sizes = {4}; }},
        {"meshes[0].material", [](Scene& s) { s.materials.clear(); }},
        {"materials[0].roughness", [](Scene& s) { s.materials[0].roughness = NAN; }},
        {"materials[0].emission", [](Scene& s) { s.materials[0].emission.b = INFINITY; }},
        {"materials[0].normal_texture", [](Scene& s) { s.materials[0].normal_texture = Texture{}; }},
        {"cameras[0].node", [](Scene& s) { s.cameras[0].node = 2; }},
        {"cameras[0].fov", [](Scene& s) { s.cameras[0].fov = 180; }},
        {"cameras[0].near", [](Scene& s) { s.cameras[0].near = NAN; }},
        {"cameras[0].far", [](Scene& s) { s.cameras[0].far = 0; }},
        {"lights[0].node", [](Scene& s) { s.lights[0].node = 2; }},
        {"lights[0].color", [](Scene& s) { s.lights[0].color.g = -1; }},
        {"lights[0].intensity", [](Scene& s) { s.lights[0].intensity = INFINITY; }},
        {"lights[0].range", [](Scene& s) { s.lights[0].range = 0; }},
        {"lights[0].outer_angle", [](Scene& s) { s.lights[0].outer_angle = 45; }},
        {"lights[0].inner_angle", [](Scene& s) { s.lights[0].inner_angle = 1; }},
    };
    for (const auto& [member, spoil] : faults) {
        Scene scene = sound_scene();
        spoil(scene);
        expect_fault(scene, member);
    }
}

TEST(Validate, FindsOneFaultAnywhereInALargeMesh) {
    constexpr uint32_t count = 200'001;
    Scene scene = sound_scene();
    Mesh& mesh = scene.meshes[0];
    mesh.influences.clear();
    mesh.positions.resize(count);
    mesh.triangles.resize(count);
    std::mt19937 random(3);
    for (int trial = 0; trial < 12; ++trial) {
        const size_t at = trial < 3 ? count - 1 : random() % count;
        mesh.positions[at][trial % 3] = trial % 2 == 0 ? NAN : -INFINITY;
        expect_fault(scene, "meshes[0].positions[" + std::to_string(at) + "]");
        mesh.positions[at] = Vec3f(0);
        mesh.triangles[at][trial % 3] = count;
        expect_fault(scene, "meshes[0].triangles[" + std::to_string(at) + "]");
        mesh.triangles[at][trial % 3] = count - 1;
    }
    EXPECT_NO_THROW(validate(scene));
}

}  // namespace
}  // namespace halation
