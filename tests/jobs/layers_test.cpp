// Layers and calibrated cameras, against geometry worked out here.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/scenes.h"

namespace halation {
namespace {

const Mat3d intrinsics(70, 0, 0, 0, 82, 0, 30.3, 27.1, 1);
const std::vector<double> barrel{-0.28, 0.07, 0.004, -0.003, 0.01, 0.02, 0, 0.01, 0.002, 0, -0.001, 0};

// OpenCV's documented model.
Vec2d opencv_pixel(const Vec3d& p, std::vector<double> k) {
    k.resize(12);
    const double x = p.x / p.z, y = p.y / p.z, r2 = x * x + y * y, r4 = r2 * r2, r6 = r4 * r2;
    const double radial = (1 + k[0] * r2 + k[1] * r4 + k[4] * r6) / (1 + k[5] * r2 + k[6] * r4 + k[7] * r6);
    return intrinsics *
           Vec3d(x * radial + 2 * k[2] * x * y + k[3] * (r2 + 2 * x * x) + k[8] * r2 + k[9] * r4,
                 y * radial + k[2] * (r2 + 2 * y * y) + 2 * k[3] * x * y + k[10] * r2 + k[11] * r4, 1);
}

Vec3d value_at(const Frame& frame, std::string_view name, int x, int y) {
    const Layer& layer = *std::ranges::find(frame.layers, name, &Layer::name);
    Vec3d value(0);
    for (int c = 0; c < layer.channels; ++c)
        value[c] = std::visit(
            [&](const auto& values) { return double(values.at((y * layer.width + x) * layer.channels + c)); },
            layer.values);
    return value;
}

// A square cut into many triangles, in no order.
Mesh shuffled_grid() {
    constexpr uint32_t side = 24;
    Mesh mesh;
    mesh.uv_sets.resize(1), mesh.attributes = {{"twice", 2}, {"corner", 1, {}, true}};
    for (uint32_t i = 0; i < side * side; ++i) {
        const Vec2f uv = Vec2f(glm::uvec2(i % side, i / side)) / (side - 1.f);
        mesh.positions.emplace_back(2.f * uv - 1.f, 0), mesh.uv_sets[0].push_back(uv);
        mesh.attributes[0].values.insert(mesh.attributes[0].values.end(), {2 * uv.x, 2 * uv.y});
        mesh.attributes[1].values.push_back(float(i));
        if (uv.x < 1 && uv.y < 1)
            mesh.triangles.insert(mesh.triangles.end(),
                                  {{i, i + 1, i + side}, {i + 1, i + side + 1, i + side}});
    }
    std::ranges::shuffle(mesh.triangles, std::mt19937(1));
    return mesh;
}

TEST(Layers, EachHoldsWhatIsAtThePixelsCentreInEveryRenderer) {
    const Mat4d place = translation({3, -2, 1}) * rotation({1, 2, 0}, 0.5),
                later = place * translation({0.1, 0, 0.05});
    const Mat4d to_camera =
        translation({0.1, 0, 3.5}) * rotation({0, 1, 0.2}, 0.3) * translation({-3, 2, -1});
    LiveScene live(scene_of(shuffled_grid(), lambert({0.2f, 0.4f, 0.6f}), later));
    const Mesh& mesh = live.scene().meshes[0];
    const auto then = live.snapshot();
    live.set_transform(0, place);
    RenderOptions options{.layers = {"depth", "distance", "position", "normal", "uv", "albedo", "id",
                                     "triangle", "flow", "twice", "corner"},
                          .spp = 1};
    for (int i = 0; i < 6; ++i) {
        options.renderer = renderers.at(i % 3);
        const auto lens = i < 3 ? std::vector<double>() : barrel;
        const Frame frame =
            live.render({Camera::from_opencv(intrinsics, {67, 58}, to_camera, lens), then}, options);
        int covered = 0;
        for (int pixel = 0; pixel < 67 * 58; ++pixel) {
            const int x = pixel % 67, y = pixel / 67;
            const auto at = [&](std::string_view name) { return value_at(frame, name, x, y); };
            if (at("id").x == 0) {
                ASSERT_EQ(Vec2d(at("depth").x, at("triangle").x), Vec2d(0, -1));
                continue;
            }
            ++covered;
            const Vec3d local = at("uv") * 2.0 - Vec3d(1, 1, 0), world = transform_point(place, local),
                        seen = transform_point(to_camera, world);
            ASSERT_LT(distance(opencv_pixel(seen, lens), Vec2d(x, y)), 0.005) << i;
            ASSERT_NEAR(at("depth").x, seen.z, 1e-4);
            ASSERT_NEAR(at("distance").x, length(seen), 2e-4);
            ASSERT_LT(distance(opencv_pixel(transform_point(to_camera, at("position")), lens), Vec2d(x, y)),
                      5e-4);
            ASSERT_NEAR(transform_point(inverse(place), at("position")).z, 0, 1e-5);
            ASSERT_LT(distance(at("normal"), -Vec3d(place[2])), 1e-3);
            ASSERT_LT(distance(at("albedo"), Vec3d(0.2, 0.4, 0.6)), 1e-6);
            ASSERT_LT(distance(at("twice"), 2.0 * at("uv")), 1e-5);
            ASSERT_LT(distance(Vec2d(at("flow")) + Vec2d(x, y),
                               opencv_pixel(transform_point(to_camera * later, local), lens)),
                      0.005);
            const Triangle triangle = mesh.triangles.at(size_t(at("triangle").x));
            ASSERT_THAT(triangle, testing::Contains(at("corner").x));
            ASSERT_LT(distance(Vec3d(mesh.positions[size_t(at("corner").x)]), local), 0.07);
        }
        EXPECT_GT(covered, 1000);
    }
}

TEST(Layers, OrthographicDepthIsFromTheCamerasPlane) {
    LiveScene live(scene_of(square_mesh(), {}, rotation({0, 1, 0}, std::numbers::pi / 4)));
    const Frame frame =
        live.render({Camera::ortho_at({0, 0, 7}, Vec3d(0), {20, 10}, 1)}, {.layers = {"depth", "distance"}});
    EXPECT_NEAR(value_at(frame, "depth", 12, 3).x, 7.25, 1e-5);
    EXPECT_NEAR(value_at(frame, "distance", 12, 3).x, 7.25, 1e-5);
}

TEST(Layers, ABlendedSurfaceCountsFromHalfAlpha) {
    for (const auto& lens : {std::vector<double>(), barrel}) {
        for (const float alpha : {0.4f, 0.6f}) {
            Scene scene = scene_of(square_mesh(), {}, translation({0, 0, 3}));
            add_object(scene, square_mesh(), unlit(Vec3f(1), alpha), translation({0, 0, 2}));
            const Frame frame = LiveScene(scene).render(
                {Camera::from_opencv(intrinsics, {64, 64}, Mat4d(1), lens)}, {.layers = {"id"}});
            EXPECT_EQ(value_at(frame, "id", 33, 20).x, alpha < 0.5 ? 1 : 2);
        }
    }
}

TEST(Layers, PointsAndLinesCarryTheirAttributes) {
    Mesh mesh;
    mesh.positions = {{-1, 0, 0}, {1, 0, 0}, {0, 0.5f, 0}};
    mesh.attributes = {{"heat", 1, {0, 32, 7}}};
    mesh.lines = {{0, 1}}, mesh.points = {2};
    RenderOptions options = plain_options(64);
    options.layers = {"heat", "triangle"}, options.point_size = 5;
    const Frame frame = render(scene_of(mesh, {}), options);
    EXPECT_EQ(value_at(frame, "heat", 32, 16).x, 7);
    EXPECT_EQ(value_at(frame, "triangle", 32, 16).x, 1);
    for (const int y : {31, 32}) {
        EXPECT_NEAR(value_at(frame, "heat", 48, y).x, 24, 0.3);
        EXPECT_EQ(value_at(frame, "triangle", 48, y).x, 0);
    }
}

TEST(Layers, BoxesAndVisibleFractionsAreThoseOfTheRectangles) {
    Scene scene = scene_of(square_mesh(), {}, scaling({4, 2, 1}));
    add_object(scene, square_mesh(), {}, translation({5, 0, 1}) * scaling(Vec3d(3)));
    add_object(scene, square_mesh(), {}, translation({0, 0, -1}));
    const Frame frame =
        LiveScene(scene).render({Camera::ortho_at({0, 0, 5}, Vec3d(0), {280, 200}, 10)}, {.boxes = true});
    ASSERT_EQ(frame.boxes.size(), 2);
    EXPECT_EQ(frame.boxes[0].box, (PixelBox{60, 60, 180, 140}));
    EXPECT_EQ(frame.boxes[0].whole_box, (PixelBox{60, 60, 220, 140}));
    EXPECT_EQ(frame.boxes[0].visible_fraction(), 0.75);
    EXPECT_EQ(frame.boxes[1].box, (PixelBox{180, 40, 280, 160}));
    EXPECT_EQ(frame.boxes[1].visible_fraction(), 1);
}

// So many clusters in so small a picture get it smaller tiles.
TEST(Layers, ACrowdInAThumbnailFallsOnItsOwnPixels) {
    constexpr int side = 100;
    Scene scene = scene_of(square_mesh(), unlit(Vec3f(1)));
    for (int y = 0; y < side; ++y) {
        for (int x = y % 2; x < side; x += 2)
            scene.nodes[0].copies.push_back(translation({x - 49.5, 49.5 - y, 0}) * scaling(Vec3d(0.5)));
    }
    const Frame frame =
        LiveScene(scene).render({Camera::ortho_at({0, 0, 5}, Vec3d(0), {side, side}, side)}, {.boxes = true});
    int wrong = 0;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) wrong += int(frame.color.at(x, y).a != (x % 2 == y % 2 ? 255 : 0));
    }
    EXPECT_EQ(wrong, 0);
    EXPECT_EQ(frame.boxes.at(0).whole_pixels, side * side / 2);
}

