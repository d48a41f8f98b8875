#include "shade/fibre.h"

#include <gtest/gtest.h>

#include <numbers>
#include <random>

#include "stage/fibre.h"
#include "support/chi_square.h"

namespace halation::scalar {
namespace {

// The fibre runs along Z, and the eye is towards X. `offset` goes from -1 to 1 across it.
FibreLobes lobes_of(const StageFibre& fibre, float degrees, float offset, float color = 1) {
    const float angle = glm::radians(degrees);
    return {fibre,
            {0, 0, 1},
            {std::cos(angle), 0, std::sin(angle)},
            {std::sqrt(1 - offset * offset), offset, 0},
            splat(color)};
}

double over_sphere(const auto& function) {
    constexpr int bands = 120, sectors = 120;
    double sum = 0;
    for (int i = 0; i < bands; ++i) {
        const float polar = (float(i) + 0.5f) / bands * pi;
        for (int j = 0; j < sectors; ++j)
            sum += function(on_sphere(std::cos(polar), (float(j) + 0.5f) / sectors)) * std::sin(polar);
    }
    return sum * 2 * pi * pi / (bands * sectors);
}

Fibre random_fibre(std::mt19937& engine, bool is_fur) {
    const auto between = [&](float low, float high) {
        return std::uniform_real_distribution(low, high)(engine);
    };
    return {.roughness = between(0.15f, 1),
            .azimuthal_roughness = between(0.15f, 1),
            .tilt = between(-5, 5),
            .ior = between(1.2f, 2),
            .medulla = is_fur ? between(0.3f, 1) : 0,
            .medulla_scattering = between(0.1f, 5),
            .medulla_anisotropy = between(0, 0.9f),
            .cuticle_layers = is_fur ? between(0.5f, 3) : 1};
}

TEST(Fibre, ARayThroughTheAxisIsSharedByFresnelsEquations) {
    const StageFibre fibre = stage_fibre({});
    const FibreLobes lobes = lobes_of(fibre, 0, 0);
    EXPECT_NEAR(lobes.shares[lobe_r].x, 0.046521, 1e-6);
    EXPECT_NEAR(lobes.shares[lobe_tt].x, 0.909123, 1e-6);
    EXPECT_NEAR(lobes.shares[lobe_trt].x, 0.042293, 1e-6);
    EXPECT_NEAR(bravais_index(1.55f, 0.5f, std::sqrt(0.75f)), 1.694107, 1e-6);
}

TEST(Fibre, TheGlintsAreWhereTheInnerReflectionTurnsBack) {
    const StageFibre fibre = stage_fibre({});
    for (const float side : {-1.f, 1.f}) {
        float farthest = 0;
        for (int i = 0; i < 1000; ++i)
            farthest = std::max(
                farthest, side * 360 * (1 - lobes_of(fibre, 0, side * float(i) / 1000).azimuths[lobe_trt]));
        EXPECT_NEAR(farthest, 18.616, 0.01);
    }
}

TEST(Fibre, ScalesShiftTheLobesAsMarschnerFound) {
    const StageFibre fibre = stage_fibre({.roughness = 0.05f, .azimuthal_roughness = 0.05f, .tilt = 3});
    // A lobe of variance v about a cone at the angle a has the mean sine (coth(1 / v) - v) sin a.
    const auto degrees_of = [&](FibreLobe lobe) {
        FibreLobes lobes = lobes_of(fibre, 0, 0.5f);
        lobes.shares[lobe_rest] = splat(0.f);  // It goes all round, under the others.
        double light = 0, moment = 0;
        for (int i = -600; i <= 600; ++i) {
            const float sine = float(i) / 1000,
                        value = lobes.evaluate(on_sphere(sine, lobes.azimuths[lobe])).value.x;
            light += value, moment += value * sine;
        }
        return glm::degrees(std::asin(moment / light / (1 - fibre.lobes[lobe].variance)));
    };
    EXPECT_NEAR(degrees_of(lobe_r), -6, 0.01);
    EXPECT_NEAR(degrees_of(lobe_tt), 3, 0.01);
    EXPECT_NEAR(degrees_of(lobe_trt), 9, 0.01);
}

TEST(Fibre, WithoutAbsorptionItScattersAllLight) {
    std::mt19937 engine(1);
    std::uniform_real_distribution<float> any_way(-1, 1);
    for (int i = 0; i < 20; ++i) {
        const StageFibre fibre = stage_fibre(random_fibre(engine, i % 2 == 1));
        const float degrees = 85 * any_way(engine);
        const FibreLobes lobes = lobes_of(fibre, degrees, any_way(engine));
        EXPECT_NEAR(over_sphere([&](Float3 d) { return lobes.evaluate(d).value.y; }), 1, 0.002)
            << "case " << i;
    }
}

TEST(Fibre, SamplesFollowItsPdf) {
    std::mt19937 engine(2);
    std::uniform_real_distribution<float> any_way(-1, 1);
    for (int i = 0; i < 6; ++i) {
        const StageFibre fibre = stage_fibre(random_fibre(engine, i % 2 == 1));
        const float degrees = 80 * any_way(engine);
        const FibreLobes lobes = lobes_of(fibre, degrees, any_way(engine), i < 2 ? 1 : 0.02f);
        EXPECT_LT(chi_square_deviation([&](Float2 u) { return lobes.sample(u); },
                                       [&](Float3 d) { return lobes.evaluate(d).pdf; }),
                  chi_square_limit)
            << "case " << i;
    }
}

TEST(Fibre, MelaninAbsorbsByBeersLaw) {
    const Fibre brown{.eumelanin = 1.3f, .pheomelanin = 0.2f};
    const Vec3f color = as_dyed({.color = Vec3f(1), .fibre = std::make_shared<Fibre>(brown)}).color;
    const StageFibre fibre = stage_fibre(brown);
    EXPECT_NEAR(lobes_of(fibre, 0, 0, color.r).shares[lobe_tt].x,
                0.909123 * std::exp(-2 * (1.3 * 0.419 + 0.2 * 0.187)), 1e-5);
    EXPECT_NEAR(lobes_of(fibre, 0, 0, color.b).shares[lobe_tt].x,
                0.909123 * std::exp(-2 * (1.3 * 1.37 + 0.2 * 1.05)), 1e-5);
}

TEST(Fibre, AMedullaScattersOnlyTheRaysThatCrossIt) {
    const StageFibre fur = stage_fibre({.medulla = 0.5f, .medulla_scattering = 1.5f});
    EXPECT_NEAR(lobes_of(fur, 0, 0).shares[lobe_tt].x, 0.909123 * std::exp(-1.5), 1e-5);
    EXPECT_GT(lobes_of(fur, 0, 0.76f).shares[lobe_tts].x, 0);
    EXPECT_EQ(lobes_of(fur, 0, 0.79f).shares[lobe_tts].x, 0);  // Inside, its offset is 0.79 / 1.55.
}

}  // namespace
}  // namespace halation::scalar
