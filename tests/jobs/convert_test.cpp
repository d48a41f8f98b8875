#include <halation/convert.h>
#include <halation/error.h>
#include <halation/info.h>

#include <gmock/gmock.h>

#include <cstring>
#include <random>

#include "animate/state.h"
#include "image/codecs.h"
#include "support/atlas_checks.h"
#include "support/scenes.h"
#include "support/scratch.h"

namespace halation {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

std::string text_of(const fs::path& file) {
    const Buffer<std::byte> bytes = read_file(file);
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

Mesh triangle() { return {.positions = {{0, 0, 0}, {2, 0, 0}, {0, 1, 0}}, .triangles = {{0, 1, 2}}}; }

double signed_volume(const Scene& scene) {
    double volume = 0;
    for (const Mesh& mesh : scene.meshes) {
        for (const auto& [a, b, c] : mesh.triangles)
            volume += dot(mesh.positions[a], cross(mesh.positions[b], mesh.positions[c])) / 6;
    }
    return volume;
}

class Convert : public testing::Test {
protected:
    Scene through(const Scene& scene, std::string_view name) {
        warnings = save(scene, scratch / name).warnings;
        return load(scratch / name);
    }

    static Rgba8 texel(const Scene& scene, const std::optional<Texture>& texture) {
        return decode_image(scene.images.at(texture.value().image).bytes).image.at(0, 0);
    }

    Scratch scratch;
    std::vector<std::string> warnings;
};

TEST_F(Convert, ObjIsAsWorkedByHand) {
    Mesh quad{.positions = {{0, 0, 0}, {2, 0, 0}, {2, 0.1f, 0}, {0, 1, 0}},
              .uv_sets = {{{0, 1}, {1, 1}, {1, 0.25f}, {0, 0}}},
              .triangles = {{0, 1, 2}, {0, 2, 3}},
              .lines = {{0, 2}},
              .polygon_sizes = {4},
              .polygon_vertices = {0, 1, 2, 3}};
    Scene scene = scene_of(quad, {.name = "../a b\nKd 1 0 0"}, scaling({-1, 1, 1}));
    scene.nodes[0].name = "lid\nv 9 9 9\\";
    EXPECT_THAT(save(scene, scratch / "my lid.obj").files,
                ElementsAre(scratch / "my lid.obj", scratch / "my_lid.mtl"));
    EXPECT_EQ(text_of(scratch / "my lid.obj"),
              "# Written by halation\nmtllib my_lid.mtl\no lid_nv_9_9_9_\n"
              "v 0 0 0\nv -2 0 0\nv -2 0.1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 0.75\nvt 0 1\n"
              "usemtl ../a_b_nKd_1_0_0\nf 4/4 3/3 2/2 1/1\nl 1 3\n");
}

TEST_F(Convert, StlIsAsWorkedByHand) {
    save(scene_of(triangle(), {}), scratch / "a.stl");
    const std::string bytes = text_of(scratch / "a.stl");
    ASSERT_EQ(bytes.size(), 134);
    EXPECT_EQ(bytes.substr(80, 4), std::string("\1\0\0\0", 4));
    std::array<float, 12> facet{};
    std::memcpy(facet.data(), &bytes[84], sizeof facet);
    EXPECT_THAT(facet, ElementsAre(0, -1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1));  // +Y has become +Z.
}

TEST_F(Convert, FlatteningKeepsEverySolidRightSideOut) {
    const Mesh corner{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                      .triangles = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
    std::mt19937 random(3);
    const auto number = [&] { return std::uniform_real_distribution(-2.0, 2.0)(random); };
    const auto vector = [&] { return Vec3d{number(), number(), number()}; };
    Scene scene = scene_of(corner, {});
    double volume = 0;
    for (int i = 0; i < 30; ++i) {
        scene.nodes[0].copies.emplace_back(Mat3d{vector(), vector(), vector()});
        volume += std::abs(determinant(scene.nodes[0].copies.back())) / 6;
    }
    for (const char* name : {"a.obj", "a.ply", "a.stl"})
        EXPECT_NEAR(signed_volume(through(scene, name)), volume, 1e-4) << name;
    EXPECT_EQ(info(through(scene, "a.glb")).triangles, 120);
}

TEST_F(Convert, ThePictureStaysTheSame) {
    Scene scene;
    Material painted{
        .color = {0.5f, 0.5f, 0.5f},
        .color_texture = add_texture(
            scene, image_of(2, {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {90, 90, 90, 255}}))};
    painted.color_texture->uv_transform = {0, -2, 1.5f, 0, 0.25f, 0.5f};
    add_object(scene, square_mesh(), painted, translation({2, 0, 0}) * rotation({1, 0, 0}, 1));
    Mesh ball = sphere_mesh(2);
    ball.normals.clear();
    add_object(scene, ball, {.color = {0.8f, 0.4f, 0.1f}, .metallic = 1, .roughness = 0.6f},
               scaling({-1, 1, 1}));
    ball.flat = true;
    add_object(scene, ball, {}, translation({0, 0, 2}));
    scene.up = Axis::z;

    RenderOptions options;
    options.size = {64, 64};
    const LinearImage original = linear(scene, options);
    for (const char* name : {"a.glb", "a.obj"}) {
        const LinearImage converted = linear(through(scene, name), options);
        EXPECT_THAT(warnings, IsEmpty());
        double sum = 0;
        for (size_t i = 0; i < original.pixels.size(); ++i)
            sum += distance(original.pixels[i], converted.pixels[i]);
        EXPECT_LT(sum / double(original.pixels.size()), 1e-3) << name;
    }
}

TEST_F(Convert, FarOriginsStayPrecise) {
    Mesh survey = triangle();
    survey.origin = {4500000.125, 12.5, -700000.001};
    for (const char* name : {"a.glb", "a.obj", "a.ply"})
        EXPECT_LT(
            distance(info(through(scene_of(survey, {}), name)).bounds.max, survey.origin + Vec3d(2, 1, 0)),
            1e-6)
            << name;
    EXPECT_EQ(info(through(scene_of(survey, {}), "a.stl")).bounds.size(), Vec3d(2, 0, 1));
    EXPECT_THAT(warnings, Contains(HasSubstr("4500001.125")));
}

TEST_F(Convert, GlbKeepsWhatMovesAndWhatLooks) {
    Mesh mesh = triangle();
    mesh.attributes = {{"heat", 1, {1, 2, 3}}};
    mesh.morph_targets = {{.name = "tall", .positions = {{0, 0, 0}, {0, 0, 0}, {0, 4, 0}}}};
    for (uint32_t i = 0; i < 15; ++i) mesh.influences.push_back({i % 5, 0.2f});
    Scene scene = scene_of(mesh, {});
    scene.nodes[0].morph_weights = {0.5f};
    scene.nodes[0].skin = 0;
    scene.nodes.resize(6);
    scene.nodes[5].transform = translation({0, 0, 10});
    scene.skins = {{{1, 2, 3, 4, 5}, std::vector(5, Mat4d(1))}};
    scene.cameras = {{.name = "a \"b\"", .node = 5, .fov = 50, .aspect = 1.5},
                     {.node = 5, .ortho = true, .height = 7, .aspect = 2}};
    scene.lights = {{.node = 1, .kind = LightKind::spot, .intensity = 9, .range = 3}};
    scene.nodes.push_back(
        {.meshes = {1}, .copies = {translation({1, 0, 0}), scaling({-1, 2, 3})}, .visible = false});
    scene.meshes.push_back({.positions = {{0, 0, 0}, {1, 0, 0}}, .lines = {{0, 1}}, .points = {1}});

    const Scene copy = through(scene, "a.glb");
    EXPECT_THAT(warnings, IsEmpty());
    EXPECT_THAT(copy.warnings, IsEmpty());
    EXPECT_LT(distance(info(copy).bounds.max, Vec3d(2, 3, 2)), 1e-5);
    EXPECT_EQ(copy.meshes.at(0).morph_targets.at(0).name, "tall");
    EXPECT_THAT(copy.meshes[0].attributes.at(0).values, ElementsAre(1, 2, 3));
    EXPECT_EQ(copy.meshes.at(1).points.size() + copy.meshes.at(2).lines.size(), 2);
    EXPECT_FALSE(copy.nodes.back().visible);
    EXPECT_LT(distance(transform_point(copy.nodes.back().copies.at(1), Vec3d(1)), Vec3d(-1, 2, 3)), 1e-5);
    EXPECT_EQ(copy.cameras.at(0).name, "a \"b\"");
    EXPECT_DOUBLE_EQ(copy.cameras[0].fov, 50);
    EXPECT_EQ(copy.cameras.at(1).height, 7);
    EXPECT_EQ(copy.cameras[0].aspect, 1.5);
    EXPECT_EQ(copy.cameras[1].aspect, 2);
    EXPECT_EQ(copy.lights.at(0).range, 3);

    EXPECT_LT(distance(info(through(scene, "a.obj")).bounds.max, Vec3d(2, 3, 2)), 1e-5);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("attributes"), HasSubstr("cameras"), HasSubstr("hidden"),
                                      HasSubstr("skins")));
}

TEST_F(Convert, GlbKeepsALightsColourWithinOne) {
    Scene scene = scene_of(triangle(), {});
    scene.lights = {{.color = {2, 1, 0.5f}, .intensity = 3}};
    scene.animations = {{.tracks = {{Subject::light, 0, "color", Interpolation::step, {0}, {1, 2, 0}},
                                    {Subject::light, 0, "intensity", Interpolation::step, {0}, {5}}}}};
    const Scene copy = through(scene, "a.glb");
    EXPECT_EQ(copy.lights.at(0).color, Vec3f(1, 0.5f, 0.25f));
    EXPECT_EQ(copy.lights[0].intensity, 6);
    const Light later = state_at(copy, Moment{}).lights[0];
    EXPECT_EQ(later.color, Vec3f(0.5f, 1, 0));
    EXPECT_EQ(later.intensity, 10);
}

TEST_F(Convert, GlbKeepsEveryLayerAndPacksChannels) {
    constexpr std::array factors{&Material::alpha,
                                 &Material::metallic,
                                 &Material::roughness,
                                 &Material::specular,
                                 &Material::sheen_roughness,
                                 &Material::transmission,
                                 &Material::thickness,
                                 &Material::dispersion,
                                 &Material::clearcoat,
                                 &Material::clearcoat_roughness,
                                 &Material::anisotropy,
                                 &Material::anisotropy_rotation,
                                 &Material::iridescence,
                                 &Material::iridescence_min_thickness,
                                 &Material::attenuation_distance};
    Scene scene;
    const auto map = [&](Rgba8 color) { return add_texture(scene, image_of(1, {color})); };
    Material material{.solid = true,
                      .attenuation_color = Vec3f(0.5f),
                      .emission = {8, 4, 0},
                      .alpha_mode = AlphaMode::blend,
                      .color_texture = map({10, 20, 30, 255}),
                      .alpha_texture = map({70, 70, 70, 255}),
                      .alpha_from_grey = true,
                      .metallic_texture = map({0, 0, 50, 255}),
                      .roughness_texture = map({0, 60, 0, 255}),
                      .normal_texture = map({99, 99, 99, 255})};
    for (size_t i = 0; i < factors.size(); ++i) material.*factors[i] = float(i + 1) / 20;
    add_object(scene, square_mesh(), material);

    const Scene copy = through(scene, "a.glb");
    const Material& read = copy.materials.at(0);
    for (size_t i = 0; i < factors.size(); ++i) EXPECT_EQ(read.*factors[i], float(i + 1) / 20) << i;
    EXPECT_EQ(read.emission, Vec3f(8, 4, 0));
    EXPECT_EQ(texel(copy, read.color_texture), (Rgba8{10, 20, 30, 70}));
    EXPECT_EQ(texel(copy, read.metallic_texture), (Rgba8{255, 60, 50, 255}));
    EXPECT_EQ(texel(copy, read.normal_texture), (Rgba8{128, 128, 255, 255}));  // Level heights.
    EXPECT_TRUE(warnings.empty());
}

TEST_F(Convert, PlyKeepsQuadsColoursAndAttributes) {
    Mesh quad{.positions = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}},
              .attributes = {{"x", 1, {1, 2, 3, 4}}},
              .triangles = {{0, 1, 2}, {0, 2, 3}},
              .polygon_sizes = {4},
              .polygon_vertices = {0, 1, 2, 3}};
    Scene scene = scene_of(quad, {.color = {1, 0.2158605f, 0}});  // 128 in sRGB.
    const Mesh copy = through(scene, "a.ply").meshes.at(0);
    EXPECT_THAT(warnings, IsEmpty());
    EXPECT_THAT(copy.polygon_sizes, ElementsAre(4));
    EXPECT_NEAR(copy.colors.at(0).g, 0.2158605f, 1e-6);
    EXPECT_THAT(copy.attributes.at(0).values, ElementsAre(1, 2, 3, 4));

    add_object(scene, triangle(), {});
    EXPECT_EQ(info(through(scene, "a.ply")).triangles, 3);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("cut into triangles")));
}

