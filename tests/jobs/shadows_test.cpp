#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "support/scenes.h"

namespace halation {
namespace {

const Mat4d lying_down = rotation({1, 0, 0}, -std::numbers::pi / 2);

Scene floor_scene(double half_width, const Material& material = lambert(Vec3f(0.5f))) {
    return scene_of(square_mesh(), material, lying_down * scaling(Vec3d(half_width)));
}

RenderOptions looking(const Vec3d& eye, const Vec3d& target, int size) {
    RenderOptions options = plain_options(size);
    options.eye = eye, options.target = target, options.fov = 50;
    return options;
}

// For each pixel, the share of its light that shadows leave; NaN where it has none to lose.
Image<float> lit_shares(const Scene& scene, RenderOptions options) {
    const LinearImage shadowed = linear(scene, options);
    options.shadows = Switch::off;
    const LinearImage plain = linear(scene, options);
    Image<float> shares(plain.width, plain.height);
    for (size_t i = 0; i < shares.pixels.size(); ++i)
        shares.pixels[i] = shadowed.pixels[i].g / plain.pixels[i].g;
    return shares;
}

float middle_share(const Scene& scene, const RenderOptions& options) {
    return lit_shares(scene, options).at(options.size.width / 2, options.size.height / 2);
}

bool is_even_around(const Image<float>& shares, int x, int y, int reach) {
    for (int row = std::max(y - reach, 0); row <= std::min(y + reach, shares.height - 1); ++row) {
        for (int column = std::max(x - reach, 0); column <= std::min(x + reach, shares.width - 1); ++column) {
            if (!(std::abs(shares.at(column, row) - shares.at(x, y)) < 0.01f)) return false;
        }
    }
    return true;
}

TEST(ShadowMaps, AgreeWithShadowRaysAwayFromEdgesAtAnyScale) {
    for (int seed = 0; seed < 8; ++seed) {
        Random random(seed);
        const double unit = std::array{1e-4, 1.0, 1e3}[seed % 3];
        const Mat4d place = translation(Vec3d(4e5 * unit * (seed % 2))) * scaling(Vec3d(unit));
        Scene scene = floor_scene(seed < 4 ? 4 : 400);
        for (int i = 0; i < 5; ++i) {
            add_object(scene, i % 2 == 0 ? sphere_mesh(3) : square_mesh(), lambert(Vec3f(0.5f)),
                       translation(random.point(1.5) * Vec3d(1, 0.2, 1) + Vec3d(0, 0.7, 0)) * random.turn() *
                           scaling(Vec3d(0.45)));
        }
        for (Node& node : scene.nodes) node.transform = place * node.transform;
        const auto kind = LightKind(seed % 4);
        add_light(scene, {.kind = kind, .outer_angle = seed < 4 ? 0.9f : 1.4f, .size = Vec2f(0.1 * unit)},
                  transform_point(place, random.point(0.8) + Vec3d(0, 3.2, 0)), place[3]);
        RenderOptions options = looking(transform_point(place, {1, 4, 4}), place[3], 128);
        const Image<float> mapped = lit_shares(scene, options);
        options.renderer = Renderer::whitted;
        const Image<float> traced = lit_shares(scene, options);

        int compared[2] = {}, wrong = 0;
        for (int y = 0; y < 128; ++y) {
            for (int x = 0; x < 128; ++x) {
                if (!is_even_around(traced, x, y, 3)) continue;
                ++compared[traced.at(x, y) > 0.5f];
                wrong += !(std::abs(mapped.at(x, y) - traced.at(x, y)) < 0.12f);
            }
        }
        EXPECT_GT(std::min(compared[0], compared[1]), 30) << "seed " << seed;
        EXPECT_LT(wrong, 0.003 * (compared[0] + compared[1])) << "seed " << seed;
    }
}

TEST(ShadowMaps, LeaveNoAcneOnAFloorOrOnACoarseBall) {
    for (const LightKind kind : {LightKind::sun, LightKind::point}) {
        for (const double height : {0.05, 0.5, 5.0}) {
            for (Scene scene : {floor_scene(3), scene_of(sphere_mesh(2), lambert(Vec3f(0.5f)))}) {
                add_light(scene, {.kind = kind, .intensity = 9}, {2.5, height, 0.7});
                RenderOptions options = looking({0, 2, 2.5}, Vec3d(0), 64);
                const LinearImage shadowed = linear(scene, options);
                options.shadows = Switch::off;
                const LinearImage plain = linear(scene, options);
                const float brightest =
                    std::ranges::max(plain.pixels, {}, [](const Vec4f& p) { return p.g; }).g;
                EXPECT_LT(largest_difference(shadowed, plain), 0.03 * brightest)
                    << int(kind) << ", " << height;
            }
        }
    }
}

TEST(ShadowMaps, StayAttachedToAWallOfNoThickness) {
    for (const double height : {0.4, 1.0, 2.0}) {
        Scene scene = floor_scene(2);
        add_object(scene, square_mesh(), {},
                   translation({0, 1, 0}) * rotation({0, 1, 0}, std::numbers::pi / 2));
        add_light(scene, {.kind = LightKind::sun}, {-1, height, 0});
        RenderOptions options = looking({0, 5, 0}, Vec3d(0), 64);
        options.ortho = true;
        const Image<float> shares = lit_shares(scene, options);
        // The wall is seen edge-on, between columns 31 and 32.
        EXPECT_GT(shares.at(28, 32), 0.99f) << height;
        EXPECT_LT(shares.at(32, 32), 0.3f) << height;
        EXPECT_LT(shares.at(35, 32), 0.05f) << height;
    }
}

TEST(ShadowMaps, FollowWhatTheCasterIsMadeOf) {
    const auto share_under = [](const auto& change) {
        Scene scene = floor_scene(2);
        Material material;
        change(scene, material);
        add_object(scene, square_mesh(), material, translation({0, 2, 0}) * inverse(lying_down));
        add_light(scene, {.kind = LightKind::sun}, {0.01, 1, 0});
        return middle_share(scene, looking({0, 1, 1}, Vec3d(0), 33));
    };
    EXPECT_EQ(share_under([](Scene&, Material& m) { m.double_sided = false; }), 0);
    EXPECT_NEAR(share_under([](Scene&, Material& m) { m.transmission = 1; }), 1, 1e-5);
    EXPECT_NEAR(share_under([](Scene&, Material& m) { m.alpha_mode = AlphaMode::blend, m.alpha = 1 / 3.f; }),
                2 / 3.0, 1e-3);
    EXPECT_NEAR(share_under([](Scene& scene, Material& m) {
                    m.alpha_mode = AlphaMode::mask,
                    m.alpha_texture = add_texture(scene, image_of(1, {{9, 9, 9, 0}}));
                }),
                1, 1e-5);
}

TEST(ShadowMaps, LetALampOutOfAGlowingBulbThatStillBlocksOthers) {
    const auto share_under = [](const Material& bulb, double lamp_height) {
        Scene scene = floor_scene(2);
        add_object(scene, sphere_mesh(2), bulb, translation({0, 2, 0}) * scaling(Vec3d(0.2)));
        add_light(scene, {.kind = LightKind::point}, {0, lamp_height, 0});
        return middle_share(scene, looking({0, 1, 1}, Vec3d(0), 33));
    };
    Material glowing, unlit;
    glowing.emission = Vec3f(1), unlit.unlit = true;
    EXPECT_NEAR(share_under(glowing, 2), 1, 1e-5);
    EXPECT_NEAR(share_under(unlit, 2), 1, 1e-5);
    EXPECT_EQ(share_under(glowing, 3), 0);
    EXPECT_EQ(share_under({}, 2), 0);
}

TEST(ShadowMaps, LetTheSunAndTheSkyThroughAPaintedDome) {
    Material unlit, glowing = lambert(Vec3f(0));
    unlit.unlit = true, glowing.emission = Vec3f(1);
    for (const Material& paint : {unlit, glowing}) {
        Scene scene = floor_scene(2);
        add_object(scene, sphere_mesh(2), paint, scaling(Vec3d(20)));
        add_light(scene, {.kind = LightKind::sun}, {1, 1, 0});
        RenderOptions options = looking({0, 1, 1}, Vec3d(0), 33);
        options.env = Vec3d(1);
        EXPECT_NEAR(middle_share(scene, options), 1, 1e-3);
    }
}

TEST(ShadowMaps, CanBeLookedAt) {
    Scene scene = scene_of(sphere_mesh(4), {});
    RenderOptions options = looking({0, 0, 4}, Vec3d(0), 64);
    options.diagnostic = Diagnostic::shadow_map, options.shadow_size = 256;
    EXPECT_THROW((void)render(scene, options), Error);
    add_light(scene, {.kind = LightKind::sun}, {1, 0, 0});
    const ColorImage map = render(scene, options).color;
    // From the side, the ball is a disc that fills the map. At 0.6 of its radius it lies 0.2 deep, of
    // about 1.
    EXPECT_EQ(map.at(4, 4), Rgba8(0, 0, 0, 255));
    EXPECT_GE(map.at(32, 32).g, 253);
    EXPECT_NEAR(map.at(32 + 18, 32).g, 255 * (1 - 0.8 * 0.2), 8);
}

// A ball of radius r, at a distance d and an angle a from the normal, hides (r / d)^2 cos a of an even sky.
TEST(SkyShadow, OnTheGroundIsTheFormFactorOfABall) {
    for (const bool ortho : {false, true}) {
        double squares = 0;
        for (int i = 0; i < 8; ++i) {
            const double distance = 0.7 + 0.2 * i;
            const Vec3d away(std::cos(i), 0, std::sin(i));
            RenderOptions options = looking(away * (distance + 5) + Vec3d(0, 2, 0), away * distance, 97);
            options.env = Vec3d(1), options.ground = true, options.ortho = ortho;
            const float hidden =
                center_of(linear(scene_of(sphere_mesh(4), {}, translation({0, 1, 0})), options)).a;
            squares += std::pow(hidden - std::pow(1 + distance * distance, -1.5), 2);
        }
        // Each of the directions stands for up to 0.03, and voxels make the ball a little larger.
        EXPECT_LT(std::sqrt(squares / 8), 0.06) << ortho;
    }
}

TEST(SkyShadow, IsNearerToThePathTracerThanNoShadowIs) {
    Scene scene = floor_scene(2, lambert(Vec3f(0.3f)));
    for (const double x : {-0.55, 0.55})
        add_object(scene, sphere_mesh(3), lambert(Vec3f(0.3f)),
                   translation({x, 0.5, 0}) * scaling(Vec3d(0.5)));
    RenderOptions options = looking({0.5, 2, 2.5}, {0, 0.3, 0}, 48), traced = path_options(48, 32);
    options.env = traced.env = Vec3d(1);
    options.aa = Antialiasing::msaa;
    traced.eye = options.eye, traced.target = options.target, traced.fov = options.fov;
    const LinearImage truth = linear(scene, traced);
    const auto error = [&] {
        const LinearImage picture = linear(scene, options);
        double sum = 0;
        for (size_t i = 0; i < truth.pixels.size(); ++i)
            sum += std::abs(picture.pixels[i].g - truth.pixels[i].g);
        return sum;
    };
    const double with_shadows = error();
    options.shadows = Switch::off;
    EXPECT_LT(with_shadows, 0.45 * error());
}

TEST(SkyShadow, LeavesConvexShapesAlone) {
    for (int seed = 0; seed < 4; ++seed) {
        const Scene scene =
            scene_of(sphere_mesh(seed), lambert(Vec3f(0.2f)), Random(seed).turn() * scaling({1, 0.4, 0.7}));
        RenderOptions options = looking({1, 1, 2}, Vec3d(0), 64);
        options.env = Sky::studio;
        for (const float share : lit_shares(scene, options).pixels)
            ASSERT_FALSE(share < 0.999f) << "seed " << seed;
    }
}

TEST(SkyShadow, DimsNeitherLampsNorGlow) {
    Material glowing = lambert(Vec3f(0.5f));
    glowing.emission = {0.25f, 0, 0};
    Scene scene = floor_scene(2, glowing);
    add_object(scene, square_mesh(), {}, translation({0, 0.3, 0}) * lying_down);
    add_light(scene, {.color = {0, 1, 0}, .intensity = 0.04f}, {0, 0.2, 0});
    RenderOptions options = looking({0, 0.2, 0.6}, Vec3d(0), 33);
    options.env = Vec3d(0, 0, 1);
    const Vec4f light = center_of(linear(scene, options));
    EXPECT_NEAR(light.r, 0.25, 1e-4);
    EXPECT_NEAR(light.g, 0.5 / std::numbers::pi, 1e-3);
    EXPECT_LT(light.b, 0.2);
}

TEST(SkyShadow, KeepsASealedRoomDarkExceptInTheStudio) {
    const Scene room = scene_of(sphere_mesh(0), lambert(Vec3f(0.5f)), Random(1).turn());
    RenderOptions options = looking({0, 0, 0.2}, Vec3d(0), 64);
    options.env = Vec3d(1);
    EXPECT_LT(mean_of(linear(room, options)).g, 0.005);
    options.env = Sky::studio;
    EXPECT_GT(middle_share(room, options), 0.6);
}

// A wall's top is next to the ceiling, so it sees no more of the sky than a lower part does.
TEST(SkyShadow, DoesNotLeakIntoACorner) {
    Scene scene = scene_of(square_mesh(), lambert(Vec3f(0.2f)), translation({0, 0, -1}));
    add_object(scene, square_mesh(), {}, translation({0, 1, 0}) * lying_down);
    RenderOptions options = looking({0, 0.3, 5}, {0, 1, -1}, 400);
    options.env = Sky::studio, options.fov = 30;
    const Image<float> shares = lit_shares(scene, options);
    const auto mean_of_row = [&](int y) { return std::reduce(&shares.at(160, y), &shares.at(240, y)) / 80; };
    for (int y = 201; y < 208; ++y) EXPECT_LT(mean_of_row(y), mean_of_row(230) + 0.05f) << y;
}

TEST(SkyShadow, OfWhatLiesBehindAPointStaysOffIt) {
    Scene scene = floor_scene(2);
    add_object(scene, square_mesh(), {}, translation({0, 0.3, 0}) * lying_down);
    RenderOptions options = looking({0, 0.25, 5}, Vec3d(0), 65);
    options.env = Vec3d(1), options.point_size = 5, options.fov = 10;
    ASSERT_LT(middle_share(scene, options), 0.6);
    Mesh point;
    point.positions = {{0, 0.2f, 4}}, point.points = {0};
    add_object(scene, point, lambert(Vec3f(0.5f)));
    for (const Renderer renderer : {Renderer::raster, Renderer::whitted}) {
        options.renderer = renderer;
        EXPECT_NEAR(middle_share(scene, options), 1, 1e-3);
    }
}

TEST(SkyShadow, OfWhatLiesBehindAFaintPaneStaysOffIt) {
    // A black floor and ball send nothing, so all the light is the pane's.
    Material black = lambert(Vec3f(0)), pane = lambert(Vec3f(0.2f));
    pane.alpha_mode = AlphaMode::blend, pane.alpha = 0.3f;
    Scene scene = floor_scene(2, black);
    add_object(scene, sphere_mesh(3), black, translation({0, 0.5, 0}) * scaling(Vec3d(0.5)));
    add_object(scene, square_mesh(), pane, translation({0, 1, 2}));
    RenderOptions options = looking({0, 1, 3}, {0, 0.3, 0}, 48);
    options.env = Vec3d(1);
    const Image<float> shares = lit_shares(scene, options);
    EXPECT_NEAR(shares.at(24, 24), 1, 1e-3);
    for (const float share : shares.pixels) ASSERT_FALSE(share < 0.999f);
}

TEST(SkyShadow, StaysStillWhileSomethingElseMoves) {
    const auto shares_with_speck_at = [](double z) {
        Scene scene = floor_scene(4, lambert(Vec3f(0.2f)));
        add_object(scene, sphere_mesh(3), {}, translation({0, 0.5, 0}) * scaling(Vec3d(0.5)));
        add_object(scene, sphere_mesh(0), {}, translation({0, 0.02, z}) * scaling(Vec3d(0.02)));
        RenderOptions options = looking({0, 1, 2}, {0, 0, 0.3}, 96);
        options.env = Sky::studio, options.fov = 25;
        return lit_shares(scene, options);
    };
    int stirred = 0;
    Image<float> before = shares_with_speck_at(-2);
    for (int frame = 1; frame <= 8; ++frame) {
        const Image<float> now = shares_with_speck_at(-2 - 0.01 * frame);
        stirred += !std::ranges::equal(now.pixels, before.pixels,
                                       [](float a, float b) { return std::abs(a - b) < 0.05f; });
        before = now;
    }
    EXPECT_LE(stirred, 3);  // Cells and slices sometimes take a step in size.
}

TEST(SkyShadow, LeavesNoGhostOfWhatThePaintersAlgorithmPaintsOver) {
    Scene scene = floor_scene(4, lambert(Vec3f(0.2f)));
    add_object(scene, sphere_mesh(3), {}, translation({0, 0.3, -3}) * scaling(Vec3d(0.3)));
    RenderOptions options = looking({0, 0.4, -1}, {0, 0.1, -3}, 65);
    options.env = Vec3d(1), options.visibility = Visibility::painter, options.fov = 20;
    // That ray goes through the ball's dark underside, to open floor far behind it.
    ASSERT_NEAR(center_of(linear(scene, options)).g, 0.2, 0.05);
    EXPECT_GT(middle_share(scene, options), 0.85);
}

TEST(Ground, BendsWithALensAsInThePathTracer) {
    Scene scene = scene_of(sphere_mesh(3), {}, translation({0, 1, 0}));
    add_light(scene, {.kind = LightKind::sun, .intensity = 3}, {-1, 0.7, 0});
    Camera camera = Camera::orbit(Vec3d(0), 5, 0, 60, {48, 48}, 70, {0, 1, 0});
    camera.distortion = {0.5};
    LiveScene live(scene);
    RenderOptions options;
    options.env = Sky::none, options.ground = true, options.spp = 8, options.denoise = Denoise::off;
    const LinearImage mapped = live.render({camera}, options, Pixels::linear).linear;
    options.renderer = Renderer::path;
    const LinearImage traced = live.render({camera}, options, Pixels::linear).linear;
    int wrong = 0;
    for (size_t i = 0; i < traced.pixels.size(); ++i)
        wrong += std::abs(mapped.pixels[i].a - traced.pixels[i].a) > 0.6f;
    EXPECT_LT(wrong, 10);
}

TEST(Ground, IsAsDarkInEveryRenderer) {
    Scene scene = scene_of(sphere_mesh(3), {}, translation({0, 1, 0}));
    add_light(scene, {.kind = LightKind::sun, .intensity = 3}, {-1, 1, 0});
    RenderOptions options = path_options(48, 16);
    options.eye = Vec3d(4, 4, 3), options.target = Vec3d(1, 0, 0), options.fov = 50;
    options.env = Vec3d(0.5), options.ground = true;
    const auto veil = [&](Renderer renderer) {
        options.renderer = renderer, options.aa = Antialiasing::msaa;
        const double with_ground = mean_of(linear(scene, options)).a;
        RenderOptions bare = options;
        bare.ground = false;
        return with_ground - mean_of(linear(scene, bare)).a;
    };
    const double traced = veil(Renderer::path);
    EXPECT_GT(traced, 0.03);
    for (const Renderer renderer : {Renderer::raster, Renderer::whitted})
        EXPECT_NEAR(veil(renderer), traced, 0.12 * traced);
}

}  // namespace
}  // namespace halation
