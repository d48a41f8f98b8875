// A scene that changes must look as it would if it had been made so.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/scenes.h"

namespace halation {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

RenderOptions small_options(Renderer renderer) {
    RenderOptions options = path_options(48, 2);
    options.renderer = renderer;
    options.eye = Vec3d(0.5, 1, 5), options.fov = 50;
    options.env = Sky::studio;
    options.layers = {"id", "depth", "triangle"};
    return options;
}

void change_something(LiveScene& live, Random& random) {
    const auto pick = uint32_t(random.between(0, double(live.scene().meshes.size())));
    const double choice = random.between(0, 1);
    if (choice < 0.35) {
        live.set_transform(pick, translation(random.point(1.5)) * random.turn() * scaling(Vec3d(0.4)));
    } else if (choice < 0.75) {  // Crumpling it makes creases, and so vertices.
        std::vector<Vec3f> positions = live.scene().meshes[pick].positions;
        for (Vec3f& position : positions) position += random.point(0.1);
        live.set_vertices(pick, positions);
    } else if (choice < 0.9) {
        live.set_visible(pick, !live.scene().nodes[pick].visible);
    } else {
        live.edit().materials[pick].color = random.color();
    }
}

Scene few_balls(int subdivisions) {
    Scene scene;
    Random random(1);
    const Texture noise = add_texture(scene, random.image(8, 8));
    for (int i = 0; i < 6; ++i) {
        Mesh mesh = sphere_mesh(i == 0 ? subdivisions : 2);
        if (i % 2 == 1) mesh.normals.clear();
        if (i == 4) mesh.triangles.clear(), mesh.points = {0, 1, 2, 3, 4, 5}, mesh.lines = {{0, 1}};
        Material material{.color = random.color(), .transmission = i == 3 ? 1.f : 0.f};
        if (i < 2) material.color_texture = material.normal_texture = noise;
        add_object(scene, mesh, material, translation(random.point(1.5)) * scaling(Vec3d(0.5)));
    }
    return scene;
}

TEST(LiveScene, ProgressiveShotsAddToTheirSamplesUntilSomethingChanges) {
    LiveScene live(few_balls(1));
    RenderOptions options = small_options(Renderer::path);
    const auto first_progress = [&](int spp) {
        options.spp = spp;
        std::optional<double> first;
        const Frame frame =
            live.render({.progressive = true}, options, Pixels::color, [&](const Progress& now) {
                first = first.value_or(now.done);
                return true;
            });
        EXPECT_TRUE(frame.color.pixels == render(live.scene(), options).color.pixels) << spp << " samples";
        return first.value();
    };
    EXPECT_LE(first_progress(32), 16. / 32);
    EXPECT_GT(first_progress(48), 32. / 48);
    EXPECT_LE(first_progress(32), 16. / 32);  // It had too many.
    options.fov = 40;
    EXPECT_LE(first_progress(48), 16. / 48);
    live.set_visible(1, false);
    EXPECT_LE(first_progress(64), 16. / 64);
    live.edit().animations = {
        {.tracks = {{.property = "translation", .times = {0, 1}, .values = {0, 0, 0, 1, 0, 0}}}}};
    options.time = 0.5;
    EXPECT_LE(first_progress(32), 16. / 32);
    EXPECT_GT(first_progress(48), 32. / 48);
    options.time = 1;
    EXPECT_LE(first_progress(48), 16. / 48);
}

TEST(LiveScene, AnOrthographicFovSpansItsAngleAtTheTarget) {
    const RenderOptions options{
        .size = {8, 8}, .ortho = true, .eye = Vec3d(0, 3, 4), .target = Vec3d(0), .fov = 90};
    EXPECT_NEAR(LiveScene(few_balls(1)).render({}, options).camera.focal_length.y, 8 / 10., 1e-12);
}

TEST(LiveScene, AfterAnyChangesItHasTheBitsOfAFreshScene) {
    LiveScene live(few_balls(2));
    Random random(2);
    for (int step = 0; step < 60; ++step) {
        change_something(live, random);
        RenderOptions options = small_options(Renderer(step / 4 % 3));
        options.outlines = step % 20 > 14;
        if (step % 7 == 0) options.hide = {"2"};
        const Frame kept = live.render({}, options, Pixels::linear),
                    fresh = render(live.scene(), options, Pixels::linear);
        ASSERT_EQ(largest_difference(kept.linear, fresh.linear), 0) << step;
        for (size_t i = 0; i < 3; ++i) ASSERT_TRUE(kept.layers[i].values == fresh.layers[i].values) << step;
    }
}

TEST(LiveScene, RaysFindWhatMovesAroundALargeStillObject) {
    LiveScene live(few_balls(6));
    const RenderOptions options = small_options(Renderer::whitted);
    Random random(3);
    for (uint32_t step = 0; step < 8; ++step) {
        live.set_transform(1 + step / 2 % 3, translation(random.point(1.5)) * scaling(Vec3d(0.5)));
        const LinearImage kept = live.render({}, options, Pixels::linear).linear,
                          fresh = linear(live.scene(), options);
        int differing = 0;
        for (size_t i = 0; i < kept.pixels.size(); ++i)
            differing += largest_difference(kept.pixels[i], fresh.pixels[i]) > 0.01 ? 1 : 0;
        EXPECT_LE(differing, 3) << step;
    }
}

TEST(LiveScene, ManyShotsComeInOrderAndEqualSingleOnes) {
    LiveScene live(busy_scene());
    const RenderOptions options{.exposure = 0.0};
    std::vector<Shot> shots;
    shots.reserve(21);
    for (int i = 0; i < 21; ++i) shots.push_back({Camera::orbit(Vec3d(0), 5, 17 * i, 20, {40, 30 + i})});
    std::vector<ColorImage> pictures;
    live.render(shots, options, Pixels::color, [&](size_t index, Frame frame) {
        EXPECT_EQ(index, pictures.size());
        pictures.push_back(std::move(frame.color));
    });
    ASSERT_EQ(pictures.size(), shots.size());
    for (size_t i = 0; i < shots.size(); i += 5)
        EXPECT_TRUE(pictures[i].pixels == live.render(shots[i], options).color.pixels);
}

TEST(LiveScene, RaysMeetAPlaneExactlyFromNearAndFar) {
    const Vec3d site(5e5, 4e6, 100);
    LiveScene live(scene_of(square_mesh(), {}, translation(site) * scaling({2, 2, -1})));
    Random random(4);
    for (const double range : {0.1, 1e7}) {
        const Vec3d target = site + random.point(1.9) * Vec3d(1, 1, 0),
                    origin = target + normalize(random.point(1)) * range;
        const auto hits =
            live.cast(std::array{origin, origin}, std::array{(target - origin) * 1e-200, origin - target});
        EXPECT_NEAR(hits[0].distance, range, 1e-6);
        EXPECT_LT(distance(hits[0].position, target), 1e-6);
        EXPECT_EQ(hits[0].normal, Vec3f(0, 0, -1));
        const Mesh& mesh = live.scene().meshes[0];
        const auto [a, b, c] = mesh.triangles.at(hits[0].triangle);
        const Vec3f local = mesh.positions[a] +
                            (mesh.positions[b] - mesh.positions[a]) * hits[0].barycentric.x +
                            (mesh.positions[c] - mesh.positions[a]) * hits[0].barycentric.y;
        EXPECT_LT(distance(site + 2.0 * Vec3d(local), target), 1e-5);
        EXPECT_EQ(hits[0].id, 1);
        EXPECT_EQ(hits[1].id, 0);
        EXPECT_TRUE(std::isinf(hits[1].distance));
    }
}

TEST(LiveScene, EitherRayTracerStopsWhenAsked) {
    LiveScene live(scene_of(square_mesh(), {}));
    for (const Renderer renderer : {Renderer::whitted, Renderer::path}) {
        RenderOptions options = path_options(300, 64);
        options.renderer = renderer, options.threads = 1;
        int calls = 0;
        EXPECT_TRUE(
            live.render({}, options, Pixels::color, [&](const Progress&) { return ++calls < 0; }).stopped);
        EXPECT_EQ(calls, 1);
    }
}

TEST(LiveScene, AMistakeIsNamedAndChangesNothing) {
    LiveScene live(scene_of(square_mesh(), {}));
    const ColorImage before = live.render({}, plain_options(8)).color;
    const auto names = [](const char* text) { return ThrowsMessage<std::invalid_argument>(HasSubstr(text)); };
    std::vector<Vec3f> positions(4);
    positions[2].y = NAN;
    EXPECT_THAT([&] { live.set_vertices(0, positions); }, names("vertices[2]"));
    EXPECT_THAT([&] { live.set_vertices(0, std::span(positions).first(2)); }, names("2 rows"));
    EXPECT_THAT([&] { live.set_transform(1, Mat4d(1)); }, names("node 1"));
    EXPECT_THAT([&] { live.set_transform(0, transpose(translation(Vec3d(1)))); }, names("transposed"));
    live.edit().meshes[0].triangles[0][0] = 9;
    EXPECT_THAT([&] { (void)live.render(); }, names("vertex 9"));
    live.edit().meshes[0].triangles[0][0] = 0;
    EXPECT_TRUE(live.render({}, plain_options(8)).color.pixels == before.pixels);
}

TEST(LiveScene, AForkedChildDrawsTheSamePictures) {
    LiveScene live(few_balls(4));
    for (const Renderer renderer : {Renderer::raster, Renderer::path}) {
        RenderOptions options = small_options(renderer);
        options.size = {150, 40}, options.accel = Accel::bvh;
        const LinearImage in_parent = live.render({}, options, Pixels::linear).linear;
        const pid_t child = fork();
        if (child == 0) {
            alarm(60);
            options.threads = 3;
            const bool same =
                largest_difference(live.render({}, options, Pixels::linear).linear, in_parent) == 0;
            options.accel = Accel::embree;
            _exit(same && largest_difference(mean_of(linear(live.scene(), options)), mean_of(in_parent)) <
                              1e-3
                      ? 0
                      : 1);
        }
        int status = -1;
        waitpid(child, &status, 0);
        EXPECT_EQ(status, 0);
    }
}

}  // namespace
}  // namespace halation
