#include <halation/error.h>
#include <halation/refine.h>

#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "geometry/polygons.h"
#include "geometry/refinement.h"
#include "geometry/simplifier.h"
#include "geometry/vertices.h"
#include "support/surfaces.h"

namespace halation {
namespace {

using Meshes = std::vector<Mesh>;

Mesh mesh_of(std::vector<Vec3f> positions, const std::vector<std::vector<uint32_t>>& faces) {
    Mesh mesh;
    mesh.positions = std::move(positions);
    for (const auto& face : faces) add_polygon(mesh, face);
    if (mesh.polygon_sizes.size() == mesh.triangles.size()) mesh.polygon_sizes = mesh.polygon_vertices = {};
    return mesh;
}

Mesh cube_cage() {
    return mesh_of(
        {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1}, {-1, -1, 1}, {1, -1, 1}, {-1, 1, 1}, {1, 1, 1}},
        {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}});
}

// A mesh for each face, with an image of its own.
Meshes cube_in_parts() {
    const Mesh whole = cube_cage();
    Meshes parts;
    for (size_t face = 0; face < 6; ++face) {
        std::vector<Vec3f> corners(4);
        for (size_t k = 0; k < 4; ++k) corners[k] = whole.positions[whole.polygon_vertices[4 * face + k]];
        Mesh& part = parts.emplace_back(mesh_of(corners, {{0, 1, 2, 3}}));
        part.uv_sets = {{{0, 1}, {1, 1}, {1, 0}, {0, 0}}};
        part.material = face;
    }
    return parts;
}

Mesh tetrahedron() {
    return mesh_of({{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}},
                   {{0, 1, 2}, {0, 3, 1}, {0, 2, 3}, {1, 3, 2}});
}

Mesh subdivided(const Mesh& mesh, const SubdivideOptions& options) {
    return subdivide({&mesh, 1}, options).at(0);
}

size_t triangle_count(const Meshes& meshes) {
    size_t count = 0;
    for (const Mesh& mesh : meshes) count += mesh.triangles.size();
    return count;
}

TEST(Loop, HasItsPublishedWeights) {
    const std::array weights{3.0 / 16, 31.0 / 256, 0.0840932, 1.0 / 16};
    for (size_t n = 3; n <= 6; ++n)
        EXPECT_NEAR(smooth_mask(Cut::triangles, n, false).neighbours / double(n), weights[n - 3], 1e-7);
    const Mesh once = subdivided(tetrahedron(), {});
    EXPECT_EQ(once.triangles.size(), 16U);
    EXPECT_LT(distance(once.positions[0], Vec3f(0.25f)), 1e-7);
    EXPECT_LT(distance_to_nearest(once.positions, {0.5f, 0, 0}), 1e-7);
    for (const int levels : {1, 3}) {
        const Mesh limit = subdivided(tetrahedron(), {.levels = levels, .limit = true});
        EXPECT_LT(distance(limit.positions[0], Vec3f(0.2f)), 1e-7);
    }
}

TEST(CatmullClark, RefinesACubeAsWorkedByHand) {
    const Mesh cage = cube_cage(), once = subdivided(cage, {});
    EXPECT_EQ(once.positions.size(), 26U);
    EXPECT_EQ(once.polygon_sizes, std::vector(24, 4U));
    EXPECT_LT(distance(once.normals[7], normalize(Vec3f(1))), 1e-6);

    // Meshes hold floats, so the last digits are checked in doubles.
    const RefinementStep step({{0, 4, 8, 12, 16, 20, 24}, cage.polygon_vertices, std::vector<uint8_t>(24), 8},
                              Cut::quads);
    const std::vector<Vec3d> finer =
        step.smooth(std::vector<Vec3d>(cage.positions.begin(), cage.positions.end()), Borders::smooth);
    for (const Vec3d point : {Vec3d(5.0 / 9), Vec3d(0.75, 0.75, 0), Vec3d(1, 0, 0)}) {
        EXPECT_EQ(std::ranges::count_if(finer, [&](const Vec3d& p) { return distance(p, point) < 1e-9; }), 1);
        EXPECT_LT(distance_to_nearest(once.positions, point), 2e-7);
    }
    const RefinementStep next(step.finer_faces(), Cut::quads);
    EXPECT_LT(distance(next.limit(finer, Borders::smooth)[7], Vec3d(0.5)), 1e-9);
    EXPECT_LT(distance(subdivided(cage, {.levels = 2, .limit = true}).positions[7], Vec3f(0.5f)), 2e-7);
}

TEST(Subdivide, DoesNotTearBetweenMeshes) {
    Meshes parts = cube_in_parts();
    parts[2].origin = {8, 0, 0};
    for (Vec3f& position : parts[2].positions) position.x -= 8;
    const Meshes finer = subdivide(parts, {.levels = 3});
    const Mesh whole = subdivided(cube_cage(), {.levels = 3});
    EXPECT_EQ(open_edges(finer), 0U);
    EXPECT_NEAR(volume_of(finer), volume_of(whole), 1e-5);
    for (const Mesh& part : finer) {
        EXPECT_EQ(part.material, &part - finer.data());
        ASSERT_EQ(part.positions.size(), 81U);
        for (const Vec2f& uv : part.uv_sets[0]) EXPECT_EQ(uv * 8.f, round(uv * 8.f));
        EXPECT_LT(distance(part.normals[0], normalize(part.positions[0])), 1e-5);
    }
}

