#include "geometry/character.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

namespace halation {
namespace {

// A closed solid about Z from 0 to 4, whose radius is a function of the angle and of Z.
Mesh lathe(const std::function<float(float, float)>& radius) {
    constexpr uint32_t around = 48, rings = 50;
    Mesh mesh;
    for (uint32_t ring = 0; ring < rings + 2; ++ring) {
        const float z = 4 * float(std::clamp(ring, 1U, rings) - 1) / (rings - 1);
        for (uint32_t i = 0; i < around; ++i) {
            const float angle = glm::radians(360.f) * float(i) / around,
                        r = ring == 0 || ring > rings ? 0 : radius(angle, z);
            mesh.positions.emplace_back(r * std::cos(angle), r * std::sin(angle), z);
            const uint32_t a = ring * around + i, b = ring * around + (i + 1) % around;
            if (ring <= rings)
                mesh.triangles.insert(mesh.triangles.end(),
                                      {{a, b, b + around}, {a, b + around, a + around}});
        }
    }
    return mesh;
}

TEST(Character, ALumpyShapeIsOrganicAndATurnedOneIsNot) {
    EXPECT_TRUE(
        is_organic(lathe([](float angle, float z) { return 1 + 0.2f * std::sin(5 * angle + 7 * z); })));
    EXPECT_FALSE(is_organic(lathe([](float, float z) { return 1 + 0.2f * std::sin(7 * z); })));
}

TEST(Character, OnlyATallShapeWithOneFlatEndStands) {
    EXPECT_TRUE(stands_on_xy_plane(lathe([](float, float z) { return 1 - z / 4; })));
    EXPECT_FALSE(stands_on_xy_plane(lathe([](float, float z) { return z / 4; })));
    EXPECT_FALSE(stands_on_xy_plane(lathe([](float, float) { return 1.f; })));
    EXPECT_FALSE(stands_on_xy_plane(lathe([](float, float z) { return 4 - z; })));
    EXPECT_FALSE(stands_on_xy_plane(Mesh()));
}

}  // namespace
}  // namespace halation
