#include "render/denoise.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <halation/error.h>

#include <cmath>
#include <functional>
#include <random>

#include "core/parallel.h"

namespace halation {
namespace {

constexpr int width = 300, height = 48, samples = 16;

// What a ray finds. A grey surface reflects `albedo * light`, of which `noise` is the share left to chance.
struct Spot {
    float albedo = 0.5f;
    float light = 1;
    float noise = 1;
    Vec3f normal{0, 0, 1};
    float alpha = 1;
};
using World = std::function<Spot(float x, float y)>;

struct Shot {
    NoisyPicture noisy;
    LinearImage truth;  // The same rays without the noise.
};

Shot shoot(const World& world, int columns = width, int rows = height) {
    const LinearImage black(columns, rows);
    Shot shot{{black, black, black}, black};
    std::mt19937 random(1);
    const auto uniform = [&] { return float(random() >> 8) * 0x1p-24f; };
    for (int y = 0; y < rows; ++y) {
        for (int x = 0; x < columns; ++x) {
            double sum = 0, squares = 0;
            for (int i = 0; i < samples; ++i) {
                const Spot spot = world(x + (i + 0.5f) / samples, y + 0.5f);
                const float exact = spot.albedo * spot.light * spot.alpha, share = spot.alpha / samples;
                const double value = exact * (1 + spot.noise * (-std::log(1 - uniform()) - 1));
                sum += value;
                squares += value * value;
                shot.truth.at(x, y) += Vec4f(Vec3f(exact / samples), share);
                shot.noisy.guide_albedo.at(x, y) += Vec4f(spot.albedo * share);
                shot.noisy.guide_normal.at(x, y) += Vec4f(spot.normal * share, 0);
            }
            shot.noisy.light.at(x, y) = {Vec3f(float(sum / samples)), shot.truth.at(x, y).a};
            shot.noisy.guide_normal.at(x, y).w =
                float((squares - sum * sum / samples) / (samples - 1) / samples);
        }
    }
    return shot;
}

double mean(const LinearImage& image, int first = 0, int last = width - 1) {
    double sum = 0;
    for (int y = 0; y < image.height; ++y) {
        for (int x = first; x <= last; ++x) sum += image.at(x, y).g;
    }
    return sum / (image.height * (last - first + 1));
}

double column_mean(const LinearImage& image, int x) { return mean(image, x, x); }

double rms_difference(const LinearImage& a, const LinearImage& b) {
    double sum = 0;
    for (size_t i = 0; i < a.pixels.size(); ++i) sum += std::pow(a.pixels[i].g - b.pixels[i].g, 2);
    return std::sqrt(sum / double(a.pixels.size()));
}

Spot chequered(float x, float y) { return {.albedo = (int(x / 3) + int(y / 3)) % 2 == 0 ? 0.2f : 0.8f}; }

class Denoiser : public testing::TestWithParam<bool> {
protected:
    void SetUp() override {
        if (GetParam() && !has_oidn()) GTEST_SKIP() << "Open Image Denoise is not installed";
    }
    static LinearImage denoise(const NoisyPicture& picture) {
        return GetParam() ? denoise_oidn(picture) : denoise_builtin(picture);
    }
};

INSTANTIATE_TEST_SUITE_P(Each, Denoiser, testing::Bool(),
                         [](const auto& oidn) { return oidn.param ? "oidn" : "builtin"; });

TEST_P(Denoiser, RemovesNoiseAndKeepsTextureAndMean) {
    const Shot shot = shoot(chequered);
    const LinearImage clean = denoise(shot.noisy);
    EXPECT_LT(rms_difference(clean, shot.truth), rms_difference(shot.noisy.light, shot.truth) / 4);
    EXPECT_NEAR(mean(clean), 0.5, 0.01);
}

TEST_P(Denoiser, WorksAlikeAtAnyScale) {
    const Shot shot = shoot(chequered, 64);
    const LinearImage expected = denoise(shot.noisy);
    for (const float scale : {1e-9f, 1e9f}) {
        NoisyPicture scaled = shot.noisy;
        for (Vec4f& pixel : scaled.light.pixels) pixel *= Vec4f(Vec3f(scale), 1);
        for (Vec4f& pixel : scaled.guide_normal.pixels) pixel.w *= scale * scale;
        LinearImage clean = denoise(scaled);
        for (Vec4f& pixel : clean.pixels) pixel /= scale;
        EXPECT_LT(rms_difference(clean, expected), 1e-3) << scale;
    }
}

TEST_P(Denoiser, KeepsSilhouettesPremultiplied) {
    const Shot shot = shoot([](float x, float) { return Spot{.alpha = x < 100.5f ? 1.f : 0.f}; });
    const LinearImage clean = denoise(shot.noisy);
    EXPECT_NEAR(column_mean(clean, 99), 0.5, 0.04);
    EXPECT_NEAR(column_mean(clean, 100), 0.25, 0.03);
    EXPECT_EQ(mean(clean, 101), 0);
    for (size_t i = 0; i < clean.pixels.size(); ++i) ASSERT_EQ(clean.pixels[i].a, shot.truth.pixels[i].a);
}

TEST_P(Denoiser, GivesTheSameBitsAtAnyThreadCount) {
    const Shot shot = shoot(chequered);
    LinearImage one, several;
    with_threads(1, [&] { one = denoise(shot.noisy); });
    with_threads(3, [&] { several = denoise(shot.noisy); });
    EXPECT_TRUE(one.pixels == several.pixels);
}

TEST(BuiltinDenoiser, TakesPicturesSmallerThanItsKernel) {
    for (const auto& [columns, rows] : {std::pair{1, 1}, {1, 20}, {20, 1}, {3, 5}}) {
        const LinearImage clean =
            denoise_builtin(shoot([](float, float) { return Spot{.noise = 0}; }, columns, rows).noisy);
        ASSERT_EQ(clean.pixels.size(), size_t(columns * rows));
        for (const Vec4f& pixel : clean.pixels) EXPECT_NEAR(pixel.g, 0.5, 1e-5) << columns << " x " << rows;
    }
}

TEST(BuiltinDenoiser, LeavesANoiseFreePictureAlone) {
    Shot shot = shoot([](float, float) { return Spot{.noise = 0}; });
    std::mt19937 random(2);
    for (Vec4f& pixel : shot.noisy.light.pixels) pixel.g = float(random() % 1000) / 1000;
    EXPECT_LT(rms_difference(denoise_builtin(shot.noisy), shot.noisy.light), 1e-5);
}

TEST(BuiltinDenoiser, KeepsACreaseThatIsFainterThanTheNoise) {
    const Shot shot =
        shoot([](float x, float) { return x < 100 ? Spot{} : Spot{.light = 1.2f, .normal = {1, 0, 0}}; });
    const LinearImage clean = denoise_builtin(shot.noisy);
    EXPECT_NEAR(column_mean(clean, 99), 0.5, 0.02);
    EXPECT_NEAR(column_mean(clean, 100), 0.6, 0.02);
}

TEST(BuiltinDenoiser, DoesNotSmearAnEmitterThatNoGuideShows) {
    const Shot shot =
        shoot([](float x, float) { return x < 100.125f ? Spot{.light = 1000, .noise = 0} : Spot{}; });
    const LinearImage clean = denoise_builtin(shot.noisy);
    EXPECT_NEAR(column_mean(clean, 99), 500, 0.1);
    EXPECT_NEAR(column_mean(clean, 100), 500 * 0.125 + 0.5 * 0.875, 0.1);
    EXPECT_NEAR(mean(clean, 101, 104), 0.5, 0.03);
}

TEST(BuiltinDenoiser, SpreadsAFireflyWithoutLosingItsLight) {
    Shot shot = shoot([](float, float) { return Spot{}; });
    const double before = mean(denoise_builtin(shot.noisy));
    // One stray sample makes the deviation of a pixel's mean as large as what it adds.
    constexpr float firefly = 50;
    shot.noisy.light.at(150, 24) += Vec4f(Vec3f(firefly), 0);
    shot.noisy.guide_normal.at(150, 24).w += firefly * firefly;
    const LinearImage clean = denoise_builtin(shot.noisy);
    EXPECT_LT(clean.at(150, 24).g, 0.7);
    EXPECT_NEAR((mean(clean) - before) * width * height, firefly, 0.15 * firefly);
}

TEST(Oidn, SaysHowToGetItWhenAbsent) {
    if (has_oidn()) GTEST_SKIP() << "Open Image Denoise is installed";
    EXPECT_THAT([] { return denoise_oidn(shoot(chequered, 1, 1).noisy); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("conda-forge's openimagedenoise")));
}

}  // namespace
}  // namespace halation
