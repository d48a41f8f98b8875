#include <gmock/gmock.h>

#include "stage/iris.h"
#include "support/cameras.h"

namespace halation {
namespace {

RenderOptions drawn_by(Renderer renderer, RenderOptions options, int samples = 256) {
    options.renderer = renderer, options.spp = samples, options.bounces = 0;
    options.denoise = Denoise::off, options.filter = Filter::box;
    return options;
}

Vec2d angles_of(const Camera& view) {
    return degrees(2.0 * atan(Vec2d(view.size.width, view.size.height) / (2.0 * view.focal_length)));
}

TEST(Camera, AFocalLengthAndASensorGiveTheFieldOfView) {
    const std::pair<double, Vec2d> known[] = {{24, {73.7398, 53.1301}},
                                              {35, {54.4322, 37.8493}},
                                              {50, {39.5978, 26.9915}},
                                              {85, {23.9132, 16.0714}}};
    for (const auto& [focal_length, angles] : known) {
        const Frame frame = render(spot_at(1), {.size = {6, 4}, .focal_length = focal_length});
        EXPECT_LT(largest_difference(angles_of(frame.camera), angles), 1e-4) << focal_length;
    }
    const Frame half = render(spot_at(1), {.size = {6, 4}, .focal_length = 25, .sensor = {18, 12}});
    EXPECT_NEAR(angles_of(half.camera).y, 26.9915, 1e-4);
    EXPECT_EQ(with_settings({}, {.sensor = {32, 18}}).size, Size(1024, 576));
    EXPECT_NEAR(render(spot_at(1), close_crop()).camera.focal_length.y * film_pixel, 51.282051, 1e-6);
}

TEST(Camera, IsoShutterAndFNumberSetTheExposure) {
    Scene scene = scene_of(square_mesh(), lambert(Vec3f(0.18f)));
    add_light(scene, {.kind = LightKind::sun, .intensity = 1e5}, {0, 0, 1});
    for (const Renderer renderer : renderers) {
        RenderOptions options = drawn_by(renderer, plain_options(4), 1);
        options.exposure.reset(), options.f_number = 16;
        EXPECT_NEAR(center_of(linear(scene, options)).g, 5729.578, 6);
        options.shutter = 1 / 125.0, options.iso = 100;
        EXPECT_NEAR(-render(scene, options).exposure - std::log2(1.2), 14.965784, 1e-6);
        options.shutter = 1 / 256.0, options.iso = 200;  // EV100 is 15.
        EXPECT_NEAR(center_of(linear(scene, options)).g, 0.145711, 1.5e-4);
        options.exposure = 1.0;
        EXPECT_NEAR(center_of(linear(scene, options)).g, 2 * 0.145711, 3e-4);
    }
}

TEST(Camera, AThinLensBlursAsItsFormulaSays) {
    for (const Renderer renderer : {Renderer::raster, Renderer::path}) {
        for (const auto& [depth, diameter] :
             {std::pair(1.0, 0.641026), {4.0, 0.320513}, {1e4, 0.641026}, {2.0, 0.0}}) {
            const Blur blur(linear(spot_at(depth), drawn_by(renderer, close_crop(), 128)));
            EXPECT_NEAR(blur.diameter, diameter / film_pixel, diameter > 0 ? 1 : 1.5)
                << depth << ' ' << int(renderer);
            EXPECT_NEAR(blur.area, 9, 0.6) << depth;
            EXPECT_LT(length(blur.middle), 0.6) << depth;
        }
    }
    for (const Renderer renderer : {Renderer::whitted, Renderer::radiosity}) {
        RenderOptions options = drawn_by(renderer, close_crop());
        options.aperture_samples = 40;
        EXPECT_NEAR(Blur(linear(spot_at(4), options)).diameter, 0.320513 / film_pixel, 1) << int(renderer);
    }
}

TEST(Camera, ItsApertureGivesTheDepthOfField) {
    LiveScene live(spot_at(1));
    RenderOptions options = close_crop();
    options.light_field = Size{2, 2};
    const LightField lens = render_light_field(live, options);
    for (const auto& [depth, diameter] : {std::pair(1.0, 0.641026),
                                          {4.0, 0.320513},
                                          {INFINITY, 0.641026},
                                          {1.910585, 0.03},
                                          {2.098196, 0.03}}) {
        const double pixels =
            lens.aperture * lens.camera.focal_length.y * std::abs(1 / depth - 1 / lens.focus);
        EXPECT_NEAR(pixels * film_pixel, diameter, 1e-6) << depth;
    }
}

TEST(Camera, BladesMakeAPolygonOfTheSameArea) {
    Random random(2);
    for (const int blades : {0, 3, 6, 7}) {
        double area = 0;
        for (int i = 0; i < 10000; ++i) {
            const Vec2f u(random.between(0, 0.999), random.between(0, 1));
            ASSERT_TRUE(scalar::is_within_iris(blades, scalar::point_on_iris(blades, {u.x, u.y})));
            const Vec2f cell = (Vec2f(glm::ivec2(i % 100, i / 100)) + u) * 0.04f - 2.f;
            area += scalar::is_within_iris(blades, {cell.x, cell.y}) ? 0.04 * 0.04 : 0;
        }
        EXPECT_NEAR(area, std::numbers::pi, 0.03) << blades;
    }
    // A square's second moment is pi / 3 times that of a disc.
    for (const Renderer renderer : {Renderer::raster, Renderer::path}) {
        RenderOptions options = drawn_by(renderer, close_crop(), 128);
        options.blades = 4;
        const LinearImage image = linear(spot_at(1), options);
        EXPECT_NEAR(Blur(image).diameter, 0.641026 / film_pixel * std::sqrt(std::numbers::pi / 3), 0.5);
        EXPECT_EQ(image.at(32 + 15, 32 + 15).a + image.at(32 - 16, 32 - 16).a, 0);
    }
}

TEST(Camera, FocusFollowsANamedObjectAndOtherwiseTheMiddle) {
    Scene scene;
    add_to_scene(scene, R"(
        [[object]]
        name = "card"
        shape = "box"
        size = [0.01, 0.01, 1e-4]
        animate = [{time = 0, position = [1, 0, -1]}, {time = 1, position = [1, 0, -3]}]
        [[object]]
        shape = "box"
        size = [9, 9, 1e-4]
        position = [0, 0, -0.5])");
    RenderOptions options = close_crop();
    options.size = {4, 4}, options.focus = "card", options.fps = 1, options.duration = 2;
    LiveScene live(scene);
    std::vector<double> films;
    render_frames(live, options, Pixels::linear, [&](size_t /*number*/, const Frame& frame) {
        films.push_back(frame.camera.focal_length.y / 4);
    });
    EXPECT_THAT(films, testing::ElementsAre(testing::DoubleNear(50 / (1 - 0.05), 1e-3),
                                            testing::DoubleNear(50 / (1 - 0.05 / 3), 1e-3)));
    options.focus.reset(), options.duration.reset();
    EXPECT_NEAR(render_light_field(live, options).focus, 0.5, 1e-3);
    options.focus = "cart";
    EXPECT_THAT([&] { (void)render(scene, options); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("card")));
}

TEST(Camera, LayersStaySharpAndTheSkyDoesNot) {
    const Scratch folder;
    LinearImage sky(4096, 2);
    for (int x = 0; x < sky.width; ++x) sky.at(x, 0) = sky.at(x, 1) = Vec4f(Vec3f(x < 1024 ? 0 : 1), 1);
    save(sky, folder / "sky.exr");
    RenderOptions options = close_crop();
    options.env = folder / "sky.exr", options.background = Background::env, options.layers = {"id"};
    const Frame sharp_spot = render(spot_at(2), options, Pixels::linear);
    options.aperture_samples = 2;
    const Frame frame = render(spot_at(1), options, Pixels::linear);
    EXPECT_EQ(std::ranges::count(std::get<LayerValues<int32_t>>(frame.layers[0].values), 1), 3 * 3);
    // The share of a disc that lies beyond a straight edge.
    for (const int x : {8, 22, 41, 56}) {
        const double t = std::clamp((x + 0.5 - 32) / (0.641026 / film_pixel / 2), -1.0, 1.0);
        EXPECT_NEAR(frame.linear.at(x, 2).g,
                    0.5 + (std::asin(t) + t * std::sqrt(1 - t * t)) / std::numbers::pi, 0.03)
            << x;
        EXPECT_EQ(sharp_spot.linear.at(x, 2), frame.linear.at(x, 2));
    }
}

Material ink(double density) {
    return {.medium = std::make_shared<Medium>(Medium{.density = Vec3d(density), .color = Vec3f(0)})};
}

TEST(Camera, MediaAreBlurredAsSurfacesAre) {
    // A ball of ink at 4 m, as wide as the spot.
    const Scene scene =
        scene_of(sphere_mesh(1), ink(1e4), translation({0, 0, -4}) * scaling(Vec3d(2 * spot_side)));
    for (const Renderer renderer : renderers) {
        RenderOptions options = drawn_by(renderer, close_crop(), 64);
        options.size = {32, 32}, options.sensor = Vec2d(0.5);
        EXPECT_NEAR(Blur(linear(scene, options)).diameter, 0.320513 / film_pixel, 1) << int(renderer);
    }
    LiveScene live(scene);
    RenderOptions options = close_crop();
    options.size = {2, 2}, options.light_field = Size{2, 2}, options.focus.reset();
    EXPECT_NEAR(render_light_field(live, options).focus, 4, 0.01);
}

class RealLens : public testing::Test {
protected:
    RealLens() { options.focal_length.reset(), options.lens = folder.write("gauss.dat", double_gauss_text); }