TEST_F(Convert, PlyKeepsItsUpAxis) {
    Scene scene = scene_of(triangle(), {});
    for (const Axis up : {Axis::y, Axis::z}) {
        scene.up = up;
        EXPECT_EQ(through(scene, "a.ply").up, up);
    }
}

TEST_F(Convert, WarnsOfAnimationsThatItLeavesOut) {
    through(load(scratch.write("a.gltf", R"({"asset": {"version": "2.0"}, "animations": [{}]})")), "a.glb");
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("animations")));
}

TEST_F(Convert, ReplacesNoFileButTheOneNamed) {
    const std::string model = "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    const fs::path input = scratch.write("in.obj", model);
    fs::create_symlink(input, scratch / "link.obj");
    for (const char* name : {"in.obj", "./in.obj", "link.obj"})
        EXPECT_THAT(run(ConvertJob{input, scratch / name}).error.value_or(""), HasSubstr("will not replace"))
            << name;
    EXPECT_EQ(text_of(input), model);

    scratch.write("out.mtl", "mine");
    for (int time = 0; time < 2; ++time)
        EXPECT_THAT(run(ConvertJob{input, scratch / "out.obj"}).outputs,
                    ElementsAre(scratch / "out.obj", scratch / "out_2.mtl"));
    EXPECT_EQ(text_of(scratch / "out.mtl"), "mine");
}

