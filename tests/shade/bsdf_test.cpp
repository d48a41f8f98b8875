#include "shade/bsdf.h"

#include <gtest/gtest.h>

#include <random>

namespace halation::scalar {
namespace {

// A material on a surface that faces +Z.
class Sample {
public:
    Sample(float metal, float rough, const Vec3f& color = Vec3f(1), float sheen = 0) {
        stage_.ggx_table = tables::ggx;
        stage_.sheen_table = tables::sheen;
        material_.colors[base_color] = color;
        material_.colors[plastic_f0] = Vec3f(0.04f);
        material_.colors[sheen_color] = Vec3f(sheen);
        material_.scalars[metallic] = metal;
        material_.scalars[roughness] = material_.scalars[sheen_roughness] = rough;
        material_.scalars[specular] = 1;
        material_.has_metal = metal > 0;
        material_.has_sheen = sheen > 0;
        Finishes<1> finishes;
        Surface surface{};
        finishes.find({}, material_, &surface, 1);
        make_bsdf(stage_, material_, finishes, 0, surface, bsdf_);
    }

    [[nodiscard]] Outlook outlook(float cosine) const {
        Outlook result{};
        result.cosine = cosine;
        complete_outlooks(stage_, material_, &bsdf_, 0, 1, &result);
        return result;
    }

    [[nodiscard]] float value(const Vec3f& eye, const Vec3f& light) const {
        return evaluate(material_, bsdf_, outlook(eye.z), outlook(light.z),
                        half_vector(eye.z, light.z, glm::dot(eye, light)))
            .x;
    }

    [[nodiscard]] float tabulated_albedo(float cosine) const {
        const Albedo albedo = albedo_of(material_, bsdf_, outlook(cosine));
        return albedo.glossy.x + albedo.broad.x;
    }

    [[nodiscard]] double integrated_albedo(float cosine) const {
        constexpr int steps = 240;
        const Vec3f eye(std::sqrt(1 - cosine * cosine), 0, cosine);
        double sum = 0;
        for (int i = 0; i < steps; ++i) {
            const double polar = (i + 0.5) / steps * pi / 2;
            for (int j = 0; j < steps; ++j) {
                const double t = (j + 0.5) / steps,
                             azimuth = pi * (1 - t * t);  // Crowded about the mirror direction.
                const Vec3f light(std::sin(polar) * std::cos(azimuth), std::sin(polar) * std::sin(azimuth),
                                  std::cos(polar));
                sum += value(eye, light) * light.z * std::sin(polar) * 2 * t;
            }
        }
        return sum * pi * pi / (steps * steps);
    }

private:
    StageData stage_;
    StageMaterial material_{};
    Bsdf bsdf_{};
};

// From Gauss-Legendre quadrature in doubles.
TEST(Ggx, TheTableHoldsTheKnownSingleBounceAlbedos) {
    const std::array<std::array<float, 3>, 10> known{{{0.25f, 1, 0.99569f},
                                                      {0.5f, 1, 0.91581f},
                                                      {0.75f, 1, 0.62689f},
                                                      {1, 1, 0.30685f},
                                                      {0.25f, 0.25f, 0.96157f},
                                                      {0.25f, 0.1f, 0.89677f},
                                                      {0.5f, 0.5f, 0.85726f},
                                                      {0.5f, 0.1f, 0.89162f},
                                                      {0.75f, 0.25f, 0.74446f},
                                                      {1, 0.75f, 0.36453f}}};
    for (const auto [rough, cosine, albedo] : known)
        EXPECT_NEAR(1 - Sample(1, rough).outlook(cosine).lost, albedo, 2e-3) << rough << " " << cosine;
}

TEST(Ggx, AHighlightHasTheHeightThatGltfGives) {
    // Head-on, D = 1 / (pi alpha^2), V = 1/4 and F = 0.04.
    EXPECT_NEAR(Sample(0, 0.5f, Vec3f(0)).value({0, 0, 1}, {0, 0, 1}), 0.04 / (4 * pi * 0.0625), 1e-5);
    // At 60 degrees Schlick's term is 0.07, and V = 1 / (2 sqrt(1/4 + 3/4 alpha^2)).
    const float sine = std::sqrt(0.75f);
    EXPECT_NEAR(Sample(0, 0.5f, Vec3f(0)).value({sine, 0, 0.5f}, {-sine, 0, 0.5f}),
                0.07 / (pi * 0.0625) / (2 * std::sqrt(0.296875)), 1e-4);
}

TEST(Bsdf, AWhiteMaterialReflectsAllLight) {
    for (const float metal : {0.f, 0.5f, 1.f}) {
        for (const float rough : {0.25f, 0.6f, 1.f}) {
            for (const float cosine : {0.15f, 0.5f, 1.f}) {
                EXPECT_NEAR(Sample(metal, rough).integrated_albedo(cosine), 1, 0.006)
                    << metal << " " << rough << " " << cosine;
            }
        }
    }
}

TEST(Bsdf, TheEnvironmentsAlbedoIsTheIntegralOfTheLightsLobes) {
    for (const Sample& sample :
         {Sample(1, 0.7f, Vec3f(0.5f)), Sample(0, 0.4f, Vec3f(0.2f)), Sample(0, 0.6f, Vec3f(0), 1)}) {
        for (const float cosine : {0.2f, 0.9f})
            EXPECT_NEAR(sample.integrated_albedo(cosine), sample.tabulated_albedo(cosine), 0.01);
    }
}

TEST(Bsdf, SheenAddsNoEnergy) {
    for (const float rough : {0.25f, 0.5f, 1.f}) {
        for (const float cosine : {0.05f, 0.3f, 1.f}) {
            const double albedo = Sample(0, rough, Vec3f(1), 1).integrated_albedo(cosine);
            EXPECT_LT(albedo, 1.006) << rough << " " << cosine;
            EXPECT_GT(albedo, 0.75) << rough << " " << cosine;
        }
    }
}

TEST(Bsdf, IsReciprocal) {
    std::mt19937 engine(1);
    const auto number = [&] { return std::uniform_real_distribution(0.05f, 1.f)(engine); };
    const auto direction = [&] { return glm::normalize(Vec3f{number() - 0.5f, number() - 0.5f, number()}); };
    for (int i = 0; i < 2000; ++i) {
        const Sample sample{number(), number(), Vec3f(number()), i % 2 == 0 ? 0 : number()};
        const Vec3f a = direction(), b = direction();
        ASSERT_NEAR(sample.value(a, b) / sample.value(b, a), 1, 1e-5) << i;
    }
}

}  // namespace
}  // namespace halation::scalar
