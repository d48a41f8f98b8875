#include <gmock/gmock.h>

#include "support/cameras.h"

namespace halation {
namespace {

LightField field_of(const Scene& scene, RenderOptions options, int side) {
    LiveScene live(scene);
    options.light_field = Size{side, side};
    return render_light_field(live, options);
}

LinearImage refocused(const LightField& field, const RefocusOptions& options) {
    return refocus(field, options, Pixels::linear).linear;
}

TEST(LightField, RefocusedItBlursAsAThinLensDoes) {
    RenderOptions options = close_crop();
    options.focus = "infinity";  // The spot at 4 m is then as blurred as it will be at 2 m.
    const LightField far = field_of(spot_at(4), options, 3);
    EXPECT_NEAR(Blur(refocused(far, {.focus = 2.0, .aperture_samples = 64})).diameter, 0.320513 / film_pixel,
                1);
    options.focus = 1.2;
    const LightField near = field_of(spot_at(1), options, 5);
    EXPECT_NEAR(Blur(refocused(near, {.focus = 2.0})).diameter, 0.641026 / film_pixel, 1);
    EXPECT_NEAR(Blur(refocused(near, {.focus = 2.0, .f_number = 4, .aperture_samples = 64})).diameter,
                0.320513 / film_pixel, 1);
    EXPECT_LT(Blur(refocused(near, {.focus = Vec2d(32, 32), .aperture_samples = 16})).diameter, 3);

    // Its 25 views alone would leave most of the disc empty, and the rest eight times too bright. This is one
    // view for each pixel of the disc.
    const LinearImage image = refocused(near, {.focus = 2.0, .aperture_samples = 1320});
    const double even = Blur(image).area / (std::numbers::pi * std::pow(0.641026 / film_pixel / 2, 2));
    for (int y = 21; y < 43; ++y) {
        for (int x = 21; x < 43; ++x) ASSERT_NEAR(image.at(x, y).a / even, 1, 0.2) << x << ' ' << y;
    }
}

Scene cards_at_three_depths() {
    Scene scene;
    add_object(scene, square_mesh(), unlit({1, 0, 0}),
               translation({-0.1, 0.05, -1}) * rotation({0, 0, 1}, 0.4) * scaling(Vec3d(0.1)));
    add_object(scene, square_mesh(), unlit({0, 1, 0}), translation({0.1, -0.1, -2}) * scaling(Vec3d(0.3)));
    add_object(scene, square_mesh(), unlit({0, 0, 1}), translation({0, 0, -5}) * scaling(Vec3d(9)));
    return scene;
}

RenderOptions wide_open() {
    RenderOptions options = close_crop();
    options.size = {48, 40}, options.sensor = {36, 24}, options.focal_length.reset(), options.fov = 30,
    options.f_number = 0.25;
    return options;
}

double mean_difference(const LinearImage& a, const LinearImage& b) {
    double sum = 0;
    for (size_t i = 0; i < a.pixels.size(); ++i) sum += largest_difference(a.pixels[i], b.pixels[i]);
    return sum / double(a.pixels.size());
}

TEST(LightField, GivesThePicturesThatACameraWould) {
    const Scene scene = cards_at_three_depths();
    RenderOptions options = wide_open();
    const LightField field = field_of(scene, options, 5);
    options.aperture_samples = 48;
    for (const double focus : {1.0, 5.0}) {
        options.focus = focus;
        const LinearImage picture = refocused(field, {.focus = focus, .aperture_samples = 48});
        EXPECT_LT(mean_difference(picture, linear(scene, options)), 0.015) << focus;
    }
    const Frame aside = refocus(field, {.f_number = 1000, .shift = {0.7, -0.3}}, Pixels::linear);
    EXPECT_LT(
        distance(Vec3d(aside.camera.opengl_camera_to_world[3]), Vec3d(0.7, -0.3, 0) * field.aperture / 2.0),
        1e-9);
    const Frame direct = LiveScene(scene).render({aside.camera}, {.env = Sky::none}, Pixels::linear);
    EXPECT_LT(mean_difference(aside.linear, direct.linear), 0.015);
    EXPECT_GT(mean_difference(aside.linear, refocused(field, {.f_number = 1000})), 0.04);
    EXPECT_EQ(largest_difference(refocused(field, {.aperture_samples = 9, .threads = 1}),
                                 refocused(field, {.aperture_samples = 9, .threads = 3})),
              0);
    EXPECT_THAT([&] { (void)refocus(field, {.f_number = 0.25, .shift = {0.5, 0}}); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("opens to f/0.5 at this shift")));
}

TEST(LightField, RefusesACameraWhoseLensItWouldLose) {
    RenderOptions options{.size = {8, 8}, .camera = "gauss"};
    EXPECT_THROW((void)field_of(load(HALATION_EXAMPLES "/bokeh.toml"), options, 2), Error);
}

TEST(LightField, ComesBackFromItsFile) {
    const Scratch folder;
    RenderOptions options = wide_open();
    options.size = {12, 8}, options.eye = Vec3d(0.3, 0.2, 0), options.background = Rgba8{1, 2, 3, 255},
    options.light_field = Size{3, 2};
    LiveScene live(cards_at_three_depths());
    const LightField field = render_light_field(live, options);
    save(field, folder / "a.npz");
    const LightField read = load_light_field(folder / "a.npz");
    EXPECT_TRUE(read.grid == Size(3, 2) && read.linear == field.linear && read.depth == field.depth &&
                read.background == field.background && read.tonemap == Tonemap::none);
    EXPECT_LT(
        largest_difference(read.camera.opengl_camera_to_world[3], field.camera.opengl_camera_to_world[3]),
        1e-12);
    EXPECT_EQ(refocus(read).color.pixels, refocus(field).color.pixels);

    EXPECT_THAT(run(RefocusJob{folder / "a.npz", folder / "a.npz"}).error.value_or(""),
                testing::HasSubstr("will not write"));
    save(refocus(field, {}, Pixels::linear), folder / "picture.npz");
    EXPECT_THAT(run(RefocusJob{folder / "picture.npz", folder / "b.png"}).error.value_or(""),
                testing::HasSubstr("is no light field"));
    EXPECT_FALSE(run(RefocusJob{folder / "a.npz", folder / "b.png"}).error);
    EXPECT_EQ(load_color_image(folder / "b.png").pixels, refocus(field).color.pixels);
    EXPECT_THAT(run(RefocusJob{folder / "a.npz", folder / "new/"}).outputs,
                testing::ElementsAre(folder / "new/a.png"));
}

}  // namespace
}  // namespace halation
