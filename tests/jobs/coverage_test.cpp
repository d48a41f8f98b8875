// Which triangle each pixel shows.
#include <algorithm>
#include <numeric>

#include "support/scenes.h"

namespace halation {
namespace {

constexpr std::array both_aa{Antialiasing::none, Antialiasing::msaa};

// Half-transparent faces count themselves: n of them over a sample give it an alpha of 1 - 1/2^n.
int pixels_not_covered_once(const LinearImage& image) {
    return int(std::ranges::count_if(image.pixels, [](const Vec4f& pixel) { return pixel.a != 0.5f; }));
}

TEST(Coverage, AClosedMeshSeenFromInsideCoversEveryPixelOnce) {
    Random random(1);
    for (int subdivisions = 0; subdivisions <= 6; ++subdivisions) {
        for (const Antialiasing aa : both_aa) {
            const Scene scene = scene_of(sphere_mesh(subdivisions), unlit({1, 1, 1}, 0.5f),
                                         random.turn() * scaling({1, 1.5, 2}));
            RenderOptions options = plain_options(0);
            options.size = {301, 170};
            options.eye = random.point(0.3);
            options.fov = random.between(5, 150);
            options.aa = aa;
            EXPECT_EQ(pixels_not_covered_once(linear(scene, options)), 0) << subdivisions << " subdivisions";
        }
    }
}

TEST(Coverage, AClosedMeshSeenFromOutsideHasOneFrontAndOneBackAtEveryPixel) {
    Random random(2);
    for (int subdivisions = 0; subdivisions <= 5; ++subdivisions) {
        Scene scene = scene_of(sphere_mesh(subdivisions), unlit({1, 1, 1}, 0.5f), random.turn());
        RenderOptions options = plain_options(200);
        options.eye = Vec3d(0, 0, 1.6);
        const LinearImage both_sides = linear(scene, options);
        scene.materials[0].double_sided = false;
        const LinearImage fronts = linear(scene, options);
        scene.materials[0] = unlit({1, 1, 1});
        const LinearImage opaque = linear(scene, options);
        EXPECT_GT(mean_of(opaque).a, 0.15);
        for (size_t i = 0; i < opaque.pixels.size(); ++i) {
            ASSERT_EQ(fronts.pixels[i].a, 0.5f * opaque.pixels[i].a)
                << subdivisions << " subdivisions, pixel " << i;
            ASSERT_EQ(both_sides.pixels[i].a, 0.75f * opaque.pixels[i].a)
                << subdivisions << " subdivisions, pixel " << i;
        }
    }
}

// Here every vertex and edge passes exactly through samples, so only the fill rule prevents gaps and
// overlaps.
TEST(Coverage, SamplesOnSharedEdgesAndVerticesAreCoveredOnce) {
    constexpr int size = 256;
    for (const int cell : {1, 2, 7, 16, 150}) {
        for (const Antialiasing aa : both_aa) {
            const Vec2f sample = aa == Antialiasing::none ? Vec2f(0.5f) : Vec2f(0.375f, 0.875f);
            Mesh grid;
            const auto side = uint32_t(size / cell + 4);
            for (uint32_t i = 0; i < side * side; ++i) {
                const Vec2f pixel = (Vec2f(i % side, i / side) - 1.f) * float(cell) + sample;
                grid.positions.emplace_back(pixel * (2.f / size) - 1.f, 0);
                if (i % side + 1 == side || i / side + 1 == side) continue;
                const std::array<uint32_t, 4> q{i, i + 1, i + side + 1, i + side};
                const uint32_t turn = i % 3 % 2;
                grid.triangles.insert(grid.triangles.end(), {{q[turn], q[turn + 1], q[turn + 2]},
                                                             {q[turn], q[(turn + 3) % 4], q[turn + 2]}});
            }
            RenderOptions options = plain_options(size);
            options.aa = aa;
            EXPECT_EQ(pixels_not_covered_once(linear(scene_of(grid, unlit({1, 1, 1}, 0.5f)), options)), 0)
                << cell << " pixels a cell";
        }
    }
}

// The colour that a ray from a camera at the origin sees, by brute force in doubles (Moller and Trumbore
// 1997).
Vec4d cast_ray(const Mesh& mesh, const SceneCamera& camera, const Vec2d& screen, bool double_sided) {
    const Vec3d origin = camera.ortho ? Vec3d(screen * camera.height / 2.0, 0) : Vec3d(0);
    const Vec3d direction(camera.ortho ? Vec2d(0) : screen * std::tan(glm::radians(camera.fov) / 2), -1);
    Vec4d color(0);
    double nearest = camera.far;
    for (const auto [a, b, c] : mesh.triangles) {
        const Vec3d corner = mesh.positions[a], edge1 = Vec3d(mesh.positions[b]) - corner,
                    edge2 = Vec3d(mesh.positions[c]) - corner;
        const Vec3d p = cross(direction, edge2), q = cross(origin - corner, edge1);
        const double det = dot(edge1, p), u = dot(origin - corner, p) / det, v = dot(direction, q) / det,
                     t = dot(edge2, q) / det;
        if (u < 0 || v < 0 || u + v > 1 || !(t > camera.near && t < nearest) || (det < 0 && !double_sided))
            continue;
        nearest = t;
        color = (1 - u - v) * Vec4d(mesh.colors[a]) + u * Vec4d(mesh.colors[b]) + v * Vec4d(mesh.colors[c]);
    }
    return color;
}

// Triangles of all sizes, all round the camera: they cross each other, the near and far planes and the eye's
// plane.
TEST(Coverage, AgreesWithRayCastingThroughClippingDepthAndPerspective) {
    for (unsigned seed = 0; seed < 8; ++seed) {
        Random random(seed);
        Mesh soup;
        for (uint32_t i = 0; i < 120; ++i) {
            const Vec3d center = random.point(2) - Vec3d(0, 0, 1);
            const double size = std::exp(random.between(-3, i < 10 ? 5 : 0.5));
            for (int corner = 0; corner < 3; ++corner) {
                soup.positions.emplace_back(center + random.point(size));
                soup.colors.emplace_back(random.color(), 1);
            }
            soup.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
        }
        Scene scene = scene_of(soup, unlit({1, 1, 1}));
        scene.materials[0].double_sided = seed % 2 == 0;
        scene.cameras.push_back({.name = "",
                                 .ortho = seed % 4 == 3,
                                 .fov = 70,
                                 .height = 3,
                                 .near = seed < 4 ? 0.7 : 0.01,
                                 .far = 3});
        RenderOptions options;
        options.size = {150, 90};
        options.aa = Antialiasing::none;
        const LinearImage image = linear(scene, options);

        int differing = 0;
        for (int y = 0; y < image.height; ++y) {
            for (int x = 0; x < image.width; ++x) {
                const Vec2d screen =
                    Vec2d(x + 0.5 - image.width / 2.0, image.height / 2.0 - y - 0.5) / (image.height / 2.0);
                const Vec4d expected =
                    cast_ray(soup, scene.cameras[0], screen, scene.materials[0].double_sided);
                if (largest_difference(Vec4d(image.at(x, y)), expected) > 2e-3) ++differing;
            }
        }
        EXPECT_GT(mean_of(image).a, 0.1) << "seed " << seed;
        EXPECT_LE(differing, 8) << "seed " << seed;  // Of 13,500: those within 1/512 of a pixel of an edge.
    }
}

TEST(Coverage, TheNearPlaneCutsAFloorAlongTheRightRow) {
    // A floor 1 below the eye is 2 away at a quarter of the picture's height below the middle.
    Scene scene =
        scene_of(square_mesh(), unlit({1, 1, 1}),
                 translation({0, -1, 0}) * rotation({1, 0, 0}, -std::numbers::pi / 2) * scaling(Vec3d(1e4)));
    scene.nodes.emplace_back();
    scene.cameras.push_back({.node = 1, .fov = 90, .near = 2});
    RenderOptions options;
    options.size = {200, 200};
    options.aa = Antialiasing::none;
    const LinearImage image = linear(scene, options);
    for (int y = 0; y < 200; ++y) {
        for (const int x : {0, 99, 199})
            EXPECT_EQ(image.at(x, y).a, y >= 100 && y < 150 ? 1 : 0) << "row " << y;
    }
}

TEST(Coverage, MsaaGivesEachEdgePixelItsShare) {
    RenderOptions options = plain_options(8);
    options.aa = Antialiasing::msaa;
    for (int quarters = 0; quarters <= 4; ++quarters) {
        const Scene scene =
            scene_of(square_mesh(), unlit({1, 0.5, 0}), translation({quarters / 16.0 - 1, 0, 0}));
        EXPECT_EQ(linear(scene, options).at(4, 3), Vec4f(1, 0.5, 0, 1) * (float(quarters) / 4));
    }
}

TEST(Coverage, AMirroredInstanceStillShowsItsFront) {
    Scene scene = scene_of(square_mesh(), unlit({1, 1, 1}), scaling({-1, 1, 1}));
    scene.materials[0].double_sided = false;
    EXPECT_FALSE(render(scene, plain_options(16)).blank);
    scene.nodes[0].transform = scaling({1, 1, -1});
    EXPECT_TRUE(render(scene, plain_options(16)).blank);
}

TEST(Coverage, OfTwoCoincidentFacesTheOneFacingTheCameraWins) {
    for (const int subdivisions : {1, 5}) {
        for (const bool ortho : {false, true}) {
            Mesh inside_out = sphere_mesh(subdivisions);
            for (Triangle& triangle : inside_out.triangles) std::swap(triangle[0], triangle[1]);
            Scene scene = scene_of(inside_out, unlit({1, 0, 0}));
            add_object(scene, sphere_mesh(subdivisions), unlit({0, 1, 0}));
            add_object(scene, inside_out, unlit({1, 0, 0}));
            RenderOptions options;
            options.size = {128, 128};
            options.ortho = ortho;
            const Vec4d mean = mean_of(linear(scene, options));
            EXPECT_EQ(mean.r, 0);
            EXPECT_GT(mean.g, 0.4);
        }
    }
}

TEST(Coverage, TheOrderOfTrianglesDoesNotMatter) {
    Scene scene = scene_of(sphere_mesh(5), {});
    RenderOptions options;
    options.size = {160, 160};
    for (const bool has_normals : {true, false}) {
        if (!has_normals) scene.meshes[0].normals.clear();
        Scene shuffled = scene;
        std::ranges::shuffle(shuffled.meshes[0].triangles, Random(3).engine());
        EXPECT_LT(largest_difference(linear(scene, options), linear(shuffled, options)), 1e-3);
    }
}

TEST(Alpha, CrossingLayersBlendInEachPixelsOwnOrder) {
    Scene scene = scene_of(square_mesh(), unlit({1, 0, 0}, 0.5f), rotation({0, 1, 0}, 0.3));
    add_object(scene, square_mesh(), unlit({0, 1, 0}, 0.25f), rotation({0, 1, 0}, -0.3));
    add_object(scene, square_mesh(), unlit({0, 0, 1}), translation({0, 0, -0.4}));
    add_object(scene, square_mesh(), unlit({1, 1, 1}, 0.9f), translation({0, 0, -0.5}));  // Hidden.
    for (const Antialiasing aa : both_aa) {
        RenderOptions options = plain_options(40);
        options.aa = aa;
        const LinearImage image = linear(scene, options);
        EXPECT_LT(largest_difference(image.at(12, 20), Vec4f(0.5, 0.125, 0.375, 1)), 1e-6);
        EXPECT_LT(largest_difference(image.at(28, 20), Vec4f(0.375, 0.25, 0.375, 1)), 1e-6);
    }
}

TEST(Alpha, ADeepStackShowsItsFrontLayersInAnyOrder) {
    std::vector<int> depths(60);
    std::iota(depths.begin(), depths.end(), 0);
    std::ranges::shuffle(depths, Random(5).engine());
    Scene scene;
    for (const int depth : depths)
        add_object(scene, square_mesh(), unlit({depth % 2, 1, 0}, 0.5f), translation({0, 0, -0.01 * depth}));
    EXPECT_LT(largest_difference(center_of(linear(scene, plain_options(9))), Vec4f(1 / 3.0, 1, 0, 1)), 2e-4);
}

TEST(Alpha, AMaskIsCutWhereTextureTimesFactorFallsBelowTheCutoff) {
    Scene scene = scene_of(square_mesh(), unlit({1, 0, 0}, 0.8f));
    add_object(scene, square_mesh(), unlit({0, 1, 0}), translation({0, 0, -0.5}) * scaling(Vec3d(2)));
    Texture texture =
        add_texture(scene, image_of(4, {{0, 0, 0, 0}, {0, 0, 0, 150}, {0, 0, 0, 170}, {0, 0, 0, 255}}));
    texture.pixelated = true;
    scene.materials[0].alpha_texture = texture;
    scene.materials[0].alpha_mode = AlphaMode::mask;
    const LinearImage image = linear(scene, plain_options(300));
    for (int x = 0; x < 300; ++x)
        ASSERT_EQ(image.at(x, 77), x < 150 ? Vec4f(0, 1, 0, 1) : Vec4f(1, 0, 0, 1)) << x;
}

TEST(Blending, HundredsOfFaintLayersAddUp) {
    Scene scene;
    for (int i = 0; i < 400; ++i)
        add_object(scene, square_mesh(), unlit(Vec3f(1), 0.005f), translation({0, 0, -0.001 * i}));
    EXPECT_NEAR(center_of(linear(scene, plain_options(5))).a, 1 - std::pow(0.995, 400), 0.015);
}

}  // namespace
}  // namespace halation