TEST_F(Convert, UnwrappingGivesTheFirstUvsToAModelWithoutTextures) {
    const fs::path input = scratch.write("in.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n");
    for (const char* name : {"out.obj", "out.ply", "out.glb"}) {
        const Report report =
            run(ConvertJob{.input = input, .output = scratch / name, .unwrap = AtlasOptions{}});
        EXPECT_THAT(report.warnings, IsEmpty());
        const Scene scene = load(scratch / name);
        ASSERT_EQ(scene.meshes.at(0).uv_sets.size(), 1U) << name;
        const std::vector<Vec2f>& uvs = scene.meshes[0].uv_sets[0];
        EXPECT_NEAR(distance(uvs.at(0), uvs.at(2)), std::sqrt(2), 0.03) << name;
    }
    ConvertJob again{.input = scratch / "out.obj", .output = scratch / "again.obj", .unwrap = AtlasOptions{}};
    EXPECT_THAT(run(again).warnings, ElementsAre(HasSubstr("replaces")));
    again.output = scratch / "again.stl";
    EXPECT_THROW((void)run(again), std::invalid_argument);
}

TEST_F(Convert, UnwrappingKeepsTheUvsOfTextures) {
    Scene scene = scene_of(triangle(), {});
    scene.meshes[0].uv_sets = {{{0, 0}, {5, 0}, {0, 5}}};
    scene.materials[0].color_texture = add_texture(scene, ColorImage(1, 1));
    save(scene, scratch / "in.glb");
    ConvertJob job{.input = scratch / "in.glb", .output = scratch / "out.glb", .unwrap = AtlasOptions{}};
    EXPECT_EQ(run(job).error, std::nullopt);
    EXPECT_THAT(load(job.output).meshes.at(0).uv_sets,
                ElementsAre(scene.meshes[0].uv_sets[0], testing::SizeIs(3)));
    job.output = scratch / "out.obj";
    EXPECT_THAT(run(job).error.value_or(""), HasSubstr("only .glb holds a second set"));
    EXPECT_FALSE(fs::exists(job.output));
}

