#include <halation/color.h>

#include <gtest/gtest.h>

#include <numbers>

namespace halation {
namespace {

void expect_chromaticity(const Vec3d& color, double x, double y) {
    const Vec3d found = convert_color(color, ColorSpace::xyz, ColorSpace::xyy);
    EXPECT_NEAR(found.x, x, 1e-4);
    EXPECT_NEAR(found.y, y, 1e-4);
}

Spectrum line_at(double nanometres) {
    return {{nanometres - 0.01, nanometres, nanometres + 0.01}, {0, 100, 0}};
}

TEST(Spectra, StandardLightsHaveTheirChromaticities) {
    const Vec3d white = xyz_of({{500, 600}, {1, 1}}, SpectrumKind::reflectance);
    expect_chromaticity(white, 0.31273, 0.32902);
    EXPECT_NEAR(white.y, 1, 1e-12);
    const Vec3d flat = xyz_of({{360, 780}, {1, 1}}, SpectrumKind::emission);
    expect_chromaticity(flat, 0.33331, 0.33329);
    EXPECT_NEAR(flat.y / 683, 106.857, 1e-3);
    // Illuminant A is defined with an older value of the second radiation constant.
    const Kelvin tungsten{2848 * 1.438777 / 1.435};
    expect_chromaticity(xyz_of(black_body(tungsten), SpectrumKind::emission), 0.44757, 0.40744);
    expect_chromaticity(convert_color(color_of(tungsten), ColorSpace::linear, ColorSpace::xyz), 0.44757,
                        0.40744);
}

TEST(Spectra, ALineNarrowerThanTheTablesRowsCounts) {
    expect_chromaticity(xyz_of(line_at(650), SpectrumKind::emission), 0.7260, 0.2740);
    expect_chromaticity(xyz_of(line_at(530), SpectrumKind::emission), 0.1547, 0.8059);
    expect_chromaticity(xyz_of(line_at(450), SpectrumKind::emission), 0.1566, 0.0177);
    EXPECT_NEAR(xyz_of(line_at(555.4), SpectrumKind::emission).y, 683, 0.1);
    EXPECT_NEAR(efficacy_of(line_at(555)), 683, 0.01);
}

TEST(Spectra, BlackBodiesAreAsBrightAsTheyShouldBe) {
    // Until 1979, freezing platinum defined the candela: 60 to the square centimetre.
    EXPECT_NEAR(xyz_of(black_body({2042}), SpectrumKind::emission).y, 600'000, 12'000);
    // The sun's surface sends out sigma T^4, and is near the best that any temperature does: 95 lm/W.
    const Kelvin sun{5772};
    const double lumens = std::numbers::pi * xyz_of(black_body(sun), SpectrumKind::emission).y;
    EXPECT_NEAR(efficacy_of(sun), lumens / (5.670374419e-8 * std::pow(5772, 4)), 1e-5);
    EXPECT_NEAR(efficacy_of(Kelvin{6600}), 95, 1);
    for (int i = 0; i <= 16; ++i) {
        const double degrees = std::lerp(Kelvin::least, Kelvin::most, std::pow(i / 16.0, 3));
        const Vec3d color = color_of({degrees});
        EXPECT_NEAR(luminance_of(color), 1, 1e-12) << degrees;
        EXPECT_EQ(color, max(color, 0.)) << degrees;
    }
}

TEST(Spectra, BadOnesAreRefused) {
    for (const Spectrum& bad : {Spectrum{{500}, {1}}, Spectrum{{600, 500}, {1, 1}}, Spectrum{{500, 600}, {1}},
                                Spectrum{{NAN, 600}, {1, 1}}})
        EXPECT_THROW((void)xyz_of(bad, SpectrumKind::emission), std::invalid_argument);
    EXPECT_THROW((void)color_of({20}), std::invalid_argument);
}

}  // namespace
}  // namespace halation
