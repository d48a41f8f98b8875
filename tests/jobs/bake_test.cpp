// Baking, against answers that are known in advance.
#include <gmock/gmock.h>
#include <halation/image_bytes.h>

#include "jobs/bake/retouch.h"
#include "support/scenes.h"

namespace halation {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

const Mat4d laid_as_floor = rotation({1, 0, 0}, -std::numbers::pi / 2);

Scene floor_to_bake(double half_side, const Material& material = lambert(Vec3f(0.5))) {
    return scene_of(square_mesh(), material, laid_as_floor * scaling(Vec3d(half_side)));
}

// From -1 to 1.
Mesh baking_cube(bool faces_inwards) {
    Mesh mesh{.flat = true};
    for (int i = 0; i < 8; ++i) mesh.positions.emplace_back(i % 2 * 2 - 1, i / 2 % 2 * 2 - 1, i / 4 * 2 - 1);
    mesh.triangles = {{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}, {0, 1, 5}, {0, 5, 4},
                      {2, 6, 7}, {2, 7, 3}, {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}};
    for (Triangle& triangle : mesh.triangles) {
        if (faces_inwards) std::swap(triangle[1], triangle[2]);
    }
    return mesh;
}

// Small, dark, and with nothing to alter its light.
BakeOptions plain_bake(int resolution = 32, int spp = 16) {
    BakeOptions options{.resolution = resolution};
    options.render.env = Sky::none, options.render.exposure = 0.0, options.render.tonemap = Tonemap::none;
    options.render.spp = spp, options.render.patches = 200, options.render.patch_rays = 32;
    return options;
}

BakeOptions bake_under_sky(int resolution = 32, int spp = 16) {
    BakeOptions options = plain_bake(resolution, spp);
    options.render.env = Vec3d(1);
    return options;
}

// Calls visit(the point in the world, the light that a viewer would read there) all over a mesh.
void read_all_over(const Baked& baked, size_t index, const std::function<void(Vec3d, double)>& visit) {
    const Mesh& mesh = baked.scene.meshes[index];
    const auto node = std::ranges::find_if(
        baked.scene.nodes, [&](const Node& each) { return std::ranges::count(each.meshes, index) > 0; });
    const Mat4d to_world = world_transforms(baked.scene)[node - baked.scene.nodes.begin()];
    const int steps = mesh.triangles.size() > 12 ? 2 : 40;
    for (const auto [a, b, c] : mesh.triangles) {
        for (int i = 0; i <= steps; ++i) {
            for (int j = 0; i + j <= steps; ++j) {
                const Vec2f weights = Vec2f(i, j) / float(steps);
                const auto& uvs = mesh.uv_sets[baked.uv_set];
                const Vec2f uv = baking::blend(std::array{uvs[a], uvs[b], uvs[c]}, weights);
                const auto& at = mesh.positions;
                const int side = baked.light_map.width;
                visit(to_world * Vec4d(baking::blend(std::array{at[a], at[b], at[c]}, weights), 1),
                      baking::Taps(uv * float(side), side).read(baked.light_map).g);
            }
        }
    }
}

// The least and the most light on a mesh, where `counts` says.
Vec2d range_of_light(const Baked& baked, size_t mesh, const std::function<bool(Vec3d)>& counts = {}) {
    Vec2d range(INFINITY, -INFINITY);
    read_all_over(baked, mesh, [&](Vec3d point, double light) {
        if (!counts || counts(point)) range = {std::min(range.x, light), std::max(range.y, light)};
    });
    return range;
}

Scene saved_and_loaded(const Baked& baked) {
    const Scratch scratch;
    EXPECT_THAT(save(baked, scratch / "lit.glb").warnings, IsEmpty());
    return load(scratch / "lit.glb");
}

TEST(Bake, AFloorFollowsTheInverseSquareLawAtAnyScaleAndPlace) {
    for (const auto& [unit, shift] : {std::pair(1.0, 0.0), {1e-4, 0.0}, {1.0, 4.5e6}}) {
        const Vec3d middle(shift, 0, 0);
        Scene scene = floor_to_bake(2 * unit);
        scene.nodes[0].transform = translation(middle) * scene.nodes[0].transform;
        add_light(scene, {.intensity = float(100 * unit * unit)}, middle + Vec3d(0, 2 * unit, 0),
                  middle + unit);
        read_all_over(bake(scene, plain_bake(64)), 0, [&, unit = unit](Vec3d point, double light) {
            const Vec3d offset = (point - middle) / unit;
            const double expected =
                100 * 2 / std::pow(distance(offset, Vec3d(0, 2, 0)), 3) / std::numbers::pi;
            const bool on_rim = std::max(std::abs(offset.x), std::abs(offset.z)) > 1.9;
            ASSERT_NEAR(light / expected, 1, on_rim ? 0.07 : 0.005) << unit << " " << shift;
        });
    }
}

TEST(Bake, ABallOccludesAFloorByItsFormFactor) {
    Scene scene = floor_to_bake(3);
    add_object(scene, sphere_mesh(3), {}, translation({0, 1.5, 0}));
    BakeOptions options = plain_bake(32, 256);
    options.mode = BakeMode::occlusion, options.distance = 100;
    for (const Denoise denoise : {Denoise::off, Denoise::builtin}) {
        options.render.denoise = denoise;
        double sum = 0, worst = 0, count = 0;
        read_all_over(bake(scene, options), 0, [&](Vec3d point, double open) {
            const double error = std::abs(open - (1 - 1.5 / std::pow(distance(point, Vec3d(0, 1.5, 0)), 3)));
            sum += error, worst = std::max(worst, error), ++count;
        });
        EXPECT_LT(sum / count, 0.01);
        EXPECT_LT(worst, denoise == Denoise::off ? 0.045 : 0.06);
    }
    options.distance = 0.4, options.render.spp = 4;
    EXPECT_NEAR(range_of_light(bake(scene, options), 0).x, 1, 1e-5);
}

TEST(Bake, HalfClearRoofsOccludeByHalf) {
    Scene scene = floor_to_bake(1);
    add_object(scene, square_mesh(), unlit(Vec3f(0), 0.5),
               translation({0, 1e-4, 0}) * laid_as_floor * scaling(Vec3d(2)));
    BakeOptions options = plain_bake(16, 4);
    options.mode = BakeMode::occlusion;
    EXPECT_LT(largest_difference(range_of_light(bake(scene, options), 0), Vec2d(0.5)), 0.01);
}

TEST(Bake, AGlowingRoomAddsUpItsBounces) {
    Material walls = lambert(Vec3f(0.5));
    walls.emission = Vec3f(1), walls.double_sided = false;
    const Scene scene = scene_of(baking_cube(true), walls);
    BakeOptions options = plain_bake(24, 32);
    EXPECT_LT(largest_difference(range_of_light(bake(scene, options), 0), Vec2d(2)), 0.1);
    options.render.bounces = 1;
    EXPECT_LT(largest_difference(range_of_light(bake(scene, options), 0), Vec2d(1.5)), 0.1);
    options.render.bounces = 0;
    EXPECT_LT(largest_difference(range_of_light(bake(scene, options), 0), Vec2d(1)), 0.1);
    Scene stopped_early = scene;
    stopped_early.settings = {{.name = "renderer", .text = "radiosity"}, {.name = "iterations", .text = "2"}};
    EXPECT_LT(largest_difference(range_of_light(bake(stopped_early, plain_bake(24, 32)), 0), Vec2d(1.5)),
              0.1);
}

void add_bright_sun(Scene& scene) {
    add_light(scene, {.kind = LightKind::sun, .intensity = 1e5}, {1, 2, 0.5});
}

TEST(Bake, ASealedRoomInTheSunIsBlackInsideEvenOnALargerFloor) {
    for (const double turn : {0.0, 0.3, std::numbers::pi / 4}) {
        Scene scene = floor_to_bake(3);
        const Mat4d place = translation({0.1, 0.9, 0.2}) * rotation({0, 1, 0}, turn);
        add_object(scene, baking_cube(true), lambert(Vec3f(0.8)), place);
        add_bright_sun(scene);
        const Baked baked = bake(scene, bake_under_sky(48, 4));
        const auto reach = [&](Vec3d point) {
            const Vec3d own = abs(Vec3d(inverse(place) * Vec4d(point, 1)));
            return std::max(own.x, own.z);
        };
        EXPECT_EQ(range_of_light(baked, 1, [](Vec3d p) { return p.y > 0; }).y, 0) << turn;
        EXPECT_EQ(range_of_light(baked, 0, [&](Vec3d p) { return reach(p) < 1; }).y, 0) << turn;
        EXPECT_GT(range_of_light(baked, 0, [&](Vec3d p) { return p.x > 2.2; }).x, 2e4) << turn;
    }
}

TEST(Bake, TwoSidedFacesTakeTheSideThatIsSeen) {
    Scene scene = scene_of(baking_cube(false), lambert(Vec3f(0.8)));
    BakeOptions options = bake_under_sky(24, 4);
    EXPECT_NEAR(range_of_light(bake(scene, options), 0).x, 1, 0.3);
    options.render.eye = Vec3d(0.5, 0, 0);
    const Baked inside = bake(scene, options);
    EXPECT_EQ(range_of_light(inside, 0).y, 0);
    EXPECT_THAT(inside.warnings, ElementsAre(HasSubstr("no light reaches")));

    options.sides = BakedSides::both;
    const Baked both = bake(scene, options);
    EXPECT_EQ(range_of_light(both, 0).y, 0);
    EXPECT_NEAR(range_of_light(both, 1).x, 1, 0.3);

    // A floor that faces down, as some programs draw it.
    scene = scene_of(square_mesh(), {}, inverse(laid_as_floor));
    add_bright_sun(scene);
    EXPECT_GT(range_of_light(bake(scene, plain_bake(16)), 0).x, 2e4);
}

TEST(Bake, TexelsUnderABoxDoNotDarkenTheFloorBesideIt) {
    Scene scene = floor_to_bake(3, lambert(Vec3f(0)));
    add_object(scene, baking_cube(false), lambert(Vec3f(0)), translation({0.05, 1, 0.1}));
    add_light(scene, {.kind = LightKind::sun, .intensity = std::numbers::pi_v<float>}, {1e-9, 1, 1e-7});
    const auto is_beside = [](Vec3d p) { return std::max(std::abs(p.x - 0.05), std::abs(p.z - 0.1)) > 1; };
    EXPECT_NEAR(range_of_light(bake(scene, plain_bake(48, 2)), 0, is_beside).x, 1, 1e-3);
}

TEST(Bake, TexelsAreBuriedEvenInAHollowThatOtherFacesShowIn) {
    Scene scene = floor_to_bake(3, lambert(Vec3f(0)));
    add_object(scene, baking_cube(false), lambert(Vec3f(0)), translation({0.05, 1, 0.1}));
    add_object(scene, baking_cube(false), lambert(Vec3f(0)),
               translation({0.05, 1.2, 0.1}) * scaling(Vec3d(0.6)));
    add_light(scene, {.kind = LightKind::sun, .intensity = std::numbers::pi_v<float>}, {1e-9, 1, 1e-7});
    const auto is_beside = [](Vec3d p) { return std::max(std::abs(p.x - 0.05), std::abs(p.z - 0.1)) > 1; };
    EXPECT_NEAR(range_of_light(bake(scene, plain_bake(64, 2)), 0, is_beside).x, 1, 1e-3);
}

TEST(Bake, BothSidesOfASeamAgree) {
    Scene scene = scene_of(sphere_mesh(3), lambert(Vec3f(0.5)));
    add_light(scene, {.kind = LightKind::sun, .intensity = 1}, {1, 2, 3});
    const Baked baked = bake(scene, bake_under_sky(48, 8));
    std::map<std::array<long, 3>, Vec2d> ranges;
    read_all_over(baked, 0, [&](Vec3d p, double light) {
        Vec2d& range =
            ranges
                .try_emplace({std::lround(p.x * 997), std::lround(p.y * 997), std::lround(p.z * 997)}, light)
                .first->second;
        range = {std::min(range.x, light), std::max(range.y, light)};
    });
    ASSERT_GT(baked.scene.meshes[0].positions.size(), scene.meshes[0].positions.size());
    for (const auto& [point, range] : ranges) ASSERT_LT(range.y / range.x, 1.015);
}

TEST(Bake, SpecksAndEveryInstanceGetTheirOwnLight) {
    Scene scene = floor_to_bake(1);
    scene.nodes[0].copies = {translation({-3, 0, 0}), translation({3, 0, 0})};
    add_object(scene, square_mesh(), {}, translation({3, 1, 0}) * laid_as_floor * scaling(Vec3d(1e-3)));
    scene.meshes[1].triangles.push_back({0, 0, 1});
    add_light(scene, {.kind = LightKind::spot, .intensity = std::numbers::pi_v<float>}, {3, 2, 0},
              {3, 0, 1e-4});
    Baked baked = bake(scene, plain_bake());
    ASSERT_EQ(baked.scene.meshes.size(), 3);
    EXPECT_LT(range_of_light(baked, 0).y, 1e-3);
    EXPECT_NEAR(range_of_light(baked, 1).y, 0.25, 0.01);
    EXPECT_EQ(info(baked.scene).triangles, 7);
    baked.scene.meshes[2].triangles.pop_back();
    EXPECT_LT(largest_difference(range_of_light(baked, 2), Vec2d(1)), 0.01);
}

TEST(Bake, TheUnlitFileLooksAsThePathTracerShowsTheModel) {
    Scene scene = floor_to_bake(2, lambert({0.8, 0.3, 0.2}));
    add_object(scene, baking_cube(false), lambert(Vec3f(0.7)),
               translation({0, 0.5, 0}) * scaling(Vec3d(0.5)));
    add_light(scene, {.kind = LightKind::sun, .intensity = 9}, {2, 3, 1});
    BakeOptions options = bake_under_sky(64, 8);
    options.render.exposure = -2.0, options.render.tonemap = Tonemap::neutral, options.render.patches = 500;
    RenderOptions view = path_options(16, 32);
    view.eye = Vec3d(0, 2, 2), view.fov = 40, view.env = Vec3d(1);
    view.exposure = -2.0, view.tonemap = Tonemap::neutral;
    const ColorImage traced = render(scene, view).color;
    const Scene lit = saved_and_loaded(bake(scene, options));
    EXPECT_THAT(lit.lights, IsEmpty());
    view.renderer = Renderer::raster, view.aa = Antialiasing::ssaa, view.env = Sky::none;
    EXPECT_LT(diff(traced, render(lit, view).color).mean, 1.5);
}

TEST(Bake, TexturesAndHolesStaySharpOnACoarseLightMap) {
    Scene scene = scene_of(square_mesh(), lambert(Vec3f(1)));
    Texture tiles =
        add_texture(scene, image_of(2, {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {0, 0, 0, 0}}));
    tiles.pixelated = true, tiles.uv_transform = glm::mat3x2(16);
    Material& material = scene.materials[0];
    material.color_texture = material.alpha_texture = tiles, material.alpha_mode = AlphaMode::mask;
    add_light(scene, {.kind = LightKind::sun, .intensity = std::numbers::pi_v<float>}, {0, 0, 1});
    const LinearImage expected = linear(scene, plain_options(32));
    RenderOptions view = plain_options(32);
    view.texture_filter = TextureFilter::nearest;
    const LinearImage seen = linear(saved_and_loaded(bake(scene, plain_bake(16))), view);
    double difference = 0;
    for (size_t i = 0; i < seen.pixels.size(); ++i)
        difference += largest_difference(seen.pixels[i], expected.pixels[i]);
    EXPECT_LT(difference / double(seen.pixels.size()), 0.15);
}

TEST(Bake, AMirrorIsNotBlackAndGlassIsNotOpaque) {
    const auto baked_look = [](const Material& material) {
        return center_of(linear(saved_and_loaded(bake(scene_of(square_mesh(), material), bake_under_sky(16))),
                                plain_options(4)));
    };
    EXPECT_NEAR(baked_look({.color = Vec3f(0.9), .metallic = 1, .roughness = 0}).g, 0.9, 0.06);
    EXPECT_LT(baked_look({.color = Vec3f(1), .roughness = 0, .transmission = 1}).a, 0.15);
}

TEST(Bake, VerticesTakeTheLightOfTheirFaces) {
    Scene scene = scene_of(baking_cube(false), lambert(Vec3f(0.5)));
    add_light(scene, {.kind = LightKind::sun, .intensity = 5 * std::numbers::pi_v<float> / 4}, {0, 3, 4});
    BakeOptions options = plain_bake();
    options.into = BakeInto::vertices, options.resolution = {};
    const Baked baked = bake(scene, options);
    EXPECT_THAT(baked.light_map.pixels, IsEmpty());
    const Mesh& mesh = baked.scene.meshes[0];
    ASSERT_EQ(mesh.colors.size(), 24);
    for (size_t v = 0; v < mesh.colors.size(); ++v)
        EXPECT_NEAR(mesh.colors[v].g, 0.5 * std::max(dot(mesh.normals[v], Vec3f(0, 0.75, 1)), 0.f), 0.01);
}

TEST(Bake, ADenseFloorsVerticesAreShadedByAWallAsItsFormFactorSays) {
    constexpr uint32_t side = 200;  // Which makes its faces fine.
    Mesh floor;
    for (uint32_t i = 0; i < side * side; ++i) {
        const uint32_t column = i % side, row = i / side;
        floor.positions.emplace_back(float(column + 1) / side, 0, float(row) / side);
        if (column > 0 && row > 0)
            floor.triangles.insert(floor.triangles.end(),
                                   {{i, i - side, i - 1}, {i - 1, i - side, i - side - 1}});
    }
    Scene scene = scene_of(floor, lambert(Vec3f(1)));
    scene.meshes.push_back({.positions = {{0, 0, -99}, {0, 0, 99}, {0, 0.5, 99}, {0, 0.5, -99}},
                            .triangles = {{0, 2, 1}, {0, 3, 2}}});
    scene.nodes.push_back({.meshes = {1}});
    BakeOptions options = plain_bake(0, 4);
    options.into = BakeInto::vertices, options.resolution = {};
    options.mode = BakeMode::occlusion, options.distance = 500;
    const Mesh mesh = bake(scene, options).scene.meshes[0];
    std::array<double, 10> errors{};
    for (size_t v = 0; v < mesh.colors.size(); ++v) {
        const double x = mesh.positions[v].x;
        errors.at(size_t(9.99 * x)) +=
            (mesh.colors[v].g - (1 + x / std::hypot(x, 0.5)) / 2) * 10 / (side * side);
    }
    EXPECT_THAT(errors, testing::Each(testing::DoubleNear(0, 0.015)));
}

TEST(Bake, TheSecondUvSetServesIfItIsFit) {
    Scene scene = floor_to_bake(1);
    std::vector<std::vector<Vec2f>>& sets = scene.meshes[0].uv_sets;
    sets.push_back({{0.1, 0.2}, {0.6, 0.2}, {0.6, 0.7}, {0.1, 0.7}});
    BakeOptions options = bake_under_sky(32, 2);
    options.materials = BakedMaterials::keep;
    const Baked kept = bake(scene, options);
    EXPECT_EQ(kept.scene.meshes[0].uv_sets, sets);
    EXPECT_NEAR(kept.texels_per_unit, 8, 1e-4);
    EXPECT_FALSE(kept.scene.materials[0].unlit);
    EXPECT_THAT(kept.warnings, IsEmpty());

    scene.nodes.push_back({"again", std::nullopt, translation({0, 0, 5}), {0}});
    EXPECT_THAT(bake(scene, options).warnings, ElementsAre(HasSubstr("its triangles overlap")));
    options.unwrap = true, options.resolution = {}, options.density = 10;
    const Baked dense = bake(scene, options);
    EXPECT_THAT(dense.warnings, IsEmpty());
    EXPECT_THAT(dense.texels_per_unit, testing::AllOf(testing::Ge(10), testing::Lt(14)));
}

TEST(Bake, HasTheSameBitsAtAnyThreadCount) {
    Scene scene = floor_to_bake(2);
    add_object(scene, sphere_mesh(1), {}, translation({0, 1, 0}));
    add_bright_sun(scene);
    BakeOptions options = bake_under_sky(64, 4);
    options.render.threads = 1;
    const Baked one = bake(scene, options);
    options.render.threads = 3;
    const Baked three = bake(scene, options);
    EXPECT_EQ(one.light_map.pixels, three.light_map.pixels);
    EXPECT_EQ(one.scene.images[0].bytes, three.scene.images[0].bytes);
}

TEST(Bake, SaysWhyItCannot) {
    const auto says = [](const char* text) { return ThrowsMessage<std::exception>(HasSubstr(text)); };
    EXPECT_THAT([] { (void)bake(floor_to_bake(1), plain_bake()); }, says("nothing gives light"));
    EXPECT_THAT([] { (void)bake({}, plain_bake()); }, says("no triangles show"));
    Scene flat = floor_to_bake(1);
    flat.meshes[0].triangles = {{0, 1, 1}};
    EXPECT_THAT([&] { (void)bake(flat, bake_under_sky()); }, says("no area"));
    EXPECT_THAT([&] { (void)bake(flat, {.into = BakeInto::vertices}); }, says("no area"));
    Scene white = scene_of(baking_cube(true), lambert(Vec3f(1)));
    add_light(white, {}, {0.1, 0, 0});
    EXPECT_THAT([&] { (void)bake(white, plain_bake()); }, says("albedo"));
    EXPECT_THAT([&] { (void)bake(white, {.density = 1e6}); }, says("the limit is 8192"));
    EXPECT_THAT([] { check(BakeOptions{.resolution = 64, .density = 1}); }, says("cannot be combined"));
}

TEST(Bake, AJobSparesItsInputAndKeepsWhatItHasWhenStopped) {
    Scratch scratch;
    BakeJob job{.input = scratch / "floor.glb", .output = scratch / "floor.glb", .options = bake_under_sky()};
    save(floor_to_bake(1), job.input);
    EXPECT_THAT(run(job).error.value_or(""), HasSubstr("will not replace an input"));
    job.output = scratch / "lit.glb";
    job.on_progress = [](const Progress& /*progress*/) { return false; };
    EXPECT_THAT(run(job).outputs, IsEmpty());
    job.on_progress = [](const Progress& progress) { return progress.done < 0.89; };
    EXPECT_THAT(run(job).outputs,
                ElementsAre(scratch / "lit.partial.glb", scratch / "lit.partial.light.exr"));
    job.on_progress = {}, job.options.mode = BakeMode::occlusion,
    job.options.materials = BakedMaterials::keep;
    EXPECT_THAT(run(job).outputs, ElementsAre(job.output, scratch / "lit.occlusion.png"));
    EXPECT_EQ(load(job.output).materials[0].occlusion_texture.value_or(Texture()).uv_set, 1);
}

}  // namespace
}  // namespace halation
