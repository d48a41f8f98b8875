// The radiosity method, on scenes whose light is known, and against the path tracer.
#include <gmock/gmock.h>

#include <halation/image.h>

#include "jobs/picture.h"
#include "radiosity/measuring.h"
#include "radiosity/solution.h"
#include "support/scenes.h"
#include "support/scratch.h"

namespace halation {
namespace {

using testing::HasSubstr;

constexpr std::array radiosity_solvers{RadiositySolver::gauss_seidel, RadiositySolver::jacobi,
                                       RadiositySolver::shooting, RadiositySolver::direct};

// In metres, millimetres and kilometres, and far from the origin.
std::array<Mat4d, 4> radiosity_places() {
    return {Mat4d(1), scaling(Vec3d(1e3)), scaling(Vec3d(1e-3)),
            translation({3e6, -1e5, 2e6}) * rotation({0, 0, 1}, 0.3)};
}

Material glowing_matte(float nits, float albedo) {
    Material material = lambert(Vec3f(albedo));
    material.emission = Vec3f(nits), material.double_sided = false;
    return material;
}

// The sides of the cube from -1 to 1, facing in: -Z, +Z, -X, +X, the floor and the ceiling.
void add_walls(Scene& scene, const Mat4d& place, const std::vector<Material>& materials) {
    const std::array<Mat3d, 6> turns{Mat3d(1, 0, 0, 0, 1, 0, 0, 0, 1),  Mat3d(-1, 0, 0, 0, 1, 0, 0, 0, -1),
                                     Mat3d(0, 0, -1, 0, 1, 0, 1, 0, 0), Mat3d(0, 0, 1, 0, 1, 0, -1, 0, 0),
                                     Mat3d(1, 0, 0, 0, 0, -1, 0, 1, 0), Mat3d(1, 0, 0, 0, 0, 1, 0, -1, 0)};
    for (size_t i = 0; i < turns.size(); ++i)
        add_object(scene, square_mesh(), materials[std::min(i, materials.size() - 1)],
                   place * Mat4d(turns[i]) * translation({0, 0, -1}));
}

RenderOptions radiosity_options(int size, int patches, double unit = 1) {
    RenderOptions options = plain_options(size);
    options.renderer = Renderer::radiosity, options.patches = patches;
    options.eye = Vec3d(0, 0, 0.9 * unit);
    return options;
}

RenderOptions seen_at(RenderOptions options, const Mat4d& place) {
    options.eye = transform_point(place, *options.eye),
    options.target = transform_point(place, *options.target);
    return options;
}

struct StagedForLight {
    explicit StagedForLight(const Scene& scene) {
        staged.check(scene), staged.update(scene, {});
        lighting.emplace(staged.stage, fastest<Kernels>().light);
    }
    StagedScene staged;
    std::optional<Lighting> lighting;
};

TEST(Radiosity, EachSolverGivesTheCubeOfSixPatches) {
    for (const Mat4d& place : radiosity_places()) {
        SCOPED_TRACE(place[0][0]);
        Scene scene;
        add_walls(scene, place * scaling(Vec3d(0.5)), {lambert(Vec3f(0.5f))});
        const StagedForLight lit(scene);
        CellMesh mesh(lit.staged.stage);
        PatchLights lights(mesh);
        Equations& equations = lights.equations;
        ASSERT_EQ(equations.leaves.size(), 12);  // The fronts come first.
        measure({*lit.lighting, 0, [](double /*done*/) { return true; }}, lights, equations.leaves,
                [](int32_t /*patch*/) { return 512; });
        for (int i = 0; i < 6; ++i) {
            for (const PatchLink& link : equations.links[i]) {
                if (link.source == 0) equations.direct[i] = link.share / 0.5f;  // It emits 1.
            }
        }
        for (const RadiositySolver solver : radiosity_solvers) {
            std::vector<Vec3f> irradiance(12, Vec3f(0));
            ASSERT_TRUE(solve(equations, solver, {.tolerance = 1e-6}, irradiance));
            const std::array expected{1.090909, 0.181746, 0.181836, 0.181836, 0.181836, 0.181836};
            for (int i = 0; i < 6; ++i)
                EXPECT_NEAR((i == 0) + 0.5 * irradiance[i].g, expected[i], 1e-5) << int(solver) << " " << i;
        }
    }
}

TEST(Radiosity, AClosedFurnaceSumsItsGeometricSeries) {
    for (int i = 0; i < 4; ++i) {
        const Mat4d place = radiosity_places()[i];
        const float albedo = i % 2 == 0 ? 0.8f : 0.5f;
        Scene scene;
        add_walls(scene, place * scaling({1, 2, 1.5}), {glowing_matte(1, albedo)});
        RenderOptions options = seen_at(radiosity_options(8, 60), place);
        for (const RadiositySolver solver : radiosity_solvers) {
            options.solver = solver;
            EXPECT_NEAR(mean_of(linear(scene, options)).g * (1 - albedo), 1, 0.01) << i << " " << int(solver);
        }
        options.solver = RenderOptions().solver, options.bounces = i;
        EXPECT_NEAR(mean_of(linear(scene, options)).g * (1 - albedo), 1 - std::pow(albedo, i + 2), 0.01) << i;
    }
}

Mesh disc_facing_down() {
    constexpr uint32_t sides = 128;
    Mesh disc;
    for (uint32_t i = 0; i < sides; ++i) {
        const double angle = 2 * std::numbers::pi * i / sides;
        disc.positions.emplace_back(std::cos(angle), -std::sin(angle), 0);
        if (i >= 2) disc.triangles.push_back({0, i - 1, i});
    }
    return disc;
}

// Each case meets every solver and every place.
TEST(Radiosity, LightsOfKnownShapeGiveTheClosedForms) {
    struct Case {
        Mesh lamp;
        Mat4d transform;
        double lux;
    };
    const auto square = [](double width, double depth, double height) {
        return translation({0, 0, height}) * scaling({width / 2, depth / 2, -1});
    };
    const std::vector<Case> cases{
        {sphere_mesh(4), translation({0, 0, 2}), 0.785398},
        {sphere_mesh(4), translation(Vec3d(1, 0, 1) * std::numbers::sqrt2), 0.555360},
        {disc_facing_down(), translation({0, 0, 1}), 1.570796},
        {square_mesh(), square(1, 1, 1), 0.752275},
        {square_mesh(), square(2, 2, 1), 1.740840},
        {square_mesh(), square(1.3, 1.05, 5.488), 0.044632}};  // The Cornell box's.
    for (size_t i = 0; i < 4 * cases.size(); ++i) {
        const Case& one = cases[i / 4];
        const Mat4d place = radiosity_places()[(i + i / 4) % 4];
        Scene scene = scene_of(square_mesh(), lambert(Vec3f(1)), place * scaling(Vec3d(0.01)));
        add_object(scene, one.lamp, glowing_matte(1, 0), place * one.transform);
        const StagedForLight lit(scene);
        const Radiosity solution(*lit.lighting,
                                 {.patches = 1, .rays = 2048, .solver = radiosity_solvers[i % 4]});
        EXPECT_NEAR(solution.irradiance({0, 0, Vec2f(1 / 3.f)}).g / one.lux, 1, 0.015) << i;
    }
}

// Its proportions and colours, with the tall block.
Scene cornell_box() {
    const Material white = lambert({0.738, 0.736, 0.739});
    Scene scene;
    add_walls(
        scene, Mat4d(1),
        {white, lambert(Vec3f(0)), lambert({0.494, 0.049, 0.051}), lambert({0.068, 0.398, 0.087}), white});
    add_walls(scene, translation({-0.33, -0.4, -0.25}) * rotation({0, 1, 0}, 0.3) * scaling({0.3, 0.6, 0.3}),
              {white});
    add_light(scene, {.kind = LightKind::point, .intensity = 0.2f}, {0.5, 0.3, 0.5});
    add_object(
        scene, square_mesh(), glowing_matte(15, 0),
        translation({0, 0.99, 0}) * rotation({1, 0, 0}, std::numbers::pi / 2) * scaling({0.23, 0.19, 1}));
    return scene;
}

struct AgainstPaths {
    double error;  // The mean absolute difference in a pixel's channel, over the path tracer's mean.
    double ratio;  // Of the means.
};

AgainstPaths against_paths(const Scene& scene, RenderOptions options, int spp) {
    options.aa = Antialiasing::ssaa, options.aa_samples = 64;
    const LinearImage solved = linear(scene, options);
    RenderOptions paths = path_options(options.size.width, spp);
    paths.eye = options.eye, paths.fov = options.fov, paths.env = options.env, paths.bounces = 30;
    const LinearImage traced = linear(scene, paths);
    double error = 0;
    for (size_t i = 0; i < solved.pixels.size(); ++i)
        error += brightness_of(abs(solved.pixels[i] - traced.pixels[i]));
    const double mean = brightness_of(mean_of(traced));
    return {error / double(solved.pixels.size()) / mean, brightness_of(mean_of(solved)) / mean};
}

TEST(Radiosity, AgreesWithThePathTracerInACornellBox) {
    RenderOptions options = radiosity_options(12, 5000);
    options.fov = 70;
    const double error = against_paths(cornell_box(), options, 1024).error;
    RecordProperty("error", std::to_string(error));
    EXPECT_LT(error, 0.03);
}

TEST(Radiosity, ALampsBackDoesNotLeakFromTheGapUnderTheCeiling) {
    Scene scene = cornell_box();
    scene.materials.back().double_sided = true, scene.materials.back().color = Vec3f(0.78f);
    RenderOptions options = radiosity_options(8, 6000);
    options.fov = 70, options.patch_rays = 64;
    const double ratio = against_paths(scene, options, 2048).ratio;
    RecordProperty("ratio", std::to_string(ratio));
    EXPECT_NEAR(ratio, 1, 0.05);
}

// A room without a ceiling. Its floor has a red half and a green one, which tint the walls.
TEST(Radiosity, EachKindOfLightAgreesWithThePathTracerOverATexture) {
    const Scratch scratch;
    LinearImage sky(512, 256);
    std::ranges::fill(sky.pixels, Vec4f(0.1, 0.2, 0.3, 1));
    sky.pixels[30 * 512 + 400] = Vec4f(Vec3f(3e4), 1);
    save(sky, scratch / "sun.exr");
    for (const std::string kind : {"glow", "point", "spot", "directional", "sky", "sun in the sky"}) {
        Scene scene;
        Material floor = lambert(Vec3f(1));
        floor.color_texture = add_texture(scene, image_of(2, {{240, 40, 40, 255}, {40, 240, 40, 255}}));
        const Material wall = lambert(Vec3f(0.7f));
        add_walls(scene, Mat4d(1), {wall, wall, wall, wall, floor, wall});
        scene.nodes.back().transform = translation({0, -9, 0});
        RenderOptions options = radiosity_options(6, 1500);
        options.eye = Vec3d(0, 0.5, 0.9);
        if (kind == "glow")
            add_object(scene, square_mesh(), glowing_matte(5, 0),
                       translation({0, 1.2, 0}) * rotation({1, 0, 0}, 1.5) * scaling(Vec3d(0.3)));
        if (kind == "point") add_light(scene, {.kind = LightKind::point}, {0.3, 0.2, 0.1});
        if (kind == "spot") add_light(scene, {.kind = LightKind::spot}, {0.3, 0.8, 0.1}, {0, -1, -0.5});
        if (kind == "directional") add_light(scene, {.kind = LightKind::sun}, {0.2, 1, 0.3});
        if (kind == "sky") options.env = Sky::studio;
        if (kind == "sun in the sky") options.env = scratch / "sun.exr";
        const double error = against_paths(scene, options, kind == "sun in the sky" ? 4096 : 1024).error;
        RecordProperty(kind, std::to_string(error));
        EXPECT_LT(error, 0.03) << kind;
    }
}

TEST(Radiosity, ASealedRoomInTheSunIsBlackEvenOnALargerFloor) {
    for (const double floor_size : {3.3, 300.0}) {
        Scene scene;
        add_walls(scene, translation({0.1, 0, 0.2}) * rotation({0, 1, 0}, 0.4),
                  {Material{.metallic = 0.5, .roughness = 0.3}});
        scene.nodes[4].transform =
            translation({0, -1, 0}) * rotation({1, 0, 0}, -std::numbers::pi / 2) * scaling(Vec3d(floor_size));
        add_light(scene, {.kind = LightKind::sun, .intensity = 1e5}, {1, 2, 0.5});
        RenderOptions options = radiosity_options(96, 400, 0.5);
        options.env = Vec3d(1e4), options.aa = Antialiasing::msaa, options.target = Vec3d(0, -0.7, -1);
        LiveScene live(scene);
        const Vec4d inside = mean_of(live.render({}, options, Pixels::linear).linear);
        EXPECT_EQ(inside, Vec4d(0, 0, 0, 1)) << floor_size;
        options.eye = Vec3d(2, 2, 3);
        EXPECT_GT(mean_of(live.render({}, options, Pixels::linear).linear).g, 1e3);
    }
}

TEST(Radiosity, PatchesAreSmallAtAShadowsEdgeAndSpanManyTrianglesElsewhere) {
    Mesh grid;
    constexpr uint32_t n = 64;
    for (uint32_t i = 0; i < (n + 1) * (n + 1); ++i)
        grid.positions.emplace_back(Vec2f(i % (n + 1), i / (n + 1)) / float(n), 0);
    for (uint32_t i = 0; i < n * (n + 1); ++i) {
        if (i % (n + 1) < n)
            grid.triangles.insert(grid.triangles.end(), {{i, i + 1, i + n + 2}, {i, i + n + 2, i + n + 1}});
    }
    Scene scene = scene_of(grid, lambert(Vec3f(0)));
    add_object(scene, square_mesh(), lambert(Vec3f(0)),
               translation({-0.7, 0.5, 0.2}));  // It ends at x = 0.3.
    add_light(scene, {.kind = LightKind::sun}, {0, 0, 1});
    const StagedForLight lit(scene);
    const Stage& stage = lit.staged.stage;
    const Radiosity solution(*lit.lighting, {.patches = 300, .rays = 32});
    constexpr float triangle_area = 0.5f / (n * n);
    for (int32_t triangle = 0; triangle < int32_t(grid.triangles.size()); ++triangle) {
        const SurfacePoint point{0, triangle, Vec2f(1 / 3.f)};
        const double x = receptor_at(stage, point).position.x + stage.origin.x;
        if (std::abs(x - 0.3) < 0.003) {
            ASSERT_LT(solution.patch_area(point), 1.1 * triangle_area);
        }
        if (x > 0.7) {
            ASSERT_GT(solution.patch_area(point), 10 * triangle_area);
        }
        if (std::abs(x - 0.3) > 0.06) {
            ASSERT_NEAR(solution.irradiance(point).g, x > 0.3 ? 1 : 0, 0.01) << x;
        }
    }
}

TEST(Radiosity, LightPassesGlassAndHolesAndLeavesBacksDark) {
    Scene scene = scene_of(square_mesh(), lambert(Vec3f(1)));
    add_light(scene, {.kind = LightKind::sun, .intensity = std::numbers::pi_v<float>}, {0, 0, 1});
    add_object(scene, square_mesh(),
               {.color = {1, 0.5, 1}, .roughness = 0.5, .transmission = 1, .solid = true},
               translation({0, 0, 1}));
    Material mask{.alpha_mode = AlphaMode::mask};
    mask.alpha_texture = add_texture(scene, image_of(2, {{0, 0, 0, 0}, {0, 0, 0, 255}}));
    add_object(scene, square_mesh(), mask, translation({0, 0, 2}));
    RenderOptions options = radiosity_options(8, 100);
    options.iterations = 1;
    const LinearImage front = linear(scene, options);
    EXPECT_NEAR(front.at(2, 4).g, 0.5 * 0.96, 0.005);
    EXPECT_NEAR(front.at(6, 4).g, 0, 0.005);
    options.eye = Vec3d(0, 0, -0.5);
    EXPECT_EQ(mean_of(linear(scene, options)), Vec4d(0, 0, 0, 1));
}

TEST(Radiosity, MetalUnderAnEvenSkyIsAsBrightAsIt) {
    RenderOptions options = radiosity_options(4, 60, 1.3);
    options.env = Vec3d(1);
    for (const float metallic : {0.f, 1.f}) {
        const Scene scene =
            scene_of(sphere_mesh(3), {.color = Vec3f(1), .metallic = metallic, .roughness = 0.5},
                     translation({0, 0, -1}) * scaling(Vec3d(2)));
        EXPECT_NEAR(mean_of(linear(scene, options)).g, 1, 0.03) << metallic;
    }
}

TEST(Radiosity, OneSolutionServesEveryViewUntilSomethingMoves) {
    LiveScene live(cornell_box());
    RenderOptions options = radiosity_options(8, 100);
    const auto solves = [&] {
        bool reported = false;
        (void)live.render({}, options, Pixels::linear,
                          [&](const Progress& /*progress*/) { return reported = true; });
        return reported;
    };
    EXPECT_TRUE(solves());
    options.eye = Vec3d(0.5, 0, 0.5), options.size = {5, 7};
    EXPECT_FALSE(solves());
    live.set_transform(0, translation({0, 0, -2}));
    EXPECT_TRUE(solves());
    options.env = Vec3d(1);
    EXPECT_TRUE(render(live.scene(), options, Pixels::linear, [](const Progress& progress) {
                    return progress.done < 0.5;
                }).stopped);
}

TEST(Radiosity, HasTheSameBitsAtAnyThreadCount) {
    RenderOptions options = radiosity_options(24, 400);
    options.threads = 1;
    const LinearImage alone = linear(cornell_box(), options);
    for (const int threads : {2, 5}) {
        options.threads = threads;
        EXPECT_EQ(linear(cornell_box(), options).pixels, alone.pixels) << threads;
    }
}

TEST(Radiosity, GathersTheSameBitsHoweverPointsAreBatched) {
    const StagedForLight lit(cornell_box());
    const Radiosity solution(*lit.lighting, {.patches = 200, .rays = 32});
    std::vector<Receptor> points(40);
    for (int i = 0; i < 40; ++i) points[i] = {{0.5, 0.02 * i, 0.5}, {0, 0, -1}};
    for (const int samples : {20, 64, 1500}) {
        const std::vector<Vec3f> together = solution.gather(points, samples);
        for (uint32_t i = 0; i < points.size(); ++i)
            ASSERT_EQ(solution.gather({&points[i], 1}, samples, Reach::whole, i)[0], together[i])
                << samples << " " << i;
    }
}

// A ring of leaves that reflect everything to each other, beside others that are simply lit.
TEST(Radiosity, AStrayRayInsideAWhiteWallIsNoClosedRoom) {
    constexpr int32_t hidden = 20, count = 100;
    Equations equations;
    for (int32_t i = 0; i < count; ++i) {
        equations.nodes.emplace_back(), equations.leaves.push_back(i);
        equations.direct.emplace_back(i < hidden ? 0 : 1);
        equations.links.emplace_back();
        for (int32_t j = 0; i < hidden && j < hidden; ++j)
            equations.links[i].push_back({j, Vec3f(1.f / hidden)});
    }
    for (const RadiositySolver solver :
         {RadiositySolver::gauss_seidel, RadiositySolver::jacobi, RadiositySolver::shooting}) {
        for (const float leak : {0.01f, 10.f}) {
            equations.direct[0] = Vec3f(leak);
            std::vector<Vec3f> irradiance = equations.direct;
            EXPECT_EQ(solve(equations, solver, {}, irradiance), leak < 1) << int(solver) << " " << leak;
        }
    }
}

TEST(Radiosity, SaysWhatItCannotDo) {
    Scene white;
    add_walls(white, Mat4d(1), {glowing_matte(1, 1)});
    RenderOptions options = radiosity_options(4, 40);
    const auto fails_with = [&](const char* text) {
        EXPECT_THAT([&] { (void)linear(white, options); },
                    testing::ThrowsMessage<std::exception>(HasSubstr(text)))
            << int(options.solver);
    };
    for (const RadiositySolver solver : radiosity_solvers)
        options.solver = solver, fails_with("grows without end");
    options.patches = 100'000, fails_with("80000 MB");
    options.iterations = 2, fails_with("solver direct");
    options.renderer = Renderer::raster, fails_with("iterations needs renderer radiosity");

    options = radiosity_options(4, 40);
    Scene dark = scene_of(square_mesh(), {});
    EXPECT_THAT(render(dark, options).warnings, testing::Contains(HasSubstr("nothing lights")));
    add_light(dark, {.kind = LightKind::spot}, {0, 0, 1}, {0, 0, 2});
    EXPECT_THAT(render(dark, options).warnings, testing::Contains(HasSubstr("no light reaches")));
    dark.meshes[0].positions = {{0, 0, 0}, {1, 1, 0}, {2, 2, 0}, {3, 3, 0}};
    EXPECT_THAT(render(dark, options).warnings, testing::Contains(HasSubstr("no face has any area")));
}

}  // namespace
}  // namespace halation
