#include "shade/phase.h"

#include <gtest/gtest.h>

#include "support/chi_square.h"

namespace halation::scalar {
namespace {

constexpr float anisotropies[]{-0.8f, -0.3f, 0, 1e-6f, 0.5f, 0.9f};

TEST(Phase, SamplesFollowItsPdf) {
    const Float3 onwards = normalize(Float3{2, -1, 1});
    for (const float g : anisotropies) {
        EXPECT_LT(chi_square_deviation([&](Float2 u) { return sample_phase(g, onwards, u); },
                                       [&](Float3 direction) { return phase(g, dot(direction, onwards)); }),
                  chi_square_limit)
            << "g " << g;
    }
}

TEST(Phase, SumsToOneAndHasItsAnisotropyAsMeanCosine) {
    constexpr int steps = 20'000;
    for (const float g : anisotropies) {
        double sum = 0, moment = 0;
        for (int i = 0; i < steps; ++i) {
            const double cosine = (2 * i + 1.0) / steps - 1, share = phase(g, float(cosine)) * 4 * pi / steps;
            sum += share, moment += share * cosine;
        }
        EXPECT_NEAR(sum, 1, 1e-3) << "g " << g;
        EXPECT_NEAR(moment, g, 1e-3) << "g " << g;
    }
}

}  // namespace
}  // namespace halation::scalar