TEST(Unwrapping, FillsTheAtlasOfRealModelsWithoutOverlaps) {
    const auto corpus = corpus_folder();
    if (!corpus) GTEST_SKIP();
    for (const char* name :
         {"meshes/stanford-bunny.obj", "meshes/lucy_100k_binary.ply", "scenes/dream_apartment.glb"}) {
        SCOPED_TRACE(name);
        const Scene scene = load(*corpus / name);
        std::vector<AtlasInput> inputs;
        inputs.reserve(scene.meshes.size());
        for (const Mesh& mesh : scene.meshes) inputs.push_back({&mesh});
        const Atlas atlas = unwrap(inputs);
        EXPECT_GT(atlas.used, 0.6);
        atlas_checks::expect_sound(atlas, {});
    }
}

TEST_F(Convert, AFailureLeavesNothing) {
    const fs::path input = scratch.write("in.obj", "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    EXPECT_THAT(
        run(ConvertJob{.input = input, .output = scratch / "a.obj", .strict = true}).error.value_or(""),
        HasSubstr("warning"));
    fs::create_directories(scratch / "b.obj/full");
    EXPECT_TRUE(run(ConvertJob{input, scratch / "b.obj"}).error);
    EXPECT_THROW((void)run(ConvertJob{input, scratch / "a.fbx"}), std::invalid_argument);

    Scene forest = scene_of(triangle(), {});
    forest.meshes[0].triangles.resize(30'000);
    forest.nodes[0].copies.resize(10'000, Mat4d(1));
    EXPECT_THAT([&] { save(forest, scratch / "a.stl"); },
                ThrowsMessage<FileError>(HasSubstr("300000000 triangles")));
    EXPECT_EQ(std::distance(fs::directory_iterator(scratch.folder()), {}), 2);
}

}  // namespace
}  // namespace halation
