#include "geometry/splats.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "core/parallel.h"

namespace halation {
namespace {

using Cloud = std::vector<Vec3f>;

class Splatting : public testing::Test {
protected:
    float uniform() { return std::uniform_real_distribution<float>()(random_); }

    Vec3f on_sphere() {
        std::normal_distribution<float> normal;
        return normalize(Vec3f{normal(random_), normal(random_), normal(random_)});
    }

    template <class Draw>
    static Cloud drawn(size_t count, const Draw& draw) {
        Cloud cloud(count);
        std::ranges::generate(cloud, draw);
        return cloud;
    }

    static Cloud grid(int columns, int rows, const Vec3f& across, const Vec3f& down) {
        Cloud cloud;
        for (int y = 0; y < rows; ++y) {
            for (int x = 0; x < columns; ++x) cloud.push_back(float(x) * across + float(y) * down);
        }
        return cloud;
    }

    // How many discs lie over each probe.
    static std::vector<int> layers(const Cloud& cloud, const Cloud& probes) {
        const std::vector<float> radii = size_splats(cloud, false).radii;
        std::vector<int> counts;
        for (const Vec3f& probe : probes) {
            int count = 0;
            for (size_t i = 0; i < cloud.size(); ++i) count += int(distance(cloud[i], probe) <= radii[i]);
            counts.push_back(count);
        }
        std::ranges::sort(counts);
        return counts;
    }

private:
    std::mt19937 random_{5};
};

TEST_F(Splatting, GridsAreJustClosedAtAnyScale) {
    for (const float step : {1e-9f, 1.0f, 1e12f}) {
        const Splats splats =
            size_splats(grid(50, 40, step * Vec3f(0.6, 0, 0.8), step * Vec3f(0, 1, 0)), true);
        std::vector<float> radii = splats.radii;
        std::ranges::sort(radii);
        EXPECT_GT(radii.front(), 0.707f * step);  // Half of a square's diagonal.
        EXPECT_LT(radii[radii.size() * 3 / 4], 0.9f * step);
        for (const Vec3f& normal : splats.normals)
            ASSERT_NEAR(std::abs(dot(normal, {0.8, 0, -0.6})), 1, 1e-4);
    }
}

TEST_F(Splatting, ScanLinesAreClosed) {
    for (const float gap : {1.3f, 2.0f, 4.0f, 6.0f}) {
        const Splats splats = size_splats(grid(100, 30, {1, 0, 0}, {0, gap, 0}), false);
        EXPECT_GT(std::ranges::min(splats.radii), std::hypot(1, gap) / 2) << gap;
    }
}

TEST_F(Splatting, RandomPointsCloseASphereAndGiveItsNormals) {
    const Cloud cloud = drawn(5000, [&] { return on_sphere(); });
    const std::vector<int> counts = layers(cloud, drawn(2000, [&] { return on_sphere(); }));
    EXPECT_LE(std::ranges::count(counts, 0), 2);
    EXPECT_LE(counts[1000], 10);
    const Splats splats = size_splats(cloud, true);
    int wrong = 0;
    for (size_t i = 0; i < cloud.size(); ++i)
        wrong += int(std::abs(dot(splats.normals[i], cloud[i])) < 0.99f);
    EXPECT_LE(wrong, 5);
}

TEST_F(Splatting, DensityMayVaryAHundredfold) {
    const auto in_square = [&] { return Vec3f{uniform(), uniform(), 0}; };
    Cloud stepped = drawn(600, in_square);
    for (const Vec3f& point : drawn(6000, in_square)) stepped.push_back(point * 0.31f + Vec3f(0.3, 0.3, 0));
    const Cloud fading =
        drawn(6000, [&] { return Vec3f{(std::pow(100.f, uniform()) - 1) / 99, uniform(), 0}; });
    for (const Cloud& cloud : {stepped, fading}) {
        const std::vector<int> counts = layers(cloud, drawn(2000, in_square));
        EXPECT_LE(std::ranges::count(counts, 0), 10);
        EXPECT_LE(counts[1000], 12);
    }
}

TEST_F(Splatting, StraysGetOrdinaryDiscs) {
    Cloud cloud = drawn(20'000, [&] { return on_sphere(); });
    const float largest = std::ranges::max(size_splats(cloud, false).radii);
    for (int i = 0; i < 1000; ++i) cloud.push_back(Vec3f{uniform(), uniform(), uniform()} * 6.0f - 3.0f);
    cloud.insert(cloud.end(), {{1e6, 0, 0}, {3e38, -3e38, 0}, {-3e38, 3e38, 3e38}});
    for (const float radius : size_splats(cloud, false).radii) {
        ASSERT_GT(radius, 0);
        ASSERT_LT(radius, 2 * largest);
    }
}

TEST_F(Splatting, RepeatsAndThreadsChangeNothing) {
    const Cloud cloud = drawn(40'000, [&] { return on_sphere(); });
    Splats once;
    with_threads(1, [&] { once = size_splats(cloud, true); });
    Cloud repeated;
    for (const Vec3f& point : cloud) repeated.insert(repeated.end(), 3, point);
    const Splats thrice = size_splats(repeated, true);
    for (size_t i = 0; i < repeated.size(); ++i) {
        ASSERT_EQ(thrice.radii[i], once.radii[i / 3]);
        ASSERT_EQ(thrice.normals[i], once.normals[i / 3]);
    }
}

TEST_F(Splatting, VolumesCurvesAndLonePointsHaveNoNormals) {
    const Cloud volume = drawn(5000, [&] { return Vec3f{uniform(), uniform(), uniform()}; });
    EXPECT_GE(std::ranges::count(size_splats(volume, true).normals, Vec3f(0)), 4900);
    const Splats curve = size_splats(grid(200, 1, {1, 2, 2}, {}), true);
    EXPECT_EQ(curve.normals, Cloud(200, Vec3f(0)));
    EXPECT_GE(std::ranges::min(curve.radii), 1.5f);

    EXPECT_TRUE(size_splats({}, true).radii.empty());
    EXPECT_EQ(size_splats(Cloud(100, {1, 2, 3}), true).radii, std::vector<float>(100, 0));
    const Splats pair = size_splats(Cloud{{0, 0, 0}, {1, 0, 0}}, true);
    EXPECT_NEAR(pair.radii[0], 0.5, 0.25);
    EXPECT_EQ(pair.normals, Cloud(2, Vec3f(0)));
}

}  // namespace
}  // namespace halation
