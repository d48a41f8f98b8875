#include <gmock/gmock.h>
#include <halation/compose.h>
#include <halation/load.h>

#include "support/scenes.h"

namespace halation {
namespace {

using enum PatternKind;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::vector<RampStop> black_to_white{{0, Vec3f(0)}, {1, Vec3f(1)}};

RenderOptions pattern_options(Renderer renderer, int size) {
    RenderOptions options = renderer == Renderer::path ? path_options(size, 16) : plain_options(size);
    options.renderer = renderer;
    return options;
}

Material showing(const Pattern& pattern) {
    Material material = unlit(Vec3f(1));
    material.patterns = {pattern};
    return material;
}

LinearImage picture_of(const Pattern& pattern, int size) {
    return linear(scene_of(square_mesh(), showing(pattern)), plain_options(size));
}

// In floats. value(u, v) is taken at the middle of each texel.
Texture add_floats(Scene& scene, int width, int height, const auto& value) {
    LinearImage image(width, height);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x)
            image.at(x, y) = {Vec3f(value((x + 0.5) / width, (y + 0.5) / height)), 1};
    }
    const std::string file = encode(image, "npy");
    const auto bytes = std::as_bytes(std::span(file));
    scene.images.push_back({"floats", {bytes.begin(), bytes.end()}});
    return {.image = uint32_t(scene.images.size() - 1)};
}

// The root mean square of the green channel's difference from a larger picture's, once that is shrunk.
double error_from(const LinearImage& image, const LinearImage& larger) {
    const int times = larger.width / image.width;
    double sum = 0;
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            double mean = 0;
            for (int i = 0; i < times * times; ++i)
                mean += larger.at(x * times + i % times, y * times + i / times).g;
            sum += std::pow(mean / (times * times) - image.at(x, y).g, 2);
        }
    }
    return std::sqrt(sum / double(image.pixels.size()));
}

TEST(Pattern, AGradientFollowsItsRampInEveryRendererAndSpace) {
    for (const PatternSpace space : {PatternSpace::object, PatternSpace::world, PatternSpace::uv}) {
        const Scene scene =
            scene_of(square_mesh(), showing({.kind = gradient,
                                             .space = space,
                                             .size = Vec3f(space == PatternSpace::uv ? 1 : 2),
                                             .axis = {1, 0, 0},
                                             .ramp = {{0.25f, {1, 0, 0}}, {0.75f, {0, 0, 1}}}}));
        for (const Renderer renderer : renderers) {
            const LinearImage image = linear(scene, pattern_options(renderer, 8));
            EXPECT_LT(largest_difference(image.at(0, 3), Vec4f(1, 0, 0, 1)), 5e-3);
            EXPECT_LT(largest_difference(image.at(3, 6), Vec4f(0.625, 0, 0.375, 1)), 5e-3) << int(renderer);
            EXPECT_LT(largest_difference(image.at(7, 3), Vec4f(0, 0, 1, 1)), 5e-3);
        }
    }
}

TEST(Pattern, ACheckerIsBoxFilteredEvenOnAFaceBetweenItsCubes) {
    Pattern pattern{.kind = checker, .ramp = black_to_white};
    const LinearImage image = picture_of(pattern, 4);
    EXPECT_NEAR(image.at(3, 0).g, 1, 5e-3);  // Cube (0, 0, -1).
    EXPECT_NEAR(image.at(0, 0).g, 0, 5e-3);
    pattern.position.x = 0.125;  // Now a quarter of the third column is in the cube before.
    EXPECT_NEAR(picture_of(pattern, 4).at(2, 0).g, 0.75, 5e-3);
}

TEST(Pattern, NoiseHasItsMeanAndDeviation) {
    const LinearImage image = picture_of({.size = Vec3f(0.15f), .octaves = 1, .ramp = black_to_white}, 256);
    double variance = 0;
    for (const Vec4f& pixel : image.pixels)
        variance += std::pow(pixel.g - 0.5, 2) / double(image.pixels.size());
    EXPECT_NEAR(mean_of(image).g, 0.5, 0.015);
    EXPECT_NEAR(std::sqrt(variance), 0.17, 0.012);
}

