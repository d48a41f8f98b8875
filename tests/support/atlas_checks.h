#pragma once

#include <halation/atlas.h>

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

// Brute force in whole numbers, which shares nothing with the unwrapper's own checks.
namespace halation::atlas_checks {

using Point = glm::vec<2, int64_t>;
inline constexpr int64_t unit = int64_t{1} << 52;

struct FlatTriangle {
    std::array<Point, 3> corners;
    uint32_t chart;
    Point low = min(min(corners[0], corners[1]), corners[2]);
    Point high = max(max(corners[0], corners[1]), corners[2]);
};

// Counter-clockwise in an image, whose y axis points down.
inline bool turns_left(const Point& a, const Point& b, const Point& c) {
    return __int128_t{b.x - a.x} * (c.y - a.y) < __int128_t{b.y - a.y} * (c.x - a.x);
}

inline bool a_side_shuts_out(const FlatTriangle& triangle, std::span<const Point> points) {
    return std::ranges::any_of(std::array{0, 1, 2}, [&](int k) {
        const Point from = triangle.corners[k], to = triangle.corners[(k + 1) % 3];
        return std::ranges::none_of(points, [&](const Point& point) { return turns_left(from, to, point); });
    });
}

inline std::vector<FlatTriangle> flat_triangles(const Atlas& atlas, int uv_set) {
    std::vector<FlatTriangle> triangles;
    size_t strays = 0;
    for (const auto& [mesh, sources, charts] : atlas.meshes) {
        for (size_t t = 0; t < charts.size(); ++t) {
            if (charts[t] == Atlas::no_chart) continue;
            std::array<Point, 3> corners{};
            for (int k = 0; k < 3; ++k) {
                const Vec2d uv = mesh.uv_sets.at(uv_set).at(mesh.triangles[t][k]);
                corners[k] = uv * double(unit);
                strays += Vec2d(corners[k]) != clamp(uv, 0.0, 1.0) * double(unit);
            }
            triangles.push_back({corners, charts[t]});
        }
    }
    EXPECT_EQ(strays, 0U);
    return triangles;
}

inline size_t count_overlaps(std::vector<FlatTriangle> triangles) {
    std::ranges::sort(triangles, {}, [](const FlatTriangle& t) { return t.low.x; });
    size_t count = 0;
    for (auto a = triangles.begin(); a != triangles.end(); ++a) {
        for (auto b = a + 1; b != triangles.end() && b->low.x < a->high.x; ++b) {
            count += b->low.y < a->high.y && a->low.y < b->high.y && !a_side_shuts_out(*a, b->corners) &&
                     !a_side_shuts_out(*b, a->corners);
        }
    }
    return count;
}

// Each chart claims the texels that it touches, and the padding on two sides. The resolution is a power of 2.
inline size_t count_disputed_texels(std::span<const FlatTriangle> triangles, const AtlasOptions& options) {
    const int64_t texel = unit / options.resolution, side = options.resolution, reach = options.padding + 1;
    std::vector<uint32_t> owners(side * side, Atlas::no_chart);
    size_t count = 0;
    for (const FlatTriangle& triangle : triangles) {
        for (int64_t y = triangle.low.y / texel; y * texel < triangle.high.y; ++y) {
            for (int64_t x = triangle.low.x / texel; x * texel < triangle.high.x; ++x) {
                const Point a = Point(x, y) * texel, b = a + texel;
                if (a_side_shuts_out(triangle, std::array{a, b, Point(a.x, b.y), Point(b.x, a.y)})) continue;
                for (int64_t i = 0; i < reach * reach; ++i) {
                    uint32_t& owner = owners[(y + i / reach) % side * side + (x + i % reach) % side];
                    count += owner != Atlas::no_chart && owner != triangle.chart;
                    owner = triangle.chart;
                }
            }
        }
    }
    return count;
}

inline void expect_sound(const Atlas& atlas, const AtlasOptions& options) {
    const std::vector<FlatTriangle> triangles = flat_triangles(atlas, options.uv_set);
    size_t flipped = 0;
    double used = 0;
    for (const auto& [corners, chart, low, high] : triangles) {
        flipped += !turns_left(corners[0], corners[1], corners[2]);
        const Vec2d a = Vec2d(corners[1] - corners[0]) / double(unit),
                    b = Vec2d(corners[2] - corners[0]) / double(unit);
        used += (a.y * b.x - a.x * b.y) / 2;
    }
    ASSERT_EQ(flipped, 0U);
    EXPECT_NEAR(atlas.used, used, 1e-4);
    EXPECT_EQ(count_overlaps(triangles), 0U);
    EXPECT_EQ(count_disputed_texels(triangles, options), 0U);
}

}  // namespace halation::atlas_checks
