#include "core/lanes.h"

#include <gtest/gtest.h>

namespace halation::scalar {
namespace {

TEST(Lanes, ApproximationsKeepTheirStatedErrors) {
    for (int i = 1; i <= 2000; ++i) {
        const float x = float(i) / 2000, angle = (x - 0.50001f) * 2 * pi;
        ASSERT_NEAR(rough_log2(x * 77), std::log2(x * 77), 0.008);
        ASSERT_NEAR(atan2_turns(3 * std::sin(angle), 3 * std::cos(angle)), angle / (2 * pi), 2e-6);
        for (const float y : {0.5f, 8.f}) ASSERT_NEAR(power(x, y) / std::pow(x, y), 1, 1e-5 * (1 + y));
    }
}

TEST(Lanes, ClampingCleansNan) { EXPECT_EQ(clamp(NAN, 2.f, 3.f), 2.f); }

}  // namespace
}  // namespace halation::scalar