// A sample at each pixel's middle would be off by about the pattern's own deviation.
TEST(Pattern, FineDetailNeitherAliasesNorChangesTheMeanColour) {
    for (const PatternKind kind : {checker, noise, clouds, marble, wood}) {
        const Pattern pattern{.kind = kind, .size = Vec3f(kind == wood ? 0.31f : 0.047f)};
        const LinearImage small = picture_of(pattern, 8), large = picture_of(pattern, 256);
        EXPECT_LT(error_from(small, large), 0.05) << int(kind);
        EXPECT_NEAR(mean_of(small).g, mean_of(large).g, 0.025) << int(kind);
    }
}

TEST(Pattern, SticksToItsObjectInSceneUnitsOrStaysInTheWorld) {
    const LinearImage before = picture_of({.kind = marble}, 16);
    Mesh in_millimetres = square_mesh();
    for (Vec3f& position : in_millimetres.positions) position *= 1000;
    const Mat4d moved = translation({5, 2, 0});
    RenderOptions options = plain_options(16);
    options.eye = Vec3d(5, 2, 1), options.target = Vec3d(5, 2, 0);
    const auto seen = [&](const Pattern& pattern) {
        return linear(scene_of(in_millimetres, showing(pattern), moved * scaling(Vec3d(1e-3))), options);
    };
    EXPECT_LT(largest_difference(seen({.kind = marble}), before), 2e-3);
    EXPECT_GT(largest_difference(seen({.kind = marble, .space = PatternSpace::world}), before), 0.1);
    EXPECT_LT(largest_difference(seen({.kind = marble, .space = PatternSpace::world, .position = {5, 2, 0}}),
                                 before),
              2e-3);
}

TEST(Pattern, ShowsOnImplicitShapesAndPoints) {
    const Material material = showing({.kind = gradient, .size = Vec3f(2), .axis = {0, 0, 1}});
    Scene ball;
    add_shape(ball, {shape::Sphere{0.5}}, {&material, 1});
    const Scene point = scene_of({.positions = {{0, 0, 0.5}, {9, 9, 0.5}}, .points = {0, 1}}, material,
                                 translation({0, 0, -1}));
    for (const Renderer renderer : renderers) {
        RenderOptions options = pattern_options(renderer, 15);
        options.point_size = 5;
        EXPECT_NEAR(center_of(linear(ball, options)).g, 0.75, 5e-3) << int(renderer);
        EXPECT_NEAR(center_of(linear(point, options)).g, 0.75, 5e-3) << int(renderer);
    }
}

TEST(Pattern, DriftsWithTimeThoughTheSceneHasNoAnimation) {
    const Scene scene =
        scene_of(square_mesh(), showing({.kind = gradient, .size = Vec3f(4), .velocity = {0, 1, 0}}));
    RenderOptions options = plain_options(3);
    options.time = 1;
    EXPECT_NEAR(center_of(linear(scene, options)).g, 0.25, 1e-3);
    EXPECT_NEAR(center_of(linear(posed(scene, {0, 1}), plain_options(3))).g, 0.25, 1e-3);

    LiveScene live(scene);
    live.set_time(Moment{0, -1});
    EXPECT_NEAR(center_of(live.render({}, plain_options(3), Pixels::linear).linear).g, 0.75, 1e-3);

    options.time.reset(), options.fps = 2, options.duration = 1.5;
    std::vector<float> seen;
    render_frames(live, options, Pixels::linear,
                  [&](size_t /*number*/, const Frame& frame) { seen.push_back(center_of(frame.linear).g); });
    EXPECT_THAT(seen, testing::Pointwise(testing::FloatNear(1e-3f), {0.5f, 0.375f, 0.25f}));

    options = path_options(3, 64), options.time = 0, options.shutter = 1;
    EXPECT_NEAR(center_of(linear(scene, options)).g, 0.375, 5e-3);
}

TEST(Pattern, AVolumeIsFilteredBetweenItsSlicesAndShrinksToItsMean) {
    Scene scene;
    const auto by_slice = [](double /*u*/, double v) { return std::array{0.0, 0.2, 1.0}.at(size_t(3 * v)); };
    Pattern pattern{.kind = volume, .size = Vec3f(3), .position = {0, 0, -0.25f}};
    pattern.image = add_floats(scene, 2, 6, by_slice).image;
    add_object(scene, square_mesh(), showing(pattern));
    for (const Renderer renderer : renderers)
        EXPECT_NEAR(center_of(linear(scene, pattern_options(renderer, 8))).g, 0.75 * 0.2 + 0.25, 3e-3);
    scene.materials[0].patterns[0].size = Vec3f(0.01f);
    EXPECT_NEAR(center_of(linear(scene, plain_options(8))).g, 0.4, 3e-3);
}

