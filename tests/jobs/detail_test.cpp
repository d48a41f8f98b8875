// Levels of detail, from the option to the layers.
#include <halation/refine.h>

#include <gtest/gtest.h>

#include "support/scenes.h"

namespace halation {
namespace {

constexpr int picture_side = 96;

// A unit ball of 2,048 triangles, with a mesh for each half.
std::vector<Mesh> ball_in_halves() {
    const Mesh ball = sphere_mesh(4);
    std::vector halves(2, ball);
    for (size_t i = 0; i < 2; ++i) {
        std::erase_if(halves[i].triangles, [&](const Triangle& t) {
            return (ball.positions[t[0]].y + ball.positions[t[1]].y + ball.positions[t[2]].y > 0) == (i == 0);
        });
    }
    return halves;
}

// Object 1 is near the origin, and object 2 far down -Z.
Scene two_balls() {
    Scene scene;
    scene.materials.emplace_back();
    scene.meshes = ball_in_halves();
    scene.nodes.push_back({"near", {}, translation({-0.6, 0, -1.2}), {0, 1}});
    scene.nodes.push_back({"far", {}, translation({30, 0, -50}) * scaling(Vec3d(12)), {0, 1}});
    return scene;
}

RenderOptions options_with(std::optional<double> lod, Renderer renderer = Renderer::raster) {
    RenderOptions options = plain_options(picture_side);
    options.env = Sky::studio;
    options.layers = {"id", "triangle", "position", "uv"};
    options.renderer = renderer, options.spp = 1, options.denoise = Denoise::off;
    options.lod = lod;
    return options;
}

template <class T>
const LayerValues<T>& values(const Frame& frame, size_t layer) {
    return std::get<LayerValues<T>>(frame.layers.at(layer).values);
}

// Calls visit(pixel, the point there in the ball's own space).
void for_each_pixel_of(int id, const Scene& scene, const Frame& frame, const auto& visit) {
    const Mat4d to_ball = inverse(scene.nodes[id - 1].transform);
    const auto& xyz = values<float>(frame, 2);
    for (size_t i = 0; i < xyz.size() / 3; ++i) {
        if (values<int32_t>(frame, 0)[i] == id)
            visit(i, transform_point(to_ball, {xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2]}));
    }
}

double deepest_dent(int id, const Scene& scene, const Frame& frame) {
    double deepest = 0;
    for_each_pixel_of(id, scene, frame,
                      [&](size_t, const Vec3d& point) { deepest = std::max(deepest, 1 - length(point)); });
    return deepest;
}

constexpr double full_dent = 0.005;  // Of the ball's own flat faces, at most.

TEST(Detail, DistantObjectsAreCoarserButWithinTheError) {
    const Scene scene = two_balls();
    EXPECT_LT(deepest_dent(2, scene, render(scene, options_with({}))), full_dent);
    for (const Renderer renderer : {Renderer::raster, Renderer::whitted, Renderer::path}) {
        const Frame frame = render(scene, options_with(2, renderer));
        const double pixel = 2.0 / picture_side * 39 / 12;  // On the far ball's front, in its radii.
        EXPECT_GT(deepest_dent(2, scene, frame), 2 * full_dent);
        EXPECT_LT(deepest_dent(2, scene, frame), 2 * pixel);
        EXPECT_LT(deepest_dent(1, scene, frame), full_dent);
    }
}

TEST(Detail, LayersStillDescribeTheFullMesh) {
    const Scene scene = two_balls();
    const Frame frame = render(scene, options_with(2));
    int pixels = 0;
    for_each_pixel_of(2, scene, frame, [&](size_t i, const Vec3d& point) {
        EXPECT_LT(
            distance(Vec2d(values<float>(frame, 3)[2 * i], values<float>(frame, 3)[2 * i + 1]), Vec2d(point)),
            1e-3);
        const int32_t triangle = values<int32_t>(frame, 1)[i];
        const Mesh& half = scene.meshes.at(triangle / 1024);
        EXPECT_LT(distance(Vec3d(half.positions[half.triangles[triangle % 1024][0]]), point), 0.5);
        EXPECT_GT(point.z, -0.6);  // A crack would show the far side.
        ++pixels;
    });
    EXPECT_GT(pixels, 300);
}

TEST(Detail, ALiveSceneFollowsEveryViewAndEdit) {
    for (const Renderer renderer : {Renderer::raster, Renderer::whitted}) {
        LiveScene live(two_balls());
        const auto expect_as_fresh = [&](std::optional<double> lod) {
            const RenderOptions options = options_with(lod, renderer);
            EXPECT_EQ(live.render({}, options).color.pixels, render(live.scene(), options).color.pixels);
        };
        expect_as_fresh(2);
        const Vec3d center(30, 0, -50), way = normalize(Vec3d(3, 2, 7));
        EXPECT_NEAR(live.cast({{center}}, {{way}}).at(0).distance, 12, 12 * full_dent);
        expect_as_fresh({});
        live.set_transform(0, translation({-9, 0, -20}));
        expect_as_fresh(2);
        std::vector<Vec3f> taller = live.scene().meshes[1].positions;
        for (Vec3f& position : taller) position.y *= 2;
        live.set_vertices(1, taller);
        expect_as_fresh(2);

        RenderOptions options = options_with(2, renderer);
        std::vector<Shot> shots{{live.render({}, options).camera}};
        options.eye = center + Vec3d(0, 0, 30), options.target = center;
        shots.push_back({live.render({}, options).camera});
        options.eye = options.target = std::nullopt, options.fov.reset();
        live.render(shots, options, Pixels::color, [&](size_t i, const Frame& frame) {
            EXPECT_EQ(frame.color.pixels, LiveScene(live.scene()).render(shots[i], options).color.pixels);
        });
    }
}

TEST(Detail, AFlatPaintingKeepsItsColours) {
    Mesh canvas = subdivide({{square_mesh()}}, {.levels = 4, .scheme = Scheme::linear}).at(0);
    Random random(1);
    for (size_t v = 0; v < canvas.positions.size(); ++v) canvas.colors.emplace_back(random.color(), 1);
    const Scene scene = scene_of(canvas, unlit(Vec3f(1)), translation({0, 0, -2}));
    EXPECT_EQ(render(scene, options_with(1)).color.pixels, render(scene, options_with({})).color.pixels);
}

// A strip runs from u = 0 at a depth of 1 to u = 1 at a depth of 3. Its ends lie evenly about the one pixel.
TEST(Interpolation, IsCorrectInPerspective) {
    Mesh strip = square_mesh();
    strip.positions = {{-0.5, -1, 0}, {1.5, -1, -2}, {1.5, 1, -2}, {-0.5, 1, 0}};
    RenderOptions options = plain_options(1);
    options.layers = {"uv"};
    EXPECT_NEAR(values<float>(render(scene_of(strip, {}), options), 0)[0], 0.25, 1e-6);
}

}  // namespace
}  // namespace halation
