#include <gmock/gmock.h>

#include "jobs/picture.h"
#include "support/scenes.h"

namespace halation {
namespace {

Material filled_with(Medium medium) { return {.medium = std::make_shared<Medium>(std::move(medium))}; }

std::shared_ptr<const VoxelGrid> cells_of(std::array<int, 3> size, std::vector<float> values,
                                          int channels = 1) {
    return std::make_shared<VoxelGrid>(VoxelGrid{size, channels, std::move(values)});
}

std::shared_ptr<const VoxelGrid> small_cloud(uint32_t seed = 0) {
    return std::make_shared<VoxelGrid>(make_grid(GridKind::cloud, seed, 24));
}

// A box of side 2 about the origin.
uint32_t add_filled_box(Scene& scene, const Material& material, const Mat4d& transform = Mat4d(1)) {
    const uint32_t node = add_shape(scene, {shape::Box{Vec3d(2)}}, std::array{material});
    scene.nodes[node].transform = transform;
    return node;
}

Scene box_filled_with(const Medium& medium, const Mat4d& transform = Mat4d(1)) {
    Scene scene;
    add_filled_box(scene, filled_with(medium), transform);
    return scene;
}

// Every ray goes down the Z axis, or very nearly, under an even white sky.
RenderOptions down_the_axis(int spp, Renderer renderer = Renderer::path) {
    RenderOptions options = path_options(8, spp);
    options.renderer = renderer;
    options.eye = Vec3d(0.001, 0.002, 10), options.target = Vec3d(0.001, 0.002, 0), options.fov = 0.01;
    options.env = Vec3d(1), options.background = Background::env;
    return options;
}

double miss_of_mean(const Scene& scene, const RenderOptions& options, const Vec3d& expected) {
    return largest_difference(Vec3d(mean_of(linear(scene, options))), expected);
}

TEST(Media, FollowBeersLawInEveryRenderer) {
    const Vec3d density(0.2, 0.5, 1);
    const Material ink = filled_with({.density = density, .color = Vec3f(0)});
    Scene box, ball, mirrored, inside_out, pair, ramp;
    add_filled_box(box, ink, scaling(Vec3d(1, 1, 0.5)));
    add_shape(ball, {shape::Sphere{0.75}}, std::array{ink});
    add_object(mirrored, sphere_mesh(3), ink, scaling(Vec3d(-1, 2, 0.8)));
    Mesh turned = sphere_mesh(0);
    for (Triangle& triangle : turned.triangles) std::swap(triangle[0], triangle[1]);
    add_object(inside_out, turned, ink);
    pair.nodes[add_filled_box(pair, ink, scaling(Vec3d(0.5)))].copies = {Mat4d(1), translation({0, 0, 1})};
    // A third of the way up X, and on average a half along Z.
    add_filled_box(
        ramp, filled_with({.density = density, .color = Vec3f(0), .grid = cells_of({2, 1, 2}, {0, 0, 0, 3})}),
        translation({1 / 6.0, 0, 0}));
    const std::pair<const Scene*, double> lengths[]{
        {&box, 1}, {&ball, 1.5}, {&mirrored, 1.6}, {&inside_out, 1.994}, {&pair, 2}, {&ramp, 1}};
    for (const Renderer renderer :
         {Renderer::raster, Renderer::whitted, Renderer::radiosity, Renderer::path}) {
        for (const auto& [scene, length] : lengths) {
            EXPECT_LT(miss_of_mean(*scene, down_the_axis(128, renderer), exp(-density * length)), 0.006)
                << "renderer " << int(renderer) << ", length " << length;
        }
    }
}

TEST(Media, AlphaIsWhatTheyStopAndSurfacesHideThem) {
    Scene scene = box_filled_with({.density = Vec3f(0.4f), .color = Vec3f(0)});
    for (const Renderer renderer : renderers) {
        RenderOptions options = down_the_axis(1, renderer);
        options.background = Background::transparent;
        for (const Vec4f& pixel : linear(scene, options).pixels)
            EXPECT_NEAR(pixel.a, 1 - std::exp(-0.8), 1e-4);
    }
    add_object(scene, square_mesh(), unlit(Vec3f(1)), translation({0, 0, 0.5}));
    for (const Renderer renderer : renderers) {
        RenderOptions options = down_the_axis(1, renderer);
        options.env = Sky::none;
        EXPECT_LT(miss_of_mean(scene, options, Vec3d(std::exp(-0.2))), 1e-4);
    }
}

TEST(Media, GlowAsTheClosedFormSays) {
    const Vec3d density(1e-6, 0.5, 2), emission(0.3, 0.6, 0.9);
    const Medium even{.density = density, .color = Vec3f(0), .emission = emission};
    const Medium flame{.density = Vec3f(0),
                       .emission = emission,
                       .emission_grid = cells_of({1, 1, 2}, {1, 0, 2, 0, 1, 1}, 3)};
    for (const Renderer renderer : renderers) {
        RenderOptions options = down_the_axis(256, renderer);
        options.env = Sky::none;
        EXPECT_LT(
            miss_of_mean(box_filled_with(even), options, emission * (1.0 - exp(-2.0 * density)) / density),
            0.01);
        EXPECT_LT(miss_of_mean(box_filled_with(flame), options, emission * Vec3d(1, 1, 3)), 0.01);
        options.background = Background::transparent;
        const Frame frame = render(box_filled_with(flame), options, Pixels::both);
        EXPECT_EQ(center_of(frame.linear).a, 0);
        EXPECT_EQ(frame.color.at(4, 4).a, 255);
        EXPECT_FALSE(frame.blank);
    }
}

TEST(Media, ThatAbsorbNothingVanishInAFurnace) {
    const Medium milk{.density = {6, 10, 16}, .anisotropy = 0.5f};
    const Medium cloud{.density = Vec3f(20), .anisotropy = -0.3f, .grid = small_cloud()};
    Scene overlapping = box_filled_with(cloud), glass;
    add_object(overlapping, sphere_mesh(2), filled_with({.density = {0.5f, 1, 2}}), translation({0, 0, 0.7}));
    add_object(overlapping, square_mesh(), lambert(Vec3f(1)),
               translation({0, 0, 1.2}) * rotation({1, 0, 0}, 1.5));
    Material milky = filled_with({.density = Vec3f(5)});
    milky.color = Vec3f(1), milky.transmission = 1, milky.solid = true, milky.roughness = 0.1f;
    add_shape(glass, {shape::Sphere{1}}, std::array{milky});
    int index = 0;
    for (const Scene& scene : {box_filled_with(milk), box_filled_with(cloud), overlapping, glass})
        EXPECT_LT(miss_of_mean(scene, down_the_axis(256), Vec3d(1)), 0.04) << index++;
}

// Chandrasekhar 1960, "Radiative Transfer": head-on, under an even sky, a deep medium that scatters a share w
// evenly sends back 1 - H(1) sqrt(1 - w).
TEST(Media, ADeepOneReflectsAsChandrasekharFound) {
    const Vec3d albedo(0.5, 0.8, 0.9), h(1.2513, 1.5982, 1.8501);
    const Scene scene = box_filled_with({.density = Vec3f(30), .color = albedo});
    EXPECT_LT(miss_of_mean(scene, down_the_axis(256), 1.0 - h * sqrt(1.0 - albedo)), 0.008);
}

TEST(Media, ALampGlowsInFogAroundTheCamera) {
    constexpr double density = 0.15, albedo = 0.8, g = 0.4, candela = 50;
    Scene scene = box_filled_with({Vec3f(density), Vec3f(albedo), g}, scaling(Vec3d(12)));
    const Vec3d lamp(0.3, 0, 6);
    add_light(scene, {.intensity = candela}, lamp);
    double expected = 0;  // Of light that is scattered once.
    for (int i = 0; i < 22'000; ++i) {
        const double along = (i + 0.5) / 1000;
        const Vec3d to_lamp = lamp - Vec3d(0.001, 0.002, 10 - along);
        const double r = length(to_lamp), cosine = -to_lamp.z / r;
        expected += density * albedo * std::exp(-density * (along + r)) * candela / (r * r) * (1 - g * g) /
                    (4 * std::numbers::pi * std::pow(1 + g * g - 2 * g * cosine, 1.5)) / 1000;
    }
    RenderOptions options = down_the_axis(64);
    options.env = Sky::none, options.bounces = 0;
    EXPECT_LT(miss_of_mean(scene, options, Vec3d(expected)), 0.01 * expected);
    for (const Vec4f& pixel : linear(scene, options).pixels) EXPECT_NEAR(pixel.g, expected, 0.15 * expected);
}

// Rays aim at a lamp's glow, while only collisions find a bulb's.
TEST(Media, ALampLightsFogAsASmallBulbDoesAfterManyScatterings) {
    constexpr double radius = 0.05, candela = 5;
    const Vec3d place(0.5, 0, 0.5);
    Scene lamp = box_filled_with({.density = Vec3f(1), .anisotropy = 0.3f}, scaling(Vec3d(1.5)));
    Scene bulb = lamp;
    add_light(lamp, {.intensity = candela}, place);
    add_object(
        bulb, sphere_mesh(4),
        {.color = Vec3f(0), .specular = 0, .emission = Vec3f(candela / (std::numbers::pi * radius * radius))},
        translation(place) * scaling(Vec3d(radius)));
    RenderOptions options = down_the_axis(512);
    options.env = Sky::none;
    const Vec3d expected(mean_of(linear(bulb, options)));
    EXPECT_LT(miss_of_mean(lamp, options, expected), 0.05 * expected.g);
}

TEST(Media, ShadowRaysAndScatteredOnesFindTheSameLight) {
    Scene scene = box_filled_with(
        {.density = {2, 3, 4}, .color = Vec3f(0.9f), .anisotropy = 0.5f, .grid = small_cloud()});
    add_filled_box(scene, filled_with({.density = Vec3f(0.1f)}), scaling(Vec3d(3)));
    add_light(scene, {.kind = LightKind::area, .intensity = 3, .size = Vec2f(3)}, {2, 0.5, 0});
    add_object(scene, square_mesh(), {.color = Vec3f(0), .emission = Vec3f(3)}, translation({-1.5, 0, -2}));
    const RenderOptions options = down_the_axis(512);
    const auto mean_by = [&](Techniques techniques) {
        return mean_of(render({fastest<Kernels>(), scene, options, {}, techniques}, load_environment(options),
                              Pixels::linear)
                           .linear);
    };
    const Vec4d both = mean_by(Techniques::both);
    EXPECT_LT(largest_difference(mean_by(Techniques::lights_only), both), 0.03);
    EXPECT_LT(largest_difference(mean_by(Techniques::materials_only), both), 0.03);
}

TEST(Media, CastShadowsOnSurfacesAndOnTheGround) {
    const Medium soot{.density = Vec3f(1), .color = Vec3f(0), .grid = cells_of({1, 2, 1}, {0, 1})};
    Scene floating =
        box_filled_with(soot, translation({3, 0, 3}) * rotation({0, 1, 0}, std::numbers::pi / 4));
    add_light(floating, {.kind = LightKind::sun, .intensity = 1}, {1, 0, 1});
    Scene walled = floating;
    add_object(walled, square_mesh(), lambert(Vec3f(1)));
    add_filled_box(floating, filled_with({.density = Vec3f(0)}),
                   translation({0, 0, 1}));  // It sets the ground.
    for (const Renderer renderer : renderers) {
        RenderOptions options = down_the_axis(128, renderer);
        options.env = Sky::none, options.background = Background::transparent;
        EXPECT_LT(miss_of_mean(walled, options, Vec3d(std::exp(-1) * std::sqrt(0.5) / std::numbers::pi)),
                  0.003);
        options.ground = true, options.up = Axis::z;
        EXPECT_NEAR(mean_of(linear(floating, options)).a, 1 - std::exp(-1), 0.01) << int(renderer);
    }
}

TEST(Media, ThePreviewResemblesThePathTracer) {
    Scene scene = box_filled_with({.density = Vec3f(10), .anisotropy = 0.5f, .grid = small_cloud()});
    add_light(scene, {.kind = LightKind::sun, .intensity = 3}, {1, 2, 1});
    RenderOptions options = path_options(24, 32);
    options.eye = Vec3d(0, 0, 4), options.fov = 35, options.env = Vec3d(0.2);
    const Vec4d traced = mean_of(linear(scene, options));
    options.renderer = Renderer::raster;
    const LinearImage preview = linear(scene, options);
    EXPECT_NEAR(mean_of(preview).a, traced.a, 0.01);
    EXPECT_NEAR(mean_of(preview).g, traced.g, 0.25 * traced.g);
    options.renderer = Renderer::whitted;
    EXPECT_LT(largest_difference(linear(scene, options), preview), 1e-5);
}

TEST(Media, ThePreviewSurroundsAPanorama) {
    const Scene scene = box_filled_with({.density = Vec3f(0.5f)}, translation({0, 0, 4}));  // Behind the eye.
    RenderOptions options = path_options(16, 16);
    options.size = {64, 32}, options.fov.reset(), options.panorama = true;
    const double traced = mean_of(linear(scene, options)).a;
    options.renderer = Renderer::raster;
    EXPECT_GT(traced, 0.005);
    EXPECT_NEAR(mean_of(linear(scene, options)).a, traced, 0.15 * traced);
}

TEST(Media, HaveTheSameBitsAtAnyThreadCountAndAfterANewGrid) {
    const Medium next{.density = Vec3f(8), .emission = Vec3f(1), .grid = small_cloud(2)};
    for (const Renderer renderer : {Renderer::raster, Renderer::path}) {
        RenderOptions options = path_options(20, 4);
        options.renderer = renderer, options.eye = Vec3d(0, 0, 3), options.env = Vec3d(1),
        options.threads = 1;
        LiveScene live(box_filled_with({.density = Vec3f(8), .grid = small_cloud(1)}));
        const LinearImage before = live.render({}, options, Pixels::linear).linear;
        live.set_medium(0, std::make_shared<Medium>(next));
        const LinearImage after = live.render({}, options, Pixels::linear).linear;
        options.threads = 3;
        EXPECT_GT(largest_difference(before, after), 0.1);
        EXPECT_EQ(largest_difference(after, linear(box_filled_with(next), options)), 0);
    }
}

TEST(Media, ThatMakeNoSenseAreRefusedOrReported) {
    const auto drawing = [](const Medium& medium) {
        return [medium] { (void)linear(box_filled_with(medium), plain_options(4)); };
    };
    using testing::HasSubstr, testing::ThrowsMessage;
    EXPECT_THAT(drawing({.anisotropy = 1}),
                ThrowsMessage<std::invalid_argument>(HasSubstr("medium.anisotropy")));
    EXPECT_THAT(drawing({.grid = cells_of({2, 2, 2}, {1})}),
                ThrowsMessage<std::invalid_argument>(HasSubstr("medium.grid has 1 values")));
    EXPECT_THAT(drawing({.density = Vec3f(1e9)}), ThrowsMessage<Error>(HasSubstr("too dense")));
    EXPECT_THAT(render(scene_of(square_mesh(), filled_with({})), {.size = {4, 4}}).warnings,
                testing::Contains(HasSubstr("not closed")));
}

}  // namespace
}  // namespace halation
