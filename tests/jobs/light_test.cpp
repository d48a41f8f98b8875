// What each pixel's light is, against values worked out by hand.
#include "color/srgb.h"
#include "image/panorama.h"
#include "support/scenes.h"

namespace halation {
namespace {

using std::numbers::pi;

Scene lit_square(const Material& material, const Light& light, const Vec3d& position) {
    Scene scene = scene_of(square_mesh(), material);
    add_light(scene, light, position);
    return scene;
}

TEST(Lights, AHundredCandelaAtTwoMetresGiveTwentyFiveLux) {
    const Scene scene = lit_square(lambert(Vec3f(0.5f)), {.intensity = 100}, {0, 0, 2});
    EXPECT_NEAR(center_of(linear(scene, plain_options(33))).r, 3.978874, 0.004);
}

TEST(Lights, ADirectionalLightFollowsTheCosineLawAndLeavesTheBackDark) {
    const Light sun{.kind = LightKind::sun, .color = {1, 0.5, 0}, .intensity = 10};
    const Vec4f pixel =
        center_of(linear(lit_square(lambert(Vec3f(1)), sun, {std::sqrt(3), 0, 1}), plain_options(9)));
    EXPECT_LT(largest_difference(pixel, Vec4f(5 / pi, 2.5 / pi, 0, 1)), 1e-3);
    EXPECT_EQ(center_of(linear(lit_square({}, sun, {1, 0, -1}), plain_options(9))), Vec4f(0, 0, 0, 1));
}

TEST(Lights, ASpotFadesBetweenItsAnglesAndTowardsItsRange) {
    const Light spot{.name = "",
                     .kind = LightKind::spot,
                     .intensity = float(pi),
                     .range = 2,
                     .inner_angle = 0.3f,
                     .outer_angle = 0.6f};
    const LinearImage image = linear(lit_square(lambert(Vec3f(1)), spot, {0, 0, 1}), plain_options(101));
    for (int column = 50; column < 101; ++column) {
        const double distance = std::hypot((column - 50) / 50.5, 1), cosine = 1 / distance;
        const double ramp = std::clamp((cosine - std::cos(0.6)) / (std::cos(0.3) - std::cos(0.6)), 0.0, 1.0);
        EXPECT_NEAR(image.at(column, 50).g,
                    ramp * ramp * (1 - std::pow(distance / 2, 4)) * cosine / (distance * distance), 1e-3);
    }
}

TEST(Lights, NormalsStayPerpendicularUnderAStretch) {
    // The square leans at 45 degrees; stretching Z threefold turns its normal to (3, 0, 1) / sqrt(10).
    Scene scene = lit_square(lambert(Vec3f(1)), {.kind = LightKind::sun, .intensity = float(pi)}, {0, 0, 1});
    scene.nodes[0].transform = scaling({1, -1, 3}) * rotation({0, 1, 0}, pi / 4);
    EXPECT_NEAR(center_of(linear(scene, plain_options(9))).r, 1 / std::sqrt(10), 1e-3);
}

TEST(Environment, AWhiteSurfaceVanishesUnderAnEvenSky) {
    RenderOptions options = plain_options(48);
    options.eye = Vec3d(0, 0, 1.5);
    options.env = Vec3d(1);
    for (const float metal : {0.f, 0.5f, 1.f}) {
        for (const float rough : {0.f, 0.3f, 1.f}) {
            const Scene scene =
                scene_of(sphere_mesh(3), {.color = Vec3f(1), .metallic = metal, .roughness = rough});
            for (const Vec4f& pixel : linear(scene, options).pixels)
                ASSERT_NEAR(pixel.g, pixel.a, 2e-3) << metal << " " << rough;
        }
    }
}

TEST(Environment, AFileLiesAsDocumentedAndTurnsWithUp) {
    // Each direction's colour is that direction, so a matte face with normal n gets 1 + 2/3 n.
    LinearImage sky(128, 64);
    for (int y = 0; y < sky.height; ++y) {
        for (int x = 0; x < sky.width; ++x) {
            const double azimuth = ((x + 0.5) / sky.width - 0.5) * 2 * pi,
                         polar = (y + 0.5) / sky.height * pi;
            sky.at(x, y) = Vec4d(1 + std::sin(polar) * std::cos(azimuth), 1 + std::cos(polar),
                                 1 + std::sin(polar) * std::sin(azimuth), 1);
        }
    }
    const Scratch scratch;
    save(sky, scratch / "sky.exr");
    RenderOptions options = plain_options(33);
    options.env = scratch / "sky.exr";
    options.background = Background::env;
    options.eye = Vec3d(0, 0, 3);
    const Material mirror{.color = Vec3f(1), .metallic = 1, .roughness = 0};

    const LinearImage matte = linear(scene_of(square_mesh(), lambert(Vec3f(1))), options);
    EXPECT_LT(largest_difference(center_of(matte), Vec4f(1, 1, 5 / 3.0, 1)), 0.01);
    EXPECT_LT(largest_difference(matte.at(32, 0), Vec4f(1.f + normalize(Vec3f(32, 32, -33)), 1)), 0.01);
    EXPECT_LT(largest_difference(
                  center_of(linear(scene_of(square_mesh(), mirror, rotation({0, 1, 0}, pi / 4)), options)),
                  Vec4f(2, 1, 1, 1)),
              0.01);
    options.up = Axis::z;
    EXPECT_LT(largest_difference(center_of(linear(scene_of(square_mesh(), lambert(Vec3f(1))), options)),
                                 Vec4f(1, 5 / 3.0, 1, 1)),
              0.01);
}

TEST(Environment, BlurringKeepsTheEnergyOfASmallSun) {
    LinearImage sky(1000, 500);
    sky.at(333, 140) = Vec4f(64000);
    sky.at(1, 1) = Vec4f(NAN, -5, 0, 0);
    const double flux = 64000 * 2 * pi / 1000 * (std::cos(pi * 140 / 500) - std::cos(pi * 141 / 500));
    const Panorama panorama = blur_panorama(sky);
    for (const Level& level : panorama.levels) {
        double sum = 0;
        for (int y = 0; y < int(level.height); ++y) {
            const double solid_angle =
                2 * pi / level.width *
                (std::cos(pi * y / level.height) - std::cos(pi * (y + 1) / level.height));
            for (int x = 0; x < int(level.width); ++x)
                sum += solid_angle * panorama.texels[level.first_texel + y * level.row_length + x].r;
        }
        EXPECT_NEAR(sum / flux, 1, 0.01);
    }
}

constexpr Rgba8 black{0, 0, 0, 255}, white{255, 255, 255, 255};

TEST(Textures, EverySrgbByteComesBackUprightAndExactly) {
    ColorImage image(16, 16);
    for (int i = 0; i < 256; ++i) image.pixels[i] = {uint8_t(i), uint8_t(255 - i), uint8_t(i * 7), 255};
    Scene scene = scene_of(square_mesh(), unlit({1, 1, 1}));
    scene.materials[0].color_texture = add_texture(scene, image);
    EXPECT_TRUE(render(scene, plain_options(16)).color.pixels == image.pixels);
}

TEST(Textures, AreFilteredInLinearLight) {
    Scene scene = scene_of(square_mesh(), unlit({1, 1, 1}));
    scene.materials[0].color_texture = add_texture(scene, image_of(2, {black, white}));
    EXPECT_NEAR(center_of(linear(scene, plain_options(31))).r, 0.5, 1e-3);
}

TEST(Textures, ShrinkToTheirMeanAtAnySize) {
    Random random(4);
    for (const auto [width, height] : {Size{64, 64}, {37, 91}, {255, 1}}) {
        const ColorImage noise = random.image(width, height);
        double mean = 0;
        for (const Rgba8 pixel : noise.pixels)
            mean += srgb_to_linear(pixel.b / 255.0) / double(noise.pixels.size());
        Scene scene = scene_of(square_mesh(), unlit({1, 1, 1}));
        Texture texture = add_texture(scene, noise);
        texture.uv_transform = glm::mat3x2(100);
        scene.materials[0].color_texture = texture;
        for (const Vec4f& pixel : linear(scene, plain_options(7)).pixels)
            ASSERT_NEAR(pixel.b, mean, 2e-3) << width;
    }
}

TEST(Textures, BlendTheTwoLevelsAroundAPixelsSize) {
    // Stripes two texels wide are whole in level 1 and grey in level 2. Halfway, half their contrast is left.
    Scene scene = scene_of(square_mesh(), unlit({1, 1, 1}));
    Texture texture = add_texture(scene, image_of(4, {white, white, black, black}));
    texture.uv_transform = {std::sqrt(8.f) * 33 / 4, 0, 0, 0, 0.25f - std::sqrt(8.f) * 33 / 8, 0};
    scene.materials[0].color_texture = texture;
    EXPECT_NEAR(center_of(linear(scene, plain_options(33))).r, 0.75, 0.01);
}

TEST(Textures, RepeatClampOrMirror) {
    for (const auto& [wrap, expected] :
         {std::pair(Wrap::repeat, "010101"), {Wrap::clamp, "000111"}, {Wrap::mirror, "100110"}}) {
        Scene scene = scene_of(square_mesh(), unlit({1, 1, 1}));
        scene.meshes[0].uv_sets.push_back({{-1, 0}, {2, 0}, {2, 0}, {-1, 0}});
        Texture texture = add_texture(scene, image_of(2, {black, white}));
        texture.wrap_u = wrap;
        texture.uv_set = 1;
        scene.materials[0].color_texture = texture;
        const LinearImage image = linear(scene, plain_options(6));
        for (int x = 0; x < 6; ++x) EXPECT_NEAR(image.at(x, 2).r, expected[x] - '0', 2e-3) << expected;
    }
}

TEST(Textures, EachMapActsAsTheFactorThatItHolds) {
    const Rgba8 texel{51, 102, 153, 204};
    const Vec3f color(srgb_to_linear(0.2), srgb_to_linear(0.4), srgb_to_linear(0.6));
    Material mapped{.name = "",
                    .color = Vec3f(1),
                    .metallic = 1,
                    .roughness = 1,
                    .sheen_color = Vec3f(1),
                    .sheen_roughness = 1,
                    .emission = Vec3f(1)};
    const Material plain{.name = "",
                         .color = color,
                         .metallic = 0.6f,
                         .roughness = 0.4f,
                         .specular = 0.8f,
                         .specular_color = color,
                         .sheen_color = color,
                         .sheen_roughness = 0.8f,
                         .emission = color};
    Scene scene = scene_of(sphere_mesh(3), plain);
    add_light(scene, {.kind = LightKind::sun}, {1, 1, 1});
    RenderOptions options;
    options.size = {40, 40};
    const LinearImage expected = linear(scene, options);

    mapped.color_texture = mapped.metallic_texture = mapped.roughness_texture = mapped.emission_texture =
        mapped.specular_texture = mapped.specular_color_texture = mapped.sheen_color_texture =
            mapped.sheen_roughness_texture = add_texture(scene, image_of(1, {texel}));
    scene.materials[0] = mapped;
    EXPECT_LT(largest_difference(linear(scene, options), expected), 4e-3);
}

TEST(Textures, OcclusionDimsOnlyTheEnvironment) {
    Scene scene = lit_square(lambert(Vec3f(1)), {.kind = LightKind::sun, .intensity = float(pi)}, {0, 0, 1});
    scene.materials[0].occlusion_texture = add_texture(scene, image_of(1, {{51, 0, 0, 255}}));
    scene.materials[0].occlusion_strength = 0.5f;
    RenderOptions options = plain_options(5);
    options.env = Vec3d(1);
    EXPECT_NEAR(center_of(linear(scene, options)).r, 1 + 0.6, 2e-3);
}

TEST(Textures, ANormalMapPointsRightAndUpTheImage) {
    const Vec3d bent = normalize(Vec3d(179, 204, 230) / 127.5 - 1.0), to_light = normalize(Vec3d(1, 2, 3));
    for (const bool has_tangents : {false, true}) {
        for (const Vec3d& flip : {Vec3d(1), Vec3d(-1, 1, 1), Vec3d(1, 1, -1), Vec3d(-1, 1, -1)}) {
            Scene scene =
                lit_square(lambert(Vec3f(1)), {.kind = LightKind::sun, .intensity = float(pi)}, to_light);
            scene.materials[0].normal_texture = add_texture(scene, image_of(1, {{179, 204, 230, 255}}));
            scene.nodes[0].transform = scaling(flip);
            if (has_tangents) scene.meshes[0].tangents.assign(4, {1, 0, 0, 1});
            const Vec3d seen = bent * flip * flip.z;  // From behind, the normal is the front's opposite.
            EXPECT_NEAR(center_of(linear(scene, plain_options(5))).r, std::max(0.0, dot(seen, to_light)),
                        2e-3)
                << has_tangents << flip.x << flip.z;
        }
    }
}

TEST(Textures, OneThatCannotBeDecodedIsAWarningOnlyIfItIsUsed) {
    Scene scene = scene_of(square_mesh(), unlit({0, 1, 0}));
    scene.images.push_back({"broken.png", std::vector(40, std::byte{7})});
    EXPECT_TRUE(render(scene, plain_options(4)).warnings.empty());
    scene.materials[0].color_texture = Texture();
    const Frame frame = render(scene, plain_options(4));
    ASSERT_EQ(frame.warnings.size(), 1);
    EXPECT_NE(frame.warnings[0].find("broken.png"), std::string::npos);
    EXPECT_EQ(frame.color.at(1, 1), (Rgba8{0, 255, 0, 255}));
}

TEST(Lights, OnlyThePathTracerTakesTensOfThousands) {
    Scene scene = scene_of(square_mesh(), lambert(Vec3f(1)));
    for (int i = 0; i < 20'000; ++i) add_light(scene, {.intensity = 1 / 20'000.f}, {0, 0, 1});
    EXPECT_THROW((void)linear(scene, plain_options(1)), Error);
    RenderOptions options = path_options(1, 16);
    options.fov = 0.1;
    EXPECT_NEAR(center_of(linear(scene, options)).g, 1 / std::numbers::pi, 1e-3);
}

}  // namespace
}  // namespace halation
