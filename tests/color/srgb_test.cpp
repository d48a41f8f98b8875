#include "color/srgb.h"

#include <gtest/gtest.h>

namespace halation {
namespace {

TEST(Srgb, MatchesKnownValues) {
    EXPECT_NEAR(srgb_to_linear(0.5), 0.2140411, 1e-6);
    EXPECT_NEAR(linear_to_srgb(0.18), 0.4613561, 1e-6);
    EXPECT_NEAR(linear_to_srgb(0.5), 0.7353570, 1e-6);
    EXPECT_NEAR(linear_to_srgb(0.001), 0.01292, 1e-12);
    EXPECT_EQ(linear_to_srgb(0), 0);
    EXPECT_NEAR(linear_to_srgb(1), 1, 1e-12);
}

TEST(Srgb, EveryByteComesBack) {
    for (int byte = 0; byte < 256; ++byte) {
        EXPECT_NEAR(255 * linear_to_srgb(srgb_to_linear(byte / 255.0)), byte, 1e-9);
    }
}

}  // namespace
}  // namespace halation
