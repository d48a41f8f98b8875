#include "color/tone_curve.h"

#include <gtest/gtest.h>

#include "color/srgb.h"

namespace halation::scalar {
namespace {

void expect_near(Float3 value, Float3 expected) {
    EXPECT_NEAR(value.x, expected.x, 1e-5);
    EXPECT_NEAR(value.y, expected.y, 1e-5);
    EXPECT_NEAR(value.z, expected.z, 1e-5);
}

TEST(ToneCurve, NeutralGivesKhronosValues) {
    for (const auto& [in, out] : {std::pair(0.04f, 0.01f),
                                  {0.18f, 0.14f},
                                  {0.8f, 0.76f},
                                  {1, 0.869091f},
                                  {2, 0.96f},
                                  {10, 0.993898f}}) {
        expect_near(apply_tone(Tonemap::neutral, splat(in)), splat(out));
    }
    expect_near(apply_tone(Tonemap::neutral, {1, 0, 0}), {0.88f, 0.015560f, 0.015560f});
    expect_near(apply_tone(Tonemap::neutral, {4, 2, 1}), {0.983256f, 0.639951f, 0.468299f});
}

TEST(ToneCurve, AcesTakesAGreyThroughItsRationalFit) {
    // 0.6 becomes 1, and its matrices keep greys: (1 + 0.0245786 - 0.000090537) / (0.983729 + 0.432951 +
    // 0.238081).
    expect_near(apply_tone(Tonemap::aces, splat(0.6f)), splat(0.619115f));
}

TEST(ToneCurve, EachTakesInfinityToWhiteAndNanToBlack) {
    for (const Tonemap curve : {Tonemap::neutral, Tonemap::aces, Tonemap::none}) {
        expect_near(apply_tone(curve, splat(INFINITY)), splat(1.f));
        expect_near(apply_tone(curve, splat(NAN)), splat(0.f));
    }
}

TEST(ToneCurve, TheFastSrgbCurveIsCloseToTheExactOne) {
    for (int i = 0; i <= 10000; ++i)
        ASSERT_NEAR(encode_srgb(float(srgb_to_linear(i / 1e4))), i * 255 / 1e4, 0.06);
}

}  // namespace
}  // namespace halation::scalar