TEST(Subdivide, KeepsSharpEdgesAndCorners) {
    const Meshes box = subdivide(cube_in_parts(), {.levels = 2, .crease_angle = 60, .limit = true});
    EXPECT_NEAR(volume_of(box), 8, 1e-5);
    const Mesh welded = subdivided(cube_cage(), {.crease_angle = 60});
    EXPECT_EQ(welded.positions.size(), 6U * 9);
    for (const uint32_t v : welded.polygon_vertices)
        EXPECT_NEAR(dot(welded.normals[v], welded.positions[v]), 1, 1e-6);
    for (size_t i = 0; i < welded.polygon_vertices.size(); ++i)
        EXPECT_EQ(welded.normals[welded.polygon_vertices[i]],
                  welded.normals[welded.polygon_vertices[i / 4 * 4]]);
}

TEST(Subdivide, BordersAreBSplines) {
    Mesh box = cube_cage();
    box.polygon_sizes.pop_back(), box.polygon_vertices.resize(20);  // The side at x = 1.
    EXPECT_EQ(subdivided(box, {}).positions[7], Vec3f(1, 0.75f, 0.75f));
    EXPECT_LT(distance(subdivided(box, {.limit = true}).positions[7], {1, 2 / 3.f, 2 / 3.f}), 2e-7);
}

TEST(Subdivide, TakesAnyTangleOfPolygons) {
    std::mt19937 random(2);
    for (int trial = 0; trial < 60; ++trial) {
        std::vector<Vec3f> positions(7);
        for (Vec3f& position : positions) position = Vec3f{random() % 3, random() % 3, random() % 2};
        std::vector<std::vector<uint32_t>> faces(1 + trial % 9);
        for (auto& face : faces)
            std::generate_n(std::back_inserter(face), 3 + random() % 6, [&] { return random() % 7; });
        const Mesh mesh = subdivided(mesh_of(positions, faces), {2, Scheme(trial % 4), 90, trial % 3 == 0});
        // No weight is negative.
        for (const Vec3f& position : mesh.positions)
            ASSERT_LE(distance(position, {1, 1, 0.5f}), 1.5001f) << trial;
    }
}

TEST(Subdivide, CarriesEveryKindOfValue) {
    Mesh cage = cube_cage();
    cage.attributes = {{"label", 1, {}, true}, {"place", 3}};
    cage.morph_targets = {{"tall"}};
    for (const Vec3f& position : cage.positions) {
        cage.colors.emplace_back(position * 0.5f + 0.5f, 1);
        cage.attributes[0].values.push_back(position.x > 0 ? 7 : 3);
        cage.attributes[1].values.insert(cage.attributes[1].values.end(),
                                         {position.x, position.y, position.z});
        cage.influences.push_back({position.y > 0 ? 5U : 0U, 1});
        cage.morph_targets[0].positions.emplace_back(0, position.y, 0);
    }
    const Mesh mesh = subdivided(cage, {.levels = 2});
    ASSERT_EQ(mesh.influences.size(), 2 * mesh.positions.size());
    for (size_t v = 0; v < mesh.positions.size(); ++v) {
        const Vec3f color = mesh.colors[v], normal = mesh.normals[v];
        EXPECT_EQ(mesh.attributes[1].values[3 * v + 2], 2 * color.b - 1);
        const float label = mesh.attributes[0].values[v];
        EXPECT_TRUE((label == 7 && color.r >= 0.5f) || (label == 3 && color.r <= 0.5f));
        const Influence first = mesh.influences[2 * v], second = mesh.influences[2 * v + 1];
        EXPECT_EQ(first.weight + second.weight, 1);
        EXPECT_EQ(first.joint == 5 ? first.weight : second.weight, color.g);
        EXPECT_NEAR(mesh.morph_targets[0].positions[v].y, mesh.positions[v].y, 1e-6);
        EXPECT_LT(distance(normal + mesh.morph_targets[0].normals[v], normalize(normal * Vec3f(2, 1, 2))),
                  0.1);
    }
}

