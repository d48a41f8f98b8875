// The ray tracers, on scenes whose light is known in closed form.
#include "jobs/picture.h"
#include "support/scenes.h"

namespace halation {
namespace {

using std::numbers::pi;

Material glowing(float nits, float albedo = 0) {
    Material material = lambert(Vec3f(albedo));
    material.emission = Vec3f(nits);
    return material;
}

Mesh faceted(Mesh mesh) {
    mesh.normals.clear();
    mesh.flat = true;
    return mesh;
}

// Holds the mean of a picture's independent pixels to four standard errors, and `slack` for the mesh or the
// table.
void expect_mean(const LinearImage& image, double expected, double slack = 1e-3) {
    const double mean = mean_of(image).g, count = double(image.pixels.size());
    double variance = 0;
    for (const Vec4f& pixel : image.pixels) variance += std::pow(pixel.g - mean, 2) / (count - 1);
    const double tolerance = 4 * std::sqrt(variance / count);
    EXPECT_LT(tolerance, 0.015 * expected);
    EXPECT_NEAR(mean, expected, tolerance + slack * expected);
}

// All its rays meet z = 0 at the origin, at this angle from +Z.
RenderOptions pinpoint(Renderer renderer, double degrees = 0, double distance = 0.3) {
    RenderOptions options = path_options(16, 128);
    options.renderer = renderer;
    options.eye = distance * Vec3d(0, std::sin(glm::radians(degrees)), std::cos(glm::radians(degrees)));
    options.fov = 0.05;
    return options;
}

TEST(Transport, AClosedFurnaceSumsItsGeometricSeries) {
    for (const float albedo : {0.5f, 0.8f}) {
        const Scene scene = scene_of(faceted(sphere_mesh(2)), glowing(1, albedo), scaling({2, 3, 4}));
        RenderOptions options = path_options(16, 64);
        for (const int bounces : {0, 2, 60}) {
            options.bounces = bounces;
            expect_mean(linear(scene, options), (1 - std::pow(albedo, bounces + 2)) / (1 - albedo));
        }
        options.light = LightPart::emitted;
        expect_mean(linear(scene, options), 1);
        options.light = LightPart::direct;
        expect_mean(linear(scene, options), albedo);
        options.light = 2;
        expect_mean(linear(scene, options), std::pow(albedo, 3));
    }
}

TEST(Transport, SphereDiscAndSquareLightsGiveTheKnownIrradiance) {
    const auto expect_irradiance = [](const Mesh& light, const Mat4d& placement, double expected) {
        Scene scene = scene_of(square_mesh(), lambert(Vec3f(1)));
        add_object(scene, light, glowing(1), placement);
        expect_mean(linear(scene, pinpoint(Renderer::path)), expected / pi, 2e-3);
    };
    expect_irradiance(sphere_mesh(5), translation({0, 0, 2}), 0.785398);
    expect_irradiance(sphere_mesh(5), translation({std::sqrt(2), 0, std::sqrt(2)}), 0.555360);
    expect_irradiance(square_mesh(), translation({0, 0, 1}) * scaling(Vec3d(0.5)), 0.752275);
    expect_irradiance(square_mesh(), translation({0, 0, 1}), 1.740840);
    Mesh disc;
    disc.positions.emplace_back(0);
    for (uint32_t i = 1; i <= 200; ++i) {
        disc.positions.emplace_back(std::cos(pi * i / 100), std::sin(pi * i / 100), 0);
        disc.triangles.push_back({0, i, i % 200 + 1});
    }
    expect_irradiance(disc, translation({0, 0, 1}), 1.570796);
}

TEST(Transport, TheEmptyCornellBoxLightsItsFloorAsMeasured) {
    // In millimetres, about the floor's point (278, 0, 279.5), which the 130 x 105 light is centred over.
    Scene scene = scene_of(square_mesh(), lambert(Vec3f(1)), scaling(Vec3d(278)));
    add_object(scene, square_mesh(), glowing(1), translation({0, 0, 548.8}) * scaling({65, 52.5, 1}));
    expect_mean(linear(scene, pinpoint(Renderer::path, 30, 100)), 0.044632 / pi, 4e-3);
}

constexpr std::array ray_tracers{Renderer::whitted, Renderer::path};

TEST(Transport, APointLightIsExactAndShadowedThroughAlphaAndThinGlass) {
    for (const Renderer renderer : ray_tracers) {
        Scene scene = scene_of(square_mesh(), lambert(Vec3f(0.5f)));
        add_light(scene, {.intensity = 100}, {0, 0, 2});
        RenderOptions options = pinpoint(renderer);
        options.bounces = 0;
        expect_mean(linear(scene, options), 3.978874);
        add_object(scene, square_mesh(), unlit({0, 0, 0}, 0.25f), translation({0, 0, 1}));
        add_object(scene, square_mesh(), {.color = {1, 0.5, 1}, .roughness = 0, .transmission = 1},
                   translation({0, 0, 1.5}));
        expect_mean(linear(scene, options), 3.978874 * 0.75 * 0.5 * 0.96);
        scene.materials[1] = lambert(Vec3f(0));
        EXPECT_EQ(mean_of(linear(scene, options)).g, 0);
    }
}

// A slab between z = 0 and z = -1, over a glowing floor.
Scene slab_over_light(const Mat4d& floor, float optical_depth = 0) {
    const Material glass{.color = Vec3f(1),
                         .roughness = 0,
                         .transmission = 1,
                         .solid = true,
                         .attenuation_color = Vec3f(std::exp(-optical_depth))};
    Scene scene = scene_of(square_mesh(), glass, scaling(Vec3d(50)));
    add_object(scene, square_mesh(), glass, translation({0, 0, -1}) * scaling({50, 50, -1}));
    add_object(scene, square_mesh(), glowing(1), floor);
    return scene;
}

TEST(Transport, AGlassSlabPassesTheKnownShare) {
    const Mat4d floor = translation({0, 0, -2}) * scaling(Vec3d(50));
    for (const Renderer renderer : ray_tracers) {
        expect_mean(linear(slab_over_light(floor), pinpoint(renderer)), 0.923077);
        expect_mean(linear(slab_over_light(floor), pinpoint(renderer, 60)), 0.836232);
        expect_mean(linear(slab_over_light(floor, 1), pinpoint(renderer)), 0.339111);
    }
}

TEST(Transport, AGlassSlabShiftsARaySideways) {
    // Unbent, the ray would reach y = -2; a shift of 0.329142 across it is sqrt(2) times that along the
    // floor.
    const Scene scene =
        slab_over_light(translation({0, -2 + 0.329142 * std::sqrt(2), -2}) * scaling(Vec3d(0.03)));
    for (const Renderer renderer : ray_tracers)
        expect_mean(linear(scene, pinpoint(renderer, 45)), std::pow(1 - 0.050240, 2), 0.01);
}

TEST(Transport, WhiteAndGlassBallsVanishUnderAnEvenSky) {
    for (const float rough : {0.f, 0.7f}) {
        for (const Material& material :
             {Material{.color = Vec3f(1), .roughness = rough},
              Material{.color = Vec3f(1), .metallic = 1, .roughness = rough},
              Material{.color = Vec3f(1), .roughness = rough, .transmission = 1},
              Material{.color = Vec3f(1), .roughness = rough, .transmission = 1, .solid = true}}) {
            RenderOptions options = path_options(16, 96);
            options.eye = Vec3d(0, 0, 1.5);
            options.env = Vec3d(1);
            options.background = Background::env;
            options.bounces = 100;
            SCOPED_TRACE(testing::Message()
                         << rough << " " << material.metallic << material.transmission << material.solid);
            expect_mean(linear(scene_of(sphere_mesh(4), material), options), 1, 0.01);
        }
    }
}

TEST(Transport, LightSamplingAndMaterialSamplingFindTheSameLight) {
    Scene scene = scene_of(square_mesh(), {.roughness = 0.6f}, scaling(Vec3d(3)));
    add_object(scene, sphere_mesh(2), {.metallic = 1, .roughness = 0.5f},
               translation({0.5, 0, 0.3}) * scaling(Vec3d(0.3)));
    add_object(scene, sphere_mesh(3), {.roughness = 0.7f, .transmission = 1, .solid = true},
               translation({-0.5, 0, 0.3}) * scaling(Vec3d(0.3)));
    add_object(scene, square_mesh(), {.color = Vec3f(0.9f), .roughness = 0.7f, .transmission = 1},
               translation({0, 1.5, 1.2}));
    Material lamp = glowing(3);
    lamp.double_sided = false;
    lamp.emission_texture = add_texture(scene, image_of(2, {{255, 255, 255, 255}, {90, 90, 90, 255}}));
    add_object(scene, sphere_mesh(2), lamp, translation({0, -1, 2.2}) * scaling({0.8, -0.8, 0.8}));
    RenderOptions options = path_options(12, 1024);
    const auto mean_by = [&](Techniques techniques) {
        return mean_of(render({fastest<Kernels>(), scene, options, {}, techniques}, Environment::studio(),
                              Pixels::linear)
                           .linear)
            .g;
    };
    const double both = mean_by(Techniques::both);
    EXPECT_NEAR(mean_by(Techniques::lights_only) / both, 1, 0.01);
    EXPECT_NEAR(mean_by(Techniques::materials_only) / both, 1, 0.01);
}

TEST(Transport, ShadowRaysAreAbsorbedInGlassAsOtherRaysAre) {
    const Material amber{.color = Vec3f(1),
                         .roughness = 0.7f,
                         .transmission = 1,
                         .solid = true,
                         .attenuation_color = Vec3f(0.1f)};
    Scene scene = scene_of(sphere_mesh(3), amber, scaling(Vec3d(0.8)));
    add_object(scene, sphere_mesh(1), glowing(1), scaling(Vec3d(0.4)));
    const RenderOptions options = path_options(8, 1024);
    const auto mean_by = [&](Techniques techniques) {
        return mean_of(
                   render({fastest<Kernels>(), scene, options, {}, techniques}, {}, Pixels::linear).linear)
            .g;
    };
    EXPECT_NEAR(mean_by(Techniques::both) / mean_by(Techniques::materials_only), 1, 0.02);
}

TEST(Transport, ACoarseSmoothBallHasNoBlockyTerminator) {
    Scene scene = scene_of(sphere_mesh(2), lambert(Vec3f(1)));
    add_light(scene, {.kind = LightKind::sun, .intensity = float(pi)}, {1, 0.4, 0.1});
    RenderOptions options = plain_options(60);
    options.eye = Vec3d(0, 0, 2);
    const LinearImage unshadowed = linear(scene, options);
    options.renderer = Renderer::whitted;
    const LinearImage traced = linear(scene, options);
    int blackened = 0;
    for (size_t i = 0; i < traced.pixels.size(); ++i)
        blackened +=
            unshadowed.pixels[i].g > 0.04 && traced.pixels[i].g == 0 && traced.pixels[i].a > 0 ? 1 : 0;
    EXPECT_EQ(blackened, 0);
}

TEST(Transport, CameraRaysAloneSeeThroughBacksAndTwinsCastNoShadow) {
    for (const Renderer renderer : ray_tracers) {
        Scene scene = scene_of(square_mesh(), lambert({0, 1, 0}));
        for (int i = 0; i < 2; ++i) add_object(scene, square_mesh(), lambert({1, 0, 0}), scaling({1, 1, -1}));
        add_light(scene, {.kind = LightKind::sun, .intensity = float(pi)}, {0, 0, 1});
        RenderOptions options = pinpoint(renderer, 80, 3);
        expect_mean(linear(scene, options), 1);

        Material single_sided = lambert(Vec3f(0));
        single_sided.double_sided = false;
        add_object(scene, square_mesh(), single_sided, translation({0, 2, 0}) * rotation({1, 0, 0}, pi / 2));
        expect_mean(linear(scene, options), 1);
        add_object(scene, square_mesh(), single_sided, translation({0, 0, 5}));
        EXPECT_EQ(mean_of(linear(scene, options)).g, 0);
    }
}

TEST(Transport, TheGroundShowsTheShareOfTheSkyThatABallHides) {
    // A ball of radius 1 whose centre is 1 up and d away hides 1 / d^3 of an even sky.
    RenderOptions options = path_options(8, 512);
    options.env = Vec3d(1);
    options.ground = true;
    options.fov = 0.05;
    options.eye = Vec3d(5, 1, 0);
    options.target = Vec3d(1, -1, 0);
    const Vec4d mean = mean_of(linear(scene_of(sphere_mesh(5), {}), options));
    EXPECT_NEAR(mean.a, std::pow(2, -1.5), 0.01);
    EXPECT_EQ(mean.g, 0);
}

TEST(PathTracer, DropsAndCountsSamplesThatAreNotFinite) {
    const Frame frame = render(scene_of(faceted(sphere_mesh(1)), glowing(3e38f, 1), scaling(Vec3d(2))),
                               path_options(4, 4), Pixels::linear);
    EXPECT_GT(frame.dropped_samples, 0);
    EXPECT_EQ(frame.warnings.size(), 1);
    for (const Vec4f& pixel : frame.linear.pixels) EXPECT_FALSE(std::isnan(pixel.g));
}

TEST(PathTracer, StopsWhenSmoothOrOutOfTimeOrAsked) {
    Scene scene = scene_of(square_mesh(), lambert(Vec3f(0.5f)), scaling(Vec3d(2)));
    add_light(scene, {.kind = LightKind::sun}, {0, 0, 1});
    RenderOptions options = path_options(8, 100);
    EXPECT_EQ(render(scene, options).spp, 100);
    const Frame stopped =
        render(scene, options, Pixels::linear, [](const Progress& progress) { return progress.done < 0.4; });
    EXPECT_TRUE(stopped.stopped);
    EXPECT_EQ(stopped.spp, 48);
    expect_mean(stopped.linear, 0.5 / pi);
    options.adaptive = Switch::on;
    EXPECT_EQ(render(scene, options).spp, 32);
    options.time_limit = 0;
    EXPECT_EQ(render(scene, options).spp, 16);
}

TEST(PathTracer, TheGaussianFilterSpreadsAnEdgeByItsWidth) {
    // The edge is half a pixel, or 1.25 standard deviations, from the pixel's centre; the filter ends at 3.
    RenderOptions options = path_options(8, 2048);
    options.filter = Filter::gaussian;
    const LinearImage image = linear(
        scene_of(square_mesh(), unlit({1, 1, 1}), translation({-2, 0, 0}) * scaling(Vec3d(2))), options);
    EXPECT_NEAR(image.at(4, 4).a, 0.103, 0.005);
    EXPECT_NEAR(image.at(3, 4).a, 0.897, 0.005);
}

}  // namespace
}  // namespace halation