    Scratch folder;
    RenderOptions options = close_crop();
};

TEST_F(RealLens, FocusesAndBlursAsAThinOneOfItsFigures) {
    options.f_number = 4, options.aperture_samples = 64;
    for (const Renderer renderer : {Renderer::raster, Renderer::path}) {
        EXPECT_LT(Blur(linear(spot_at(2), drawn_by(renderer, options, 16))).diameter, 3);
        const double f = 50.3582, diameter = f * f * 1000 / (4 * 1000 * (2000 - f));
        EXPECT_NEAR(Blur(linear(spot_at(1), drawn_by(renderer, options, 64))).diameter, diameter / film_pixel,
                    2);
    }
    options.f_number = 1.4;
    EXPECT_THAT([&] { (void)render(spot_at(1), options); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("opens to f/2.03")));
}

TEST_F(RealLens, DarkensItsCornersAndWastesNoRays) {
    Material glow;
    glow.color = Vec3f(0), glow.specular = 0, glow.emission = Vec3f(1);
    const Scene wall = scene_of(square_mesh(), glow, translation({0, 0, -5}) * scaling(Vec3d(9)));
    options = drawn_by(Renderer::path, options, 4);
    options.size = {33, 23}, options.sensor = {36, 24}, options.focus = "infinity",
    options.layers = {"position", "depth"};
    const Frame open = render(wall, options, Pixels::linear);
    options.f_number = 16;
    const LinearImage stopped = linear(wall, options);
    EXPECT_EQ(mean_of(open.linear).a, 1);
    EXPECT_NEAR(center_of(open.linear).g, 1, 0.005);
    // Stopped down, little but the fourth power of the cosine is left.
    const double tangent = std::hypot(16, 11) * 24 / 23 / 50.3582;
    EXPECT_NEAR(stopped.at(0, 0).g, std::pow(1 + tangent * tangent, -2), 0.06);
    EXPECT_LT(open.linear.at(0, 0).g, 0.7 * stopped.at(0, 0).g);
    // The picture is upright, and within 2% of a pinhole's.
    const float* corner = std::get<LayerValues<float>>(open.layers[0].values).data();
    EXPECT_LT(largest_difference(Vec3d(corner[0], corner[1], corner[2]),
                                 Vec3d(Vec2d(-16, 11) * (5 * 24 / 23.0 / 50.3582), -5)),
              0.04);
    EXPECT_NEAR(std::get<LayerValues<float>>(open.layers[1].values)[0], 5, 1e-4);
}

TEST_F(RealLens, KeepsAllOfASmallModelInAnAutomaticFrame) {
    const Scene marble = scene_of(sphere_mesh(2), unlit(Vec3f(1)), scaling(Vec3d(0.025)));
    RenderOptions framed;
    framed.size = {40, 40}, framed.f_number = 22, framed.lens = options.lens;
    const LinearImage picture = linear(marble, framed);
    EXPECT_EQ(picture.at(20, 0).a + picture.at(0, 20).a, 0);
    EXPECT_EQ(picture.at(20, 5).a, 1);
}

TEST_F(RealLens, GivesTheSameBitsOnAnyThreads) {
    options.size = {24, 16}, options.sensor = {36, 24}, options.eye = Vec3d(0, 0, 4), options.blades = 5;
    const Scene scene = scene_of(sphere_mesh(1), unlit(Vec3f(1)));
    options = drawn_by(Renderer::path, options, 4), options.threads = 1;
    const LinearImage alone = linear(scene, options);
    options.threads = 3;
    EXPECT_EQ(largest_difference(alone, linear(scene, options)), 0);
}

TEST(Panorama, ComesBackAsTheEnvironmentThatItSaw) {
    const Scratch folder;
    Random random(4);
    LinearImage sky(32, 16);
    for (Vec4f& texel : sky.pixels) texel = Vec4f(random.color(), 1);
    save(sky, folder / "sky.exr");
    for (const Renderer renderer : renderers) {
        RenderOptions options{.size = {16, 16},
                              .eye = Vec3d(1, 2, 3),
                              .up = renderer == Renderer::path ? Axis::z : Axis::y,
                              .panorama = true,
                              .env = folder / "sky.exr"};
        const LinearImage seen = linear(spot_at(1e-3), drawn_by(renderer, options, 1));
        ASSERT_EQ(seen.width, 32);
        EXPECT_LT(largest_difference(seen, sky), 2e-3);
    }
}

TEST(Panorama, ShowsEachThingInItsDirectionAndAtItsDistance) {
    Scene scene;
    const std::array<Vec3d, 4> places{{{3, 0, 0}, {0, 0, 4}, {-2, 0, -2}, {0, 4, -3}}};
    for (const Vec3d& place : places) add_object(scene, sphere_mesh(3), unlit(Vec3f(1)), translation(place));
    for (const Renderer renderer : renderers) {
        const RenderOptions options{.size = {128, 64},
                                    .layers = {"id", "depth"},
                                    .eye = Vec3d(0),
                                    .panorama = true,
                                    .env = Sky::none};
        const Frame frame = render(scene, drawn_by(renderer, options, 1), Pixels::linear);
        for (size_t i = 0; i < places.size(); ++i) {
            const Vec3d way = normalize(places[i]);
            const int x = int(128 * (0.5 + std::atan2(way.z, way.x) / (2 * std::numbers::pi))),
                      y = int(64 * std::acos(way.y) / std::numbers::pi);
            EXPECT_EQ(frame.linear.at(x, y), Vec4f(1));
            EXPECT_EQ(std::get<LayerValues<int32_t>>(frame.layers[0].values)[y * 128 + x], i + 1);
            EXPECT_NEAR(std::get<LayerValues<float>>(frame.layers[1].values)[y * 128 + x],
                        length(places[i]) - 1, 0.03);
        }
    }
}

TEST(Panorama, ShowsMediaAndHairBehindTheCamera) {
    Scene scene;
    add_to_scene(
        scene,
        R"(object = { shape = "sphere", radius = 0.1, position = [0, 0, -3], hair = { count = 300, length = 2, width = 0.2, droop = 0, segments = 1 } })");
    add_object(scene, sphere_mesh(3), ink(0.25), translation({-3, 0, 0}));
    for (const Renderer renderer : renderers) {
        const RenderOptions options{.size = {64, 33},
                                    .eye = Vec3d(0),
                                    .panorama = true,
                                    .env = Vec3d(1),
                                    .background = Background::transparent,
                                    .given = {"background"}};
        const Frame frame = render(scene, drawn_by(renderer, options, 4), Pixels::linear);
        EXPECT_THAT(frame.warnings, testing::IsEmpty());
        EXPECT_NEAR(frame.linear.at(0, 16).a, 1 - std::exp(-0.25 * 2), 0.02) << int(renderer);
        EXPECT_GT(frame.linear.at(17, 16).a, 0.9) << int(renderer);
        EXPECT_EQ(frame.linear.at(32, 16).a, 0);
    }
}

TEST(Camera, ASceneFileGivesEachItsOwnLens) {
    Scene scene;
    add_to_scene(scene, R"(
        render = { f_number = 8, blades = 5 }
        camera.a = { eye = [0, 0, 2], focal_length = 85, f_number = 2, focus = "box", shutter = "1/60", iso = 400 }
        camera.b = { eye = [0, 0, 3] }
        object = { name = "box", shape = "box" })");
    const RenderOptions first = with_settings(scene);
    EXPECT_TRUE(first.focal_length == 85 && first.f_number == 2 && first.shutter == 1 / 60.0 &&
                first.iso == 400 && first.blades == 5);
    EXPECT_NEAR(scene.cameras[0].fov, 16.0714, 1e-4);
    const RenderOptions second = with_settings(scene, {.camera = "b"});
    EXPECT_TRUE(!second.focal_length && second.f_number == 8 && !second.iso);
    const RenderOptions overruled = with_settings(scene, {.camera = "a", .fov = 40, .f_number = 4});
    EXPECT_TRUE(!overruled.focal_length && overruled.f_number == 4 && overruled.iso == 400);
    add_to_scene(scene, "camera.c = { eye = [0, 0, 4], blades = 9 }");
    EXPECT_EQ(with_settings(scene, {.camera = "c"}).blades, 9);
    add_to_scene(scene, "\ncamera.d = { eye = [0, 0, 4], blades = 2 }");
    EXPECT_THAT([&] { (void)with_settings(scene); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("blades must be 3 or more")));
}

TEST(Camera, WhatDoesNothingGetsAWarning) {
    const std::pair<RenderOptions, const char*> idle[] = {
        {{.f_number = 8, .shutter = 0.01}, "shutter does nothing"},
        {{.focus = 2.0}, "everything is in focus"},
        {{.blades = 6}, "blades shape nothing"},
        {{.aperture_samples = 8, .given = {"aperture-samples"}}, "without depth of field"}};
    for (auto [options, warning] : idle) {
        options.size = {4, 4};
        EXPECT_THAT(render(spot_at(1), options).warnings, testing::ElementsAre(testing::HasSubstr(warning)));
    }
}

TEST(Camera, WhatCannotBeHonouredIsRefused) {
    for (const RenderOptions& options :
         std::initializer_list<RenderOptions>{{.fov = 30, .focal_length = 50},
                                              {.f_number = 2, .iso = 100},
                                              {.ortho = true, .f_number = 2},
                                              {.focus = 0.0},
                                              {.renderer = Renderer::radiosity, .panorama = true},
                                              {.layers = {"flow"}, .lens = "a.csv"},
                                              {.light_field = Size{3, 3}}})
        EXPECT_THROW((void)render(spot_at(1), options), std::invalid_argument);
    RenderOptions options = close_crop();
    options.focus = 0.04;
    EXPECT_THROW((void)render(spot_at(1), options), Error);
}

}  // namespace
}  // namespace halation
