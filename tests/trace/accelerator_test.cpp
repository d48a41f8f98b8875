#include "trace/accelerator.h"

#include <gtest/gtest.h>

#include <numeric>

#include "render/kernels.h"
#include "support/scenes.h"

namespace halation {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

Stage stage_of(const Scene& scene) {
    std::vector<std::string> warnings;
    return prepare(scene, rest_pose(scene), {}, warnings);
}

TEST(Accelerator, FindsAHandWorkedHit) {
    const Stage stage = stage_of(scene_of(square_mesh(), {}));
    const auto accelerator = make_accelerator(Accel::embree, stage, std::array{0}, nullptr);
    const Vec4f origins[] = {{0.5, -0.5, 2, 0}, {-0.5, 0.5, -3, 0}},
                directions[] = {{0, 0, -1, infinity}, {0, 0, 1, 9}};
    Hit hits[2];
    accelerator->closest({origins, directions, 2}, Query::scattered, hits);
    EXPECT_FLOAT_EQ(hits[0].distance, 2);
    EXPECT_EQ(hits[0].front, 1);
    EXPECT_EQ(hits[1].triangle, 1);
    EXPECT_EQ(hits[1].front, 0);
    accelerator->closest({origins, directions, 2}, Query::fronts_only, hits);
    EXPECT_EQ(hits[0].instance, 0);
    EXPECT_EQ(hits[1].instance, Hit::nothing);
}

}  // namespace
}  // namespace halation
