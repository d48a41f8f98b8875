#include <halation/compose.h>
#include <halation/load.h>

#include "support/scenes.h"

namespace halation {
namespace {

using std::numbers::pi;

RenderOptions shaded(Shading shading, int size, Renderer renderer = Renderer::raster) {
    RenderOptions options = plain_options(size);
    options.shading = shading, options.renderer = renderer, options.bounces = 0;
    return options;
}

TEST(Classic, PhongAndBlinnFollowTheirFormulasWithAnMtlFilesValues) {
    Scratch folder;
    folder.write("a.mtl", "newmtl a\nKa 0.1 0.2 0.3\nKd 0.5 0.25 0\nKs 0 0.4 0.8\nKe 0.01 0 0.02\nNs 5\n");
    Scene scene =
        load(folder.write("a.obj", "mtllib a.mtl\nusemtl a\nv -1 -1 0\nv 2 -1 0\nv -1 3 0\nf 1 2 3\n"));
    const double angle = pi / 6;  // Between the light and the normal, along which the eye looks.
    add_light(scene, {.kind = LightKind::sun, .intensity = float(2 * pi)},
              {std::sin(angle), 0, std::cos(angle)});
    for (const Renderer renderer : {Renderer::raster, Renderer::whitted}) {
        for (const auto& [shading, off_aim] :
             {std::pair(Shading::phong, angle), std::pair(Shading::blinn, angle / 2)}) {
            RenderOptions options = shaded(shading, 9, renderer);
            options.env = Vec3d(0.5);
            const Vec3d expected = Vec3d(0.01, 0, 0.02) + 0.5 * Vec3d(0.1, 0.2, 0.3) +
                                   2.0 * (Vec3d(0.5, 0.25, 0) * std::cos(angle) +
                                          Vec3d(0, 0.4, 0.8) * std::pow(std::cos(off_aim), 5));
            EXPECT_LT(largest_difference(Vec3d(center_of(linear(scene, options))), expected), 1e-3)
                << int(renderer) << int(shading);
        }
    }
}

TEST(Classic, FlatLightsAFacesMiddleAndGouraudItsCorners) {
    Scene scene = scene_of(square_mesh(), lambert(Vec3f(1)));
    add_light(scene, {.intensity = float(pi)}, {0, 0, 1});
    for (const Renderer renderer : {Renderer::raster, Renderer::whitted}) {
        const auto seen = [&](Shading shading) {
            return linear(scene, shaded(shading, 9, renderer)).at(4, 3).g;
        };
        // At a distance d, the cosine is 1 / d. Both triangles' middles are at (1/3, 1/3), but for signs.
        EXPECT_NEAR(seen(Shading::flat), std::pow(1 + 2 / 9.0, -1.5), 1e-3);
        EXPECT_NEAR(seen(Shading::gouraud), std::pow(3, -1.5), 1e-3);
        EXPECT_NEAR(seen(Shading::phong), std::pow(1 + 4 / 81.0, -1.5), 1e-3);
    }
}

TEST(Classic, GouraudNearsPhongAsTheMeshIsRefined) {
    double coarser = INFINITY;
    for (const int subdivisions : {2, 3, 4, 5}) {
        Scene scene = scene_of(sphere_mesh(subdivisions), {.roughness = 0.5f}, scaling(Vec3d(0.6)));
        add_light(scene, {.intensity = 20}, {1, 2, 3});
        const double error = largest_difference(linear(scene, shaded(Shading::gouraud, 48)),
                                                linear(scene, shaded(Shading::phong, 48)));
        EXPECT_LT(error, coarser / 1.5) << subdivisions;
        coarser = error;
    }
    EXPECT_LT(coarser, 0.02);
}

TEST(Classic, TheRasterizerShowsTheFacetsOfAnImplicitShape) {
    Scene scene;
    add_shape(scene, {shape::Sphere{0.6}}, {}, {.resolution = 8});
    add_light(scene, {.intensity = 20}, {1, 2, 3});
    EXPECT_GT(largest_difference(linear(scene, shaded(Shading::flat, 32)),
                                 linear(scene, shaded(Shading::phong, 32))),
              0.05);
}

TEST(Classic, TheStudioLightsAMatteBallAboutAsItDoesPhysically) {
    const Scene scene = scene_of(sphere_mesh(3), lambert(Vec3f(0.5f)), scaling(Vec3d(0.6)));
    RenderOptions classic = shaded(Shading::phong, 32), physical = shaded(Shading::pbr, 32);
    classic.env = physical.env = Sky::studio;
    EXPECT_NEAR(mean_of(linear(scene, classic)).g / mean_of(linear(scene, physical)).g, 1, 0.15);
}

TEST(Classic, UnlitShowsTheColourAndThePathTracerRefusesAllButPbr) {
    const Scene scene = scene_of(square_mesh(), {.color = {0.25f, 0.5f, 1}, .transmission = 1});
    for (const Renderer renderer : {Renderer::raster, Renderer::whitted})
        EXPECT_EQ(center_of(linear(scene, shaded(Shading::unlit, 9, renderer))), Vec4f(0.25f, 0.5f, 1, 1));
    EXPECT_THROW(check(shaded(Shading::flat, 9, Renderer::path)), std::invalid_argument);
}

}  // namespace
}  // namespace halation