TEST(Pattern, RoughnessMetalAndGlowAreAsIfTheyWereGiven) {
    Material plain{.metallic = 0.5f, .roughness = 0.5f, .emission = Vec3f(0.5f)},
        patterned{.metallic = 1, .roughness = 1, .emission = Vec3f(1)};
    for (const PatternTarget target :
         {PatternTarget::roughness, PatternTarget::metallic, PatternTarget::emission})
        patterned.patterns.push_back({.target = target, .ramp = {{0, Vec3f(0.5f)}, {1, Vec3f(0.5f)}}});
    for (const Renderer renderer : renderers) {
        const auto seen = [&](const Material& material) {
            Scene scene = scene_of(square_mesh(), material);
            add_object(scene, square_mesh(), {}, translation({0.5, 0, 0}) * rotation({0, 1, 0}, -1.5));
            add_light(scene, {.intensity = 2}, {0, 0, 1});
            return mean_of(linear(scene, pattern_options(renderer, 24)));
        };
        EXPECT_LT(largest_difference(seen(plain), seen(patterned)), 5e-3) << int(renderer);
    }
}

LinearImage under_a_low_sun(Scene scene, Renderer renderer, double eye = 1) {
    add_light(scene, {.kind = LightKind::sun, .intensity = std::numbers::pi_v<float>}, {2, 1, 2 * eye});
    RenderOptions options = pattern_options(renderer, 32);
    options.eye = Vec3d(0, 0, eye), options.bounces = 0;
    if (renderer != Renderer::path) options.shadows = Switch::off;
    return linear(scene, options);
}

double waves(double u, double v) {
    return 0.5 + 0.25 * (std::sin(2 * std::numbers::pi * u) + std::cos(4 * std::numbers::pi * v));
}

TEST(Bump, ShadesAsTheDisplacedSurfaceDoesFromEitherSide) {
    constexpr uint32_t side = 64;
    constexpr float height = 0.03f;
    Mesh displaced;
    for (uint32_t i = 0; i < (side + 1) * (side + 1); ++i) {
        const uint32_t column = i % (side + 1), row = i / (side + 1);
        const double u = double(column) / side, v = double(row) / side;
        displaced.positions.emplace_back(2.2 * u - 1.1, 1.1 - 2.2 * v, height * (waves(u, v) - 0.5));
        if (column == side || row == side) continue;
        displaced.triangles.insert(displaced.triangles.end(),
                                   {{i, i + side + 1, i + 1}, {i + 1, i + side + 1, i + side + 2}});
    }
    Scene bumped = scene_of(square_mesh(), lambert(Vec3f(1)), scaling(Vec3d(1.1)));
    bumped.materials[0].bump_texture = add_floats(bumped, 32, 32, waves);
    bumped.materials[0].bump_height = height;
    for (const double eye : {1, -1}) {
        const LinearImage truth =
            under_a_low_sun(scene_of(displaced, lambert(Vec3f(1))), Renderer::raster, eye);
        EXPECT_GT(largest_difference(truth.at(16, 12), truth.at(0, 4)), 0.03);
        for (const Renderer renderer : renderers)
            EXPECT_LT(error_from(under_a_low_sun(bumped, renderer, eye), truth), 2e-3)
                << int(renderer) << eye;
    }
}

TEST(Bump, AGradientTiltsTheNormalByItsSlope) {
    Material material = lambert(Vec3f(1));
    material.patterns = {
        {.kind = gradient, .target = PatternTarget::bump, .size = Vec3f(4), .axis = {1, 0, 0}}};
    material.bump_height = -3;  // So the normal is (0.6, 0, 0.8), and the sun is at (2, 1, 2) / 3.
    for (const Renderer renderer : renderers)
        EXPECT_NEAR(center_of(under_a_low_sun(scene_of(square_mesh(), material), renderer)).g, 2.8 / 3, 5e-3);
}