TEST(Layers, UnlitColoursComeBackExactlyWhateverTheExposure) {
    Random random(5);
    for (int i = 0; i < 24; ++i) {
        Rgba8 color = i < 3 ? Rgba8{255, 0, 3} : random.image(1, 1).pixels[0];
        color.a = 255;
        Scene scene = scene_of(square_mesh(), unlit(Vec3f(1)), rotation({0, 0, 1}, 0.3));
        scene.materials[0].color_texture = add_texture(scene, image_of(1, {color}));
        const Frame frame = render(
            scene, {.renderer = renderers.at(i % 3), .size = {16, 16}, .exposure = double(i - 9), .spp = 16});
        for (const Rgba8 pixel : frame.color.pixels) {  // At its edges too, so that it has no fringe.
            if (pixel.a > 0) {
                ASSERT_EQ((Rgba8{pixel.r, pixel.g, pixel.b, 255}), color) << i;
            }
        }
        EXPECT_EQ(frame.color.at(8, 8).a, 255);
    }
}

TEST(Layers, AChosenCameraIsReportedSoThatItGivesTheSamePicture) {
    LiveScene live(scene_of(sphere_mesh(1), {}, translation({5, 6, 7})));
    for (const bool ortho : {false, true}) {
        const Frame framed = live.render({}, {.size = {40, 30}, .ortho = ortho}, Pixels::linear);
        EXPECT_LT(largest_difference(framed.linear, live.render({framed.camera}, {}, Pixels::linear).linear),
                  1e-3);
    }
}

}  // namespace
}  // namespace halation
