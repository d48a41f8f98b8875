#include <halation/atlas.h>
#include <halation/error.h>
#include <halation/transform.h>

#include <gmock/gmock.h>

#include <numbers>
#include <random>

#include "core/parallel.h"
#include "geometry/atlas/overlaps.h"
#include "support/atlas_checks.h"

namespace halation {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr float float_pi = std::numbers::pi_v<float>;
constexpr AtlasOptions small{.resolution = 128};

// Quads over surface(u, v), for u and v from 0 to 1.
template <class Surface>
Mesh sheet(uint32_t columns, uint32_t rows, const Surface& surface) {
    Mesh mesh;
    for (uint32_t y = 0; y <= rows; ++y) {
        for (uint32_t x = 0; x <= columns; ++x) {
            mesh.positions.push_back(surface(float(x) / float(columns), float(y) / float(rows)));
            const uint32_t a = y * (columns + 1) + x, b = a + 1, c = b + columns + 1, d = c - 1;
            if (x == columns || y == rows) continue;
            mesh.triangles.insert(mesh.triangles.end(), {{a, b, c}, {a, c, d}});
            mesh.polygon_sizes.push_back(4);
            mesh.polygon_vertices.insert(mesh.polygon_vertices.end(), {a, b, c, d});
        }
    }
    return mesh;
}

Mesh square(uint32_t cells = 1) {
    return sheet(cells, cells, [](float u, float v) { return Vec3f(u, v, 0); });
}

Mesh ball() {
    return sheet(32, 16, [](float u, float v) {
        const float around = 2 * float_pi * glm::fract(u), radius = v < 1 ? std::sin(float_pi * v) : 0;
        return Vec3f(radius * std::cos(around), radius * std::sin(around), -std::cos(float_pi * v));
    });
}

Mesh triangle_cube() {
    Mesh mesh{.triangles = {{0, 2, 3},
                            {0, 3, 1},
                            {4, 5, 7},
                            {4, 7, 6},
                            {0, 1, 5},
                            {0, 5, 4},
                            {2, 6, 7},
                            {2, 7, 3},
                            {0, 4, 6},
                            {0, 6, 2},
                            {1, 3, 7},
                            {1, 7, 5}}};
    for (int i = 0; i < 8; ++i) mesh.positions.emplace_back(i & 1, i >> 1 & 1, i >> 2);
    return mesh;
}

Mesh loose_triangles(uint32_t count) {
    Mesh mesh;
    for (uint32_t i = 0; i < count; ++i) {
        for (const Vec3f& corner : {Vec3f(0, 0, i), Vec3f(1, 0, i), Vec3f(0, 1 + i % 7, i)})
            mesh.positions.push_back(corner);
        mesh.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
    }
    return mesh;
}

Vec3d area_vector(const Mesh& mesh, const Triangle& t) {
    const Vec3d a = mesh.positions[t[0]], b = mesh.positions[t[1]], c = mesh.positions[t[2]];
    return cross(b - a, c - a) / 2.0;
}

Atlas checked_unwrap(const Mesh& mesh, const AtlasOptions& options = small) {
    Atlas atlas = unwrap(mesh, options);
    atlas_checks::expect_sound(atlas, options);
    const auto& [cut, sources, charts] = atlas.meshes.at(0);
    EXPECT_EQ(cut.triangles.size(), mesh.triangles.size());
    size_t wrong = 0;
    for (size_t t = 0; t < mesh.triangles.size(); ++t) {
        wrong += (charts[t] < atlas.chart_count) == (area_vector(mesh, mesh.triangles[t]) == Vec3d(0));
        for (int k = 0; k < 3; ++k) {
            const uint32_t now = cut.triangles[t][k], before = mesh.triangles[t][k];
            wrong += sources[now] != before || cut.positions[now] != mesh.positions[before];
        }
    }
    EXPECT_EQ(wrong, 0U);
    return atlas;
}

// The least and the greatest of the sides' texels to a unit of length, over those that the atlas claims.
std::pair<double, double> density_range(const Atlas& atlas, size_t index, const Mat4d& transform = Mat4d(1)) {
    const auto& [mesh, sources, charts] = atlas.meshes[index];
    std::vector<double> densities;
    for (size_t i = 0; i < 3 * charts.size(); ++i) {
        if (charts[i / 3] == Atlas::no_chart) continue;
        const uint32_t a = mesh.triangles[i / 3][i % 3], b = mesh.triangles[i / 3][(i + 1) % 3];
        const double units = length(transform_vector(transform, mesh.positions[a] - mesh.positions[b]));
        const double texels = small.resolution * double(distance(mesh.uv_sets[0][a], mesh.uv_sets[0][b]));
        densities.push_back(texels / units / atlas.texels_per_unit);
    }
    return {std::ranges::min(densities), std::ranges::max(densities)};
}

TEST(Atlas, ASquareFillsTheImageButForThePadding) {
    const Atlas atlas = checked_unwrap(square(5));
    EXPECT_EQ(atlas.chart_count, 1U);
    EXPECT_NEAR(atlas.texels_per_unit, 126, 1.3);
}

TEST(Atlas, ACubeHasAChartForEachFaceEvenIfUnweldedOrDoubled) {
    EXPECT_EQ(checked_unwrap(triangle_cube()).meshes[0].mesh.positions.size(), 24U);
    Mesh soup;
    const Mesh welded = triangle_cube();
    for (const auto& [a, b, c] : welded.triangles) {
        const auto first = uint32_t(soup.positions.size());
        for (const uint32_t vertex : {a, b, c}) soup.positions.push_back(welded.positions[vertex]);
        soup.triangles.push_back({first, first + 1, first + 2});
    }
    EXPECT_EQ(checked_unwrap(soup).chart_count, 6U);
    for (const auto [a, b, c] : std::vector(soup.triangles)) soup.triangles.push_back({a, b, c});
    EXPECT_EQ(checked_unwrap(soup).chart_count, 12U);

    Mesh two_sided = square(4);
    for (const auto [a, b, c] : std::vector(two_sided.triangles)) two_sided.triangles.push_back({c, b, a});
    EXPECT_EQ(checked_unwrap(two_sided).chart_count, 2U);
}

TEST(Atlas, ATubeUnrollsWithoutStretchAndABallWithLittle) {
    const Mesh tube =
        sheet(32, 4, [](float u, float v) { return Vec3f(std::cos(6 * u), std::sin(6 * u), 3 * v); });
    const auto [least, most] = density_range(checked_unwrap(tube), 0);
    EXPECT_NEAR(least, 1, 0.01);
    EXPECT_NEAR(most, 1, 0.01);

    const Atlas atlas = checked_unwrap(ball());
    EXPECT_LT(atlas.chart_count, 16U);
    EXPECT_GT(density_range(atlas, 0).first, 0.8);
    EXPECT_LT(density_range(atlas, 0).second, 1.25);
}

TEST(Atlas, MeshesShareOneDensityAfterTheirTransforms) {
    const Mesh mesh = triangle_cube();
    const std::array<AtlasInput, 3> inputs{{{&mesh, translation({1e9, 0, 0})},
                                            {&mesh, scaling({-3, 1, 2})},
                                            {&mesh, rotation({1, 2, 3}, 1) * scaling(Vec3d(0.3))}}};
    const Atlas atlas = unwrap(inputs, small);
    atlas_checks::expect_sound(atlas, small);
    EXPECT_EQ(atlas.chart_count, 18U);
    for (size_t i = 0; i < inputs.size(); ++i) {
        const auto [least, most] = density_range(atlas, i, inputs[i].transform);
        EXPECT_NEAR(least, 1, 1e-4);
        EXPECT_NEAR(most, 1, 1e-4);
        EXPECT_EQ(std::ranges::min(atlas.meshes[i].charts), 6 * i);
    }
}

TEST(Atlas, VerticesAndPolygonsKeepWhatTheyHad) {
    Mesh mesh = ball();
    mesh.normals = mesh.positions;
    mesh.morph_targets = {{.name = "swell", .positions = mesh.positions}};
    mesh.uv_sets = {{mesh.positions.begin(), mesh.positions.end()}};
    mesh.lines = {{40, 41}};
    mesh.material = 3;
    const Mesh cut = checked_unwrap(mesh, {.resolution = 128, .uv_set = 2}).meshes[0].mesh;
    EXPECT_GT(cut.positions.size(), mesh.positions.size());
    EXPECT_EQ(cut.normals, cut.positions);
    EXPECT_EQ(cut.morph_targets.at(0).positions, cut.positions);
    EXPECT_EQ(cut.uv_sets.at(0), std::vector<Vec2f>(cut.positions.begin(), cut.positions.end()));
    EXPECT_EQ(cut.uv_sets.at(1), cut.uv_sets.at(2));
    EXPECT_EQ(cut.lines, mesh.lines);
    EXPECT_EQ(cut.material, 3U);

    // The quads at the poles each have a triangle with no area, and so come apart.
    EXPECT_EQ(std::ranges::count(cut.polygon_sizes, 4), 32 * 14);
    std::vector<Triangle> fans;
    for (const uint32_t* polygon = cut.polygon_vertices.data(); const uint32_t size : cut.polygon_sizes) {
        for (uint32_t i = 2; i < size; ++i) fans.push_back({polygon[0], polygon[i - 1], polygon[i]});
        polygon += size;
    }
    EXPECT_EQ(fans, cut.triangles);
}

TEST(Atlas, SpiralsAndRibbonsAreCut) {
    const Mesh ramp = sheet(400, 2, [](float u, float v) {
        return Vec3f((2 - v) * std::cos(60 * u), (2 - v) * std::sin(60 * u), u);
    });
    EXPECT_LT(checked_unwrap(ramp).chart_count, 40U);
    const Mesh twice_round_a_point = sheet(16, 1, [](float u, float v) {
        return (v > 0 ? 0 : 1 + std::sin(float_pi * glm::fract(u))) *
               Vec3f(std::cos(4 * float_pi * glm::fract(u)), std::sin(4 * float_pi * glm::fract(u)), 0);
    });
    EXPECT_GT(checked_unwrap(twice_round_a_point).chart_count, 1U);
    EXPECT_GT(checked_unwrap(sheet(200, 1, [](float u, float v) { return Vec3f(100 * u, v, 0); })).used, 0.4);
}

TEST(Atlas, ATriangleInsideAnotherIsFoundThoughNoSidesCross) {
    const std::vector<atlas::Facet> facets{{{0, 1, 2}}, {{3, 4, 5}}};
    const auto faults = [&](const Vec2d& at) {
        const std::vector<Vec2d> points{{0, 0}, {9, 0}, {0, 9}, at, at + Vec2d(1, 0), at + Vec2d(0, 1)};
        return atlas::find_overlaps(facets, points, 0.01).value();
    };
    EXPECT_THAT(faults({1, 1}), ElementsAre(1, 1));
    EXPECT_THAT(faults({5, 4.001}), testing::Contains(0));
    EXPECT_THAT(faults({5, 4.1}), ElementsAre());
}

// Sheets that are crumpled, torn, rewired and of any size, with needles and specks among their triangles.
Mesh damaged_sheet(std::mt19937& random) {
    std::uniform_real_distribution<float> uniform(-1, 1);
    const float size = std::pow(10.f, 15 * uniform(random)),
                noise = std::pow(10.f, 2 * uniform(random) - 2.5f);
    const float squeeze = std::pow(4.f, 1 + uniform(random)), height = float(random() % 2);
    Mesh mesh = sheet(12, 12, [&](float u, float v) {
        const Vec3f jitter{uniform(random), uniform(random), height * uniform(random)};
        return size * (Vec3f(std::pow(u, squeeze), v, height * std::sin(5 * u * v)) + u * noise * jitter);
    });
    const auto vertex = [&] { return uint32_t(random() % mesh.positions.size()); };
    for (size_t i = random() % 30; i > 0; --i) {
        Triangle& triangle = mesh.triangles[random() % mesh.triangles.size()];
        const auto [a, b, c] = triangle;
        const auto added = uint32_t(mesh.positions.size());
        mesh.positions.push_back(mix(mesh.positions[a], mesh.positions[b], i % 2 == 0 ? 0.5f : 1e-5f));
        const std::array<Triangle, 5> changes{
            {{a, added, c}, {a, b, vertex()}, {c, b, a}, {a, a, b}, {a, b, c}}};
        const std::array<Triangle, 4> additions{{{added, b, c}, {a, b, added}, {a, b, c}, {b, a, vertex()}}};
        triangle = changes[i % 5];
        mesh.triangles.push_back(additions[random() % 4]);
    }
    return mesh;
}

TEST(Atlas, DamagedMeshesStillGetSoundAtlases) {
    for (int seed = 0; seed < 100; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        checked_unwrap(damaged_sheet(random), {.resolution = 128, .padding = seed % 4});
    }
}

TEST(Atlas, IsTheSameOnAnyNumberOfThreads) {
    const Mesh mesh =
        sheet(70, 70, [](float u, float v) { return Vec3f(u, v, std::sin(20 * u) * std::sin(20 * v) / 8); });
    std::array<Atlas, 2> atlases;
    with_threads(1, [&] { atlases[0] = checked_unwrap(mesh); });
    with_threads(4, [&] { atlases[1] = unwrap(mesh, small); });
    EXPECT_EQ(atlases[0].meshes[0].mesh.uv_sets, atlases[1].meshes[0].mesh.uv_sets);
    EXPECT_EQ(atlases[0].meshes[0].charts, atlases[1].meshes[0].charts);
}

TEST(Atlas, TooManyChartsAreRefusedWithAResolutionThatWorks) {
    const Mesh mesh = loose_triangles(3000);
    EXPECT_THAT([&] { return unwrap(mesh, {.resolution = 64}); },
                ThrowsMessage<Error>(HasSubstr("3000 charts do not fit in an atlas of resolution 64 with "
                                               "padding 2; they need resolution 256")));
    EXPECT_EQ(checked_unwrap(mesh, {.resolution = 256}).chart_count, 3000U);
    EXPECT_EQ(checked_unwrap(loose_triangles(1), {.resolution = 4, .padding = 3}).chart_count, 1U);
}

TEST(Atlas, TakesEmptyMeshesAndRefusesMistakes) {
    EXPECT_EQ(checked_unwrap({}).chart_count, 0U);
    EXPECT_EQ(checked_unwrap({.positions = {{1, 2, 3}}, .triangles = {{0, 0, 0}}}).used, 0);
    EXPECT_THROW((void)unwrap(Mesh{.triangles = {{0, 1, 2}}}), std::invalid_argument);
    EXPECT_THROW((void)unwrap(triangle_cube(), {.resolution = 0}), std::invalid_argument);
    EXPECT_THROW((void)unwrap(triangle_cube(), {.padding = -1}), std::invalid_argument);
}

}  // namespace
}  // namespace halation