TEST(Bump, AnMtlFilesGreyMapIsAHundredthOfItsWidthHigh) {
    Scratch folder;
    ColorImage grey(32, 32);
    for (int i = 0; i < 32 * 32; ++i) {
        const int row = i / 32;
        const auto level = uint8_t(std::lround(255 * waves((i % 32 + 0.5) / 32, (row + 0.5) / 32)));
        grey.pixels[i] = {level, level, level, 255};
    }
    save(grey, folder / "grey.png");
    folder.write("a.mtl", "newmtl a\nKd 1 1 1\nillum 1\nbump -bm 2 grey.png\n");
    const Scene read = load(folder.write("a.obj",
                                         "mtllib a.mtl\nusemtl a\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
                                         "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"));
    Scene bumped = scene_of(square_mesh(), lambert(Vec3f(1)));
    bumped.materials[0].bump_texture = add_floats(bumped, 32, 32, waves);
    bumped.materials[0].bump_height = 0.04f;
    const LinearImage truth = under_a_low_sun(bumped, Renderer::raster);
    EXPECT_LT(error_from(under_a_low_sun(read, Renderer::raster), truth), 8e-3);
    EXPECT_TRUE(save(read, folder / "a.glb").warnings.empty());
    EXPECT_LT(error_from(under_a_low_sun(load(folder / "a.glb"), Renderer::raster), truth), 8e-3);
}

TEST(Decal, PaintsWhatFacesItWithinItsBoxAndFollowsItsNode) {
    Mesh bare = square_mesh();
    bare.uv_sets.clear();
    Scene scene = scene_of(bare, unlit({0, 0, 1}));
    Texture picture =
        add_texture(scene, image_of(1, {{255, 0, 0, 255}, {255, 0, 0, 255}, {0, 255, 0, 0}, {0, 255, 0, 0}}));
    scene.nodes.emplace_back();
    scene.decals = {{.node = 1, .image = picture.image, .size = {1, 2, 1}, .alpha = 0.5f}};
    const Vec4f blue(0, 0, 1, 1), painted(0.5, 0, 0.5, 1);
    for (const Renderer renderer : renderers) {
        const auto seen = [&](const Mat4d& transform, int x, int y) {
            scene.nodes[1].transform = transform;
            return linear(scene, pattern_options(renderer, 16)).at(x, y);
        };
        EXPECT_LT(largest_difference(seen(Mat4d(1), 8, 2), painted), 1e-3) << int(renderer);
        EXPECT_LT(largest_difference(seen(Mat4d(1), 8, 13), blue), 1e-3);
        EXPECT_LT(largest_difference(seen(Mat4d(1), 14, 2), blue), 1e-3);
        EXPECT_LT(largest_difference(seen(translation({0.7, 0, 0.4}), 14, 2), painted), 1e-3);
        EXPECT_LT(largest_difference(seen(translation({0, 0, 0.5}), 8, 2), painted), 1e-3);
        EXPECT_LT(largest_difference(seen(translation({0, 0, 0.6}), 8, 2), blue), 1e-3);
        EXPECT_LT(largest_difference(seen(rotation({0, 1, 0}, std::numbers::pi), 8, 2), blue), 1e-3);
    }
}

TEST(LightMap, ReplacesAllDiffuseLightInEveryRenderer) {
    Mesh mesh = square_mesh();
    mesh.uv_sets.emplace_back(4, Vec2f(0.75f, 0.5f));
    Scene scene = scene_of(mesh, lambert({0.5f, 0.25f, 1}));
    Material& material = scene.materials[0];
    material.light_texture =
        add_floats(scene, 2, 1, [](double u, double /*v*/) { return u < 0.5 ? 5000 : 3; });
    material.light_texture->uv_set = 1, material.light_intensity = 2;
    add_light(scene, {.intensity = 9}, {0, 0, 1});
    const auto error = [&](RenderOptions options) {
        options.env = Vec3d(1);
        return largest_difference(center_of(linear(scene, options)), Vec4f(3, 1.5, 6, 1));
    };
    for (const Renderer renderer : renderers)
        EXPECT_LT(error(pattern_options(renderer, 4)), 0.02) << int(renderer);
    RenderOptions classic = plain_options(4);
    classic.shading = Shading::phong;
    EXPECT_LT(error(classic), 0.02);
    material.unlit = true;
    EXPECT_LT(error(plain_options(4)), 0.02);
}