TEST(Subdivide, RefusesTooManyTrianglesAtOnce) {
    for (const int levels : {13, 2'000'000'000})
        EXPECT_THROW((void)subdivided(cube_cage(), {.levels = levels}), Error);
    EXPECT_THROW((void)subdivided(cube_cage(), {.levels = -1}), std::invalid_argument);
}

TEST(Displace, AnEvenHeightMakesALargerBox) {
    const Meshes box = displace(cube_in_parts(), [](const Vec3d&, const Vec2f&) { return 0.75; },
                                {.scale = 2, .midlevel = 0.5, .levels = 2});
    EXPECT_EQ(triangle_count(box), 12U * 16);
    EXPECT_NEAR(volume_of(box), 27, 1e-4);
}

TEST(Displace, SeamsStayClosedWhereTheirSidesDisagree) {
    const auto ramp = [](const Vec3d& position, const Vec2f& uv) { return uv.x + std::sin(5 * position.y); };
    EXPECT_EQ(open_edges(displace(cube_in_parts(), ramp, {.scale = 0.1, .levels = 3})), 0U);
    EXPECT_THROW(
        (void)displace(cube_in_parts(), [](const Vec3d&, const Vec2f&) { return NAN; }, {.levels = 0}),
        Error);
}

TEST(Displace, CutsACoarseMeshFinelyEnoughByDefault) {
    const auto hill = [](const Vec3d& p, const Vec2f&) { return (1 - p.x * p.x) * (1 - p.y * p.y); };
    const Mesh square = cube_in_parts()[1];  // At z = 1. The hill is level with its corners.
    const Mesh land = displace({&square, 1}, hill).at(0);
    EXPECT_EQ(land.triangles.size(), 2U * 256 * 256);
    EXPECT_FLOAT_EQ(std::ranges::max(land.positions, {}, [](const Vec3f& p) { return p.z; }).z, 2);
}

TEST(Displace, FollowsAnImageTo16Bits) {
    Image<float> heights(2, 2);
    constexpr float unit = 1.f / 65535;
    heights.pixels = {0, unit, 2 * unit, 3 * unit};
    const Mesh square = cube_in_parts()[1];  // At z = 1, with the image upright.
    const Mesh land = displace({&square, 1}, heights, {.scale = 65535, .levels = 3}).at(0);
    for (const Vec3f& p : land.positions)
        EXPECT_NEAR(p.z - 1, std::clamp(p.x + 0.5f, 0.f, 1.f) + 2 * std::clamp(0.5f - p.y, 0.f, 1.f), 1e-5);
    const auto middle = std::ranges::find(land.uv_sets[0], Vec2f(0.5f)) - land.uv_sets[0].begin();
    EXPECT_LT(distance(land.normals.at(middle), normalize(Vec3f(-1, 2, 1))), 1e-5);
    EXPECT_THROW((void)displace(Meshes{cube_cage()}, heights), Error);
}

TEST(Simplify, KeepsBordersClosedAndVerticesAsTheyWere) {
    const Meshes fine = subdivide(cube_in_parts(), {.levels = 4}), coarse = simplify(fine, {.ratio = 0.1});
    EXPECT_NEAR(double(triangle_count(coarse)), 307, 8);
    EXPECT_EQ(open_edges(coarse), 0U);
    EXPECT_NEAR(volume_of(coarse) / volume_of(fine), 1, 0.06);
    for (size_t i = 0; i < 6; ++i) {
        for (size_t v = 0; v < coarse[i].positions.size(); ++v) {
            const auto old =
                std::ranges::find(fine[i].positions, coarse[i].positions[v]) - fine[i].positions.begin();
            EXPECT_EQ(coarse[i].uv_sets[0][v], fine[i].uv_sets[0].at(old));
        }
    }
    const size_t rough = triangle_count(simplify(fine, {0, 0.03})),
                 close = triangle_count(simplify(fine, {0, 0.005}));
    EXPECT_TRUE(rough > 12 && 2 * rough < close && close < triangle_count(fine)) << rough << " " << close;
}

TEST(Simplify, HalvesALargeObjectInRunsWithoutCracks) {
    const Meshes fine = subdivide(cube_in_parts(), {.levels = 8});
    Simplifier simplifier(fine);
    EXPECT_LT(simplifier.halve(1), 1e-3);
    Meshes coarse = fine;
    const auto triangles = simplifier.triangles();
    for (size_t i = 0; i < coarse.size(); ++i) coarse[i].triangles = triangles[i];
    EXPECT_NEAR(double(simplifier.triangle_count()) / double(triangle_count(fine)), 0.5, 0.01);
    EXPECT_EQ(open_edges(coarse), 0U);
    EXPECT_NEAR(volume_of(coarse) / volume_of(fine), 1, 1e-4);
}

TEST(Simplify, SeesThroughAFlatShadedSoup) {
    Mesh box = subdivided(cube_cage(), {.levels = 3, .crease_angle = 60});
    const std::span corners = corners_of(box.triangles);
    choose_vertices(box, corners);
    std::iota(corners.begin(), corners.end(), 0U);
    const Mesh plain = simplify({&box, 1}, {0, 1e-4}).at(0);
    EXPECT_LE(plain.triangles.size(), 24U);
    EXPECT_NEAR(volume_of(plain), 8, 1e-5);
    for (const auto& [a, b, c] : plain.triangles)
        EXPECT_TRUE(plain.normals[a] == plain.normals[b] && plain.normals[b] == plain.normals[c]);
}

}  // namespace
}  // namespace halation
