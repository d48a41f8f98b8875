#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "geometry/edges.h"
#include "geometry/tangents.h"

namespace halation {
namespace {

Mesh cube() {
    Mesh mesh;
    for (int i = 0; i < 8; ++i) mesh.positions.emplace_back(i & 1, i >> 1 & 1, i >> 2);
    mesh.polygon_sizes.assign(6, 4);
    mesh.polygon_vertices = {0, 2, 3, 1, 4, 5, 7, 6, 0, 1, 5, 4, 2, 6, 7, 3, 0, 4, 6, 2, 1, 3, 7, 5};
    for (size_t i = 0; i < 24; i += 4) {
        const uint32_t* quad = &mesh.polygon_vertices[i];
        mesh.triangles.insert(mesh.triangles.end(),
                              {{quad[0], quad[1], quad[2]}, {quad[0], quad[2], quad[3]}});
    }
    return mesh;
}

// Each corner gets a vertex of its own, as in an STL file.
Mesh soup(const Mesh& mesh) {
    Mesh loose{.triangles = mesh.triangles};
    loose.uv_sets.resize(mesh.uv_sets.size());
    for (Triangle& triangle : loose.triangles) {
        for (uint32_t& vertex : triangle) {
            loose.positions.push_back(mesh.positions[vertex]);
            if (!mesh.normals.empty()) loose.normals.push_back(mesh.normals[vertex]);
            if (!mesh.uv_sets.empty()) loose.uv_sets[0].push_back(mesh.uv_sets[0][vertex]);
            vertex = uint32_t(loose.positions.size() - 1);
        }
    }
    return loose;
}

float total_length(const Mesh& mesh, const std::vector<Line>& lines) {
    float total = 0;
    for (const auto& [a, b] : lines) total += distance(mesh.positions[a], mesh.positions[b]);
    return total;
}

TEST(Edges, PolygonsHideTheirDiagonals) {
    EXPECT_EQ(total_length(cube(), polygon_edges(cube())), 12);
    EXPECT_EQ(polygon_edges(soup(cube())).size(), 18);
    EXPECT_TRUE(polygon_edges({}).empty());
}

TEST(Edges, ACubeHasTwelveSharpOnesHoweverItIsStored) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 20; ++trial) {
        Mesh mesh = cube();
        for (size_t t = 0; t < 12; ++t) {
            const auto [a, b, c] = mesh.triangles[t];
            if (random() % 2 == 0) mesh.triangles[t] = {a, c, b};
            if (random() % 2 == 0) mesh.triangles.push_back({c, b, a});
            if (random() % 2 == 0) mesh.triangles.push_back({a, a, uint32_t(random() % 8)});
        }
        mesh = soup(mesh);
        EXPECT_EQ(total_length(mesh, sharp_edges(mesh, 30)), 12);
        EXPECT_TRUE(sharp_edges(mesh, 90).empty());
    }
}

TEST(Edges, BordersAndBranchesAreSharp) {
    Mesh mesh{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}},
              .triangles = {{0, 1, 2}, {1, 0, 3}}};
    EXPECT_EQ(sharp_edges(mesh, 120).size(), 4);
    mesh.triangles.push_back({0, 1, 4});
    EXPECT_EQ(sharp_edges(mesh, 120).size(), 7);
}

TEST(Edges, ASliverNeitherMakesNorHidesACrease) {
    Mesh mesh{.positions = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {1, 1, 0}, {1, -1, 0}},
              .triangles = {{0, 2, 3}, {0, 1, 2}, {1, 0, 4}, {2, 1, 4}}};
    EXPECT_EQ(sharp_edges(mesh, 30).size(), 4);
    mesh.positions[4] = {1, 0, 1};
    EXPECT_EQ(sharp_edges(mesh, 30).size(), 7);
}

Tangents tangents_of(const Mesh& mesh) {
    return find_tangents(mesh.positions, mesh.normals, mesh.uv_sets[0], mesh.triangles);
}

TEST(Tangents, AMirrorSplitsTheVerticesOnItsSeam) {
    // On the right the picture is upright, so u grows along +X and the bitangent, up the picture, is +Y.
    const Mesh mesh{.positions = {{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {-1, 0, 0}},
                    .normals = std::vector<Vec3f>(4, {0, 0, 2}),
                    .uv_sets = {{{0, 1}, {0, 0}, {1, 1}, {1, 1}}},
                    .triangles = {{0, 2, 1}, {0, 1, 3}}};
    const Tangents found = tangents_of(mesh);
    EXPECT_EQ(found.split_vertices, (std::vector<uint32_t>{0, 1}));
    EXPECT_EQ(found.triangles, (std::vector<Triangle>{{0, 2, 1}, {4, 5, 3}}));
    ASSERT_EQ(found.tangents.size(), 6);
    for (size_t v = 0; v < 6; ++v)
        EXPECT_LT(distance(found.tangents[v], Vec4f(1, 0, 0, 1) * (v < 3 ? 1.0f : -1.0f)), 1e-6) << v;
}

TEST(Tangents, CornersCountByTheirAnglesIndexedOrNot) {
    // At the origin, 90 degrees of a triangle whose u grows along (1, 0) meet 45 of one with (1, -1).
    const Mesh mesh{.positions = {{0, 0, 0}, {5, 0, 0}, {0, 1, 0}, {-1, 1, 0}},
                    .normals = std::vector<Vec3f>(4, {0, 0, 1}),
                    .uv_sets = {{{0, 0}, {1, 0}, {0, -1}, {-1, 0}}},
                    .triangles = {{0, 1, 2}, {0, 2, 3}}};
    const Vec4f expected{normalize(2.0f * Vec3f(1, 0, 0) + normalize(Vec3f(1, -1, 0))), 1};
    for (const Mesh& stored : {mesh, soup(mesh)}) {
        const Tangents found = tangents_of(stored);
        EXPECT_TRUE(found.triangles.empty());
        EXPECT_LT(distance(found.tangents[0], expected), 1e-4);
    }
}

TEST(Tangents, AreUnitAndAcrossTheNormalWhateverTheInput) {
    std::mt19937 random(2);
    const auto any = [&] { return std::array{0.f, 1.f, -1.f, 0.5f, 1e-30f, 1e30f}[random() % 6]; };
    Mesh mesh{.uv_sets = {{}}};
    for (uint32_t v = 0; v < 600; ++v) {
        mesh.positions.emplace_back(any(), any(), any());
        mesh.normals.push_back(std::array<Vec3f, 3>{{{1, 0, 0}, {0, 0.6, 0.8}, {0, 0, 0}}}[random() % 3]);
        mesh.uv_sets[0].emplace_back(any(), any());
        mesh.triangles.push_back({v, uint32_t(random() % 600), uint32_t(random() % 600)});
    }
    const Tangents found = tangents_of(mesh);
    for (size_t v = 0; v < 600; ++v) {
        ASSERT_NEAR(length(Vec3f(found.tangents[v])), 1, 1e-5);
        ASSERT_NEAR(dot(Vec3f(found.tangents[v]), mesh.normals[v]), 0, 1e-3);
    }
}

}  // namespace
}  // namespace halation