// In a closed room that sends out 2 nits everywhere, a grey ball sends out half that.
TEST(LightMap, LightsOtherSurfacesInThePathTracer) {
    Scene scene = scene_of(sphere_mesh(1), lambert(Vec3f(1)), scaling(Vec3d(4)));
    scene.materials[0].light_texture = add_floats(scene, 1, 1, [](double /*u*/, double /*v*/) { return 2; });
    add_object(scene, sphere_mesh(3), lambert(Vec3f(0.5f)), scaling(Vec3d(0.7)));
    EXPECT_NEAR(center_of(linear(scene, path_options(5, 16))).g, 1, 0.03);
}

class PatternFile : public testing::Test {
protected:
    void SetUp() override { save(image_of(2, {{255, 0, 0, 255}, {255, 0, 0, 255}}), folder / "red.png"); }
    Scene read(const std::string& text) { return load(folder.write("a.toml", text)); }

    Scratch folder;
};

TEST_F(PatternFile, ItsThingsSurviveJoiningAndAreWarnedOfInConversion) {
    const Scene one = read(R"(
        camera = [{ eye = [0, 0, 9] }, { name = "side", eye = [9, 0, 0] }]
        [[object]]
        shape = "sphere"
        radius = 2
        position = [5, 0, 0]
        decal = { file = "red.png", position = [0, 0, 2], size = 3 }
        material.patterns = ["wood", { kind = "volume", file = "red.png", slices = 1, target = "metallic" }]
        material.emission_texture = { camera = "side", size = [8, 4] })");
    EXPECT_EQ(one.materials[0].color, Vec3f(1));
    EXPECT_EQ(one.materials[0].metallic, 1);
    EXPECT_THAT(info(one).patterns, testing::ElementsAre("volume", "wood"));
    EXPECT_EQ(one.decals.at(0).size, Vec3f(3, 1.5, 3));
    Mat4d to_world(1);
    for (std::optional<uint32_t> node = one.decals[0].node; node; node = one.nodes[*node].parent)
        to_world = one.nodes[*node].transform * to_world;
    EXPECT_EQ(to_world, translation({5, 0, 2}));

    Scene two = one;
    append(two, one);
    drop_unused(two);
    const Material& second = two.materials.at(1);
    EXPECT_EQ(two.images[second.emission_texture->image].picture->camera, 3U);
    EXPECT_EQ(two.cameras.at(3).name, "side");
    EXPECT_EQ(two.decals.at(1).image, second.patterns[1].image);
    EXPECT_NE(two.decals[1].image, two.decals[0].image);
    EXPECT_EQ(two.decals[1].node, one.decals[0].node + one.nodes.size() + 1);
    EXPECT_THAT(
        save(two, folder / "a.glb").warnings,
        testing::IsSupersetOf({HasSubstr("decals"), HasSubstr("patterns"), HasSubstr("camera's picture")}));
}

TEST_F(PatternFile, MistakesAreNamed) {
    for (const auto& [keys, message] : std::initializer_list<std::pair<std::string, std::string>>{
             {R"(patterns = "marbel")", R"(did you mean "marble")"},
             {R"(patterns = { size = 2 })", R"(needs "kind")"},
             {R"(patterns = { kind = "volume", file = "red.png" })", "slices must be given"},
             {R"(patterns = { kind = "noise", ramp = [0, 2] })", "from 0 to 1"},
             {R"(patterns = { kind = "noise", ramp = [{ at = 1, color = 0 }, { at = 0, color = 1 }] })",
              "rising"},
             {R"(color_texture = { camera = "door" })", R"(no camera "door")"},
             {R"(bump_texture = { camera = "door" })", "cannot be a bump map"}}) {
        const std::string text = "[[object]]\nshape = \"box\"\nmaterial." + keys;
        EXPECT_THAT([&] { (void)read(text); },
                    ThrowsMessage<FileError>(AllOf(HasSubstr("line 3"), HasSubstr(message))));
    }
    EXPECT_THAT([] { (void)picture_of({.size = Vec3f(0)}, 1); },
                ThrowsMessage<std::invalid_argument>(HasSubstr("materials[0].patterns[0].size")));
}

TEST_F(PatternFile, ACheckpointKnowsThePattern) {
    RenderOptions options = path_options(4, 2);
    options.checkpoint = folder / "samples";
    (void)linear(scene_of(square_mesh(), showing({.seed = 1})), options);
    EXPECT_THROW((void)linear(scene_of(square_mesh(), showing({.seed = 2})), options), FileError);
}

}  // namespace
}  // namespace halation
