#include "support/scenes.h"

namespace halation {
namespace {

using std::numbers::pi;

Scene under_panel(const Material& material, float side, const Vec3d& position = {0, 0, 1}) {
    Scene scene = scene_of(square_mesh(), material);
    add_light(scene, {.kind = LightKind::area, .size = Vec2f(side)}, position);
    return scene;
}

// At the origin, seen from behind the light unless the eye is elsewhere.
double brightness(const Scene& scene, Renderer renderer, const Vec3d& eye = {0, 0, 3}) {
    RenderOptions options = path_options(4, 256);
    options.renderer = renderer, options.eye = eye, options.fov = 0.1;
    return mean_of(linear(scene, options)).g;
}

TEST(AreaLight, GivesAPolygonsIrradianceAndNoneBehindIt) {
    for (const Renderer renderer : renderers) {
        EXPECT_NEAR(pi * brightness(under_panel(lambert(Vec3f(1)), 1), renderer), 0.752275, 0.004);
        EXPECT_NEAR(pi * brightness(under_panel(lambert(Vec3f(1)), 2), renderer), 1.740840, 0.009);

        Scene scene = under_panel(lambert(Vec3f(1)), 1);
        scene.nodes.back().transform *= scaling({2, -2, 1});
        EXPECT_NEAR(pi * brightness(scene, renderer), 1.740840, 0.009);
        scene.nodes.back().transform *= scaling({1, 1, -1});
        EXPECT_EQ(brightness(scene, renderer), 0);
    }
}

TEST(AreaLight, ShinesFromACeilingThatItLiesIn) {
    Scene scene = under_panel(lambert(Vec3f(1)), 1);
    add_object(scene, square_mesh(), lambert(Vec3f(0)), translation({0, 0, 1}));
    for (const Renderer renderer : renderers)
        EXPECT_NEAR(pi * brightness(scene, renderer, {0, 0, 0.5}), 0.752275, 0.004) << int(renderer);
}

TEST(AreaLight, ShowsInAMirror) {
    const Scene scene = under_panel({.color = Vec3f(1), .metallic = 1, .roughness = 0}, 0.5f, {1, 0, 1});
    for (const Renderer renderer : renderers) {
        EXPECT_NEAR(brightness(scene, renderer, {-1, 0, 1}), 1, 0.01) << int(renderer);
        EXPECT_NEAR(brightness(scene, renderer, {0, 0, 1}), 0, 0.01) << int(renderer);
    }
}

TEST(AreaLight, HighlightsAreCloseToThePathTracers) {
    for (const float roughness : {0.2f, 0.4f, 0.7f, 1.f}) {
        const Scene scene =
            under_panel({.color = Vec3f(1), .metallic = 1, .roughness = roughness}, 1, {1, 0, 1.5});
        for (const Vec3d& eye : {Vec3d(-1, 0, 1.5), Vec3d(-1, 0.5, 1), Vec3d(0, 0, 1)}) {
            const double traced = brightness(scene, Renderer::path, eye);
            EXPECT_NEAR(brightness(scene, Renderer::raster, eye), traced, 0.25 * traced + 0.01) << roughness;
        }
    }
}

}  // namespace
}  // namespace halation
