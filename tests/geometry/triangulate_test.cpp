#include "geometry/triangulate.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

namespace halation {
namespace {

struct Cut {
    bool exact = false;
    std::vector<Triangle> triangles;
    double area = 0;  // Unsigned, so that any overlap or stray triangle adds to it.
    Vec3d normal{0};
};

Cut cut(const std::vector<Vec3f>& outline) {
    std::vector<uint32_t> polygon(outline.size());
    std::iota(polygon.begin(), polygon.end(), 0U);
    Cut result;
    result.exact = Triangulator(outline).add(polygon, result.triangles);
    for (const auto& [a, b, c] : result.triangles) {
        const Vec3d normal =
            cross(Vec3d(outline[b]) - Vec3d(outline[a]), Vec3d(outline[c]) - Vec3d(outline[a])) / 2.0;
        result.area += length(normal);
        result.normal += normal;
    }
    return result;
}

// From each starting corner, both ways round.
void expect_area(std::vector<Vec3f> outline, double area) {
    for (const double side : {1, -1}) {
        for (size_t start = 0; start < outline.size(); ++start) {
            const Cut result = cut(outline);
            EXPECT_TRUE(result.exact) << start;
            EXPECT_EQ(result.area, area) << start;
            EXPECT_EQ(result.normal.z, side * area) << start;
            std::ranges::rotate(outline, outline.begin() + 1);
        }
        std::ranges::reverse(outline);
    }
}

TEST(Triangulate, KeepsNotchesOpen) {
    expect_area({{0, 0, 0}, {2, 1, 0}, {4, 0, 0}, {2, 3, 0}}, 4);
    expect_area({{0, 0, 0}, {3, 0, 0}, {3, 2, 0}, {2, 2, 0}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}}, 5);
}

TEST(Triangulate, CopesWithRepeatedAndCollinearCorners) {
    expect_area({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {2, 0, 0}, {2, 2, 0}, {1, 1, 0}, {0, 2, 0}, {0, 0, 0}}, 3);
    expect_area({{0, 0, 0}, {2, 0, 0}, {5, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}}, 4);
    expect_area({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}}, 0);
    EXPECT_EQ(cut({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 0}}).triangles.size(), 1U);
    EXPECT_TRUE(cut({{1, 1, 1}, {1, 1, 1}, {1, 1, 1}, {1, 1, 1}}).triangles.empty());
}

TEST(Triangulate, LeavesAHoleThatADoubledEdgeReaches) {
    expect_area({{0, 0, 0},
                 {3, 0, 0},
                 {3, 3, 0},
                 {0, 3, 0},
                 {0, 0, 0},
                 {1, 1, 0},
                 {1, 2, 0},
                 {2, 2, 0},
                 {2, 1, 0},
                 {1, 1, 0}},
                8);
}

TEST(Triangulate, CutsABentDartThroughItsDent) {
    const Cut result = cut({{0, 0, 0}, {2, 1, 0.5f}, {4, 0, 0}, {2, 3, 0.5f}});
    ASSERT_EQ(result.triangles.size(), 2U);
    for (const Triangle& triangle : result.triangles) EXPECT_EQ(std::ranges::count(triangle, 1U), 1);
}

TEST(Triangulate, RandomStarsInRandomPlanesKeepTheirArea) {
    std::mt19937 random(5);
    std::uniform_real_distribution<double> uniform(-1, 1);
    for (int trial = 0; trial < 200; ++trial) {
        const size_t count = trial == 0 ? 5000 : 4 + random() % 60;
        const Vec3d u = normalize(Vec3d{uniform(random), uniform(random), uniform(random)});
        const Vec3d v = normalize(cross(u, Vec3d{uniform(random), uniform(random), uniform(random)}));
        const double step = 2 * std::numbers::pi / double(count);
        std::vector<double> radii(count);
        for (double& radius : radii) radius = 1.2 + uniform(random);
        std::vector<Vec3f> outline;
        double area = 0;
        for (size_t i = 0; i < count; ++i) {
            outline.emplace_back(radii[i] *
                                 (u * std::cos(step * double(i)) + v * std::sin(step * double(i))));
            area += radii[i] * radii[(i + 1) % count] * std::sin(step) / 2;
        }
        const Cut result = cut(outline);
        ASSERT_TRUE(result.exact) << trial;
        ASSERT_EQ(result.triangles.size(), count - 2) << trial;
        ASSERT_NEAR(result.area, area, 1e-4 * area) << trial;
    }
}

TEST(Triangulate, FinishesAHugeScribbleAndSaysThatItIsInexact) {
    std::mt19937 random(6);
    std::uniform_real_distribution<float> uniform(-1, 1);
    std::vector<Vec3f> outline(10'000);
    for (Vec3f& point : outline) point = {uniform(random), uniform(random), 0};
    const Cut result = cut(outline);
    EXPECT_FALSE(result.exact);
    EXPECT_EQ(result.triangles.size(), outline.size() - 2);
}

}  // namespace
}  // namespace halation
