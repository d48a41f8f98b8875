#include "geometry/normals.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>
#include <set>

#include "core/parallel.h"
#include "geometry/weld.h"

namespace halation {
namespace {

constexpr float crease = 35;

void add_quad(Mesh& mesh, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    mesh.triangles.push_back({a, b, c});
    mesh.triangles.push_back({a, c, d});
}

Vec2f on_circle(uint32_t step, uint32_t steps) {
    const double angle = 2 * std::numbers::pi * step / steps;
    return {std::cos(angle), std::sin(angle)};
}

// Sweeps a line in the xy plane along z. A counter-clockwise one faces outwards.
Mesh extrude(const std::vector<Vec2f>& profile, float depth) {
    Mesh mesh;
    for (const Vec2f& point : profile)
        mesh.positions.insert(mesh.positions.end(), {{point, 0}, {point, depth}});
    for (uint32_t i = 0; i + 2 < mesh.positions.size(); i += 2) add_quad(mesh, i, i + 2, i + 3, i + 1);
    return mesh;
}

// Its seam has separate vertices, as a textured one's would.
Mesh tube(float radius, float depth) {
    std::vector<Vec2f> profile;
    for (uint32_t i = 0; i <= 24; ++i) profile.push_back(radius * on_circle(i % 24, 24));
    return extrude(profile, depth);
}

Mesh cone(uint32_t sides, float height) {
    Mesh mesh;
    for (uint32_t i = 0; i < sides; ++i) {
        mesh.positions.emplace_back(on_circle(i, sides), 0);
        mesh.triangles.push_back({sides, i, (i + 1) % sides});
    }
    mesh.positions.emplace_back(0, 0, height);
    return mesh;
}

CreasedNormals normals_of(const Mesh& mesh) {
    return creased_normals(mesh.positions, mesh.triangles, crease);
}

Vec3f face_normal(const Mesh& mesh, size_t t) {
    const auto [a, b, c] = mesh.triangles[t];
    return normalize(cross(mesh.positions[b] - mesh.positions[a], mesh.positions[c] - mesh.positions[a]));
}

TEST(Weld, NumbersKeysInOrderOfAppearanceAsItsTableGrows) {
    std::vector<uint32_t> ids(5000);
    const auto keys = weld(ids, 1, [](size_t i) { return WeldKey{7, uint32_t(i % 1700), 7}; });
    EXPECT_EQ(keys.size(), 1700U);
    for (size_t i = 0; i < ids.size(); ++i) ASSERT_EQ(ids[i], i % 1700);
    EXPECT_EQ(weld_key({-0.0f, 1, 2}), weld_key({0.0f, 1, 2}));
}

TEST(CreasedNormals, ABoxKeepsItsEdges) {
    const Mesh mesh = extrude({{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}, 1);
    const CreasedNormals result = normals_of(mesh);
    EXPECT_EQ(result.normals.size(), 16U);
    for (size_t t = 0; t < mesh.triangles.size(); ++t) {
        for (const uint32_t v : result.triangles[t]) EXPECT_EQ(result.normals[v], face_normal(mesh, t));
    }
}

TEST(CreasedNormals, ATubeOfThinTrianglesIsRoundAtAnyScale) {
    for (const float radius : {1e-12f, 2e-4f, 1.0f, 5e3f, 1e12f}) {
        const Mesh mesh = tube(radius, 300 * radius);
        const CreasedNormals result = normals_of(mesh);
        ASSERT_EQ(result.normals.size(), mesh.positions.size());
        for (size_t v = 0; v < mesh.positions.size(); ++v) {
            EXPECT_LT(distance(result.normals[v], Vec3f(Vec2f(mesh.positions[v]) / radius, 0)), 1e-5f)
                << radius;
        }
    }
}

TEST(CreasedNormals, AFlatFaceStaysFlatBesideAFillet) {
    std::vector<Vec2f> profile{{1, -50}};
    for (uint32_t i = 0; i <= 4; ++i) profile.push_back(on_circle(i, 16));
    const CreasedNormals result = normals_of(extrude(profile, 30));
    EXPECT_EQ(result.normals.size(), 12U);
    // Weights by angle alone would lean 5.6 degrees, half of the way to the fillet's first strip.
    for (const uint32_t v : result.triangles[0])
        EXPECT_LT(distance(result.normals[v], Vec3f(1, 0, 0)), glm::radians(0.1f));
}

TEST(CreasedNormals, ReversedAndDegenerateTrianglesDisturbNothing) {
    Mesh mesh = tube(1, 1);
    const size_t count = mesh.triangles.size();
    for (size_t t = 0; t < count; ++t) {
        const auto [a, b, c] = mesh.triangles[t];
        mesh.triangles.insert(mesh.triangles.end(), {{a, c, b}, {a, b, b}});
    }
    const auto lone = uint32_t(mesh.positions.size());
    mesh.positions.emplace_back(9);
    mesh.triangles.push_back({lone, lone, lone});
    const CreasedNormals result = normals_of(mesh);
    for (size_t t = 0; t < count; ++t) {
        const Vec3f outwards(Vec2f(mesh.positions[mesh.triangles[t][0]]), 0);
        EXPECT_LT(distance(result.normals[result.triangles[t][0]], outwards), 1e-5f);
        EXPECT_LT(distance(result.normals[result.triangles[count + 2 * t][0]], -outwards), 1e-5f);
    }
    EXPECT_EQ(result.normals[result.triangles.back()[0]], Vec3f(0));
}

TEST(CreasedNormals, ATipOfHugeValenceIsSharpAndADomeIsSmooth) {
    const Mesh sharp = cone(100'000, 2);
    const CreasedNormals result = normals_of(sharp);
    EXPECT_NEAR(result.normals[result.triangles[0][0]].z, 1 / std::sqrt(5.0), 1e-2);
    EXPECT_LT(distance(normals_of(cone(64, 0.5f)).normals[64], Vec3f(0, 0, 1)), 1e-5f);
}

TEST(CreasedNormals, RoughGroundKeepsEveryPromiseOnAnyThreadCount) {
    constexpr uint32_t side = 100;
    std::mt19937 random(3);
    Mesh mesh;
    for (uint32_t i = 0; i < side * side; ++i) {
        mesh.positions.emplace_back(i % side, i / side, std::uniform_real_distribution(0.0f, 1.0f)(random));
        if (i % side > 0 && i >= side) add_quad(mesh, i - side - 1, i - side, i, i - 1);
    }
    CreasedNormals result;
    with_threads(1, [&] { result = normals_of(mesh); });
    for (size_t t = 0; t < mesh.triangles.size(); ++t) {
        for (size_t k = 0; k < 3; ++k) {
            const uint32_t v = result.triangles[t][k];
            ASSERT_EQ(result.source_vertices[v], mesh.triangles[t][k]);
            ASSERT_NEAR(length(result.normals[v]), 1, 1e-5);
            ASSERT_GT(dot(result.normals[v], face_normal(mesh, t)), std::cos(glm::radians(crease)) - 1e-5);
        }
    }
    std::set<std::pair<uint32_t, WeldKey>> distinct;
    for (size_t v = 0; v < result.normals.size(); ++v)
        distinct.emplace(result.source_vertices[v], weld_key(result.normals[v]));
    EXPECT_EQ(distinct.size(), result.normals.size());
    with_threads(5, [&] {
        const CreasedNormals again = normals_of(mesh);
        EXPECT_TRUE(again.triangles == result.triangles && again.normals == result.normals);
    });
}

TEST(CreasedNormals, AnEmptyMeshHasNone) { EXPECT_TRUE(normals_of({}).normals.empty()); }

}  // namespace
}  // namespace halation
