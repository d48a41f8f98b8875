#include "color/spaces.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <sstream>

#include "core/parallel.h"

namespace halation {
namespace {

using enum ColorSpace;

// Worked out from the definitions; colour-science 0.4.3 agrees. Each colour has three lines:
// R G B, X Y Z, x y, L a b; then u v, and Y Pb Pr twice; then H S V, S L, C M Y K.
constexpr const char* known_colors = R"(
    1 1 1   0.950456 1 1.089058   0.3127 0.329   100 0 0
        0 0   1 0 0   1 0 0
        0 0 1   0 1   0 0 0 0
    1 0 0   0.412391 0.212639 0.019331   0.64 0.33   53.237116 80.090114 67.203264
        175.009822 37.765094   0.299 -0.168736 0.5   0.2126 -0.114572 0.5
        0 1 1   1 0.5   0 1 1 0
    0 1 0   0.357584 0.715169 0.119195   0.3 0.6   87.735519 -86.181597 83.18662
        -83.06712 107.418111   0.587 -0.331264 -0.418688   0.7152 -0.385428 -0.454153
        120 1 1   1 0.5   1 0 1 0
    0 0 1   0.180481 0.072192 0.950532   0.15 0.06   32.300873 79.19527 -107.855466
        -9.402407 -130.351089   0.114 0.5 -0.081312   0.0722 0.5 -0.045847
        240 1 1   1 0.5   1 1 0 0
    0 1 1   0.538065 0.787361 1.069727   0.224647 0.328731   91.114752 -48.078888 -14.128985
        -70.46438 -15.205397   0.701 0.168736 -0.5   0.7874 0.114572 -0.5
        180 1 1   1 0.5   1 0 0 0
    1 0 1   0.592872 0.284831 0.969863   0.320893 0.154166   60.322731 98.237444 -60.82891
        84.055602 -108.696365   0.413 0.331264 0.418688   0.2848 0.385428 0.454153
        300 1 1   1 0.5   0 1 0 0
    1 1 0   0.769975 0.927808 0.138526   0.419306 0.505257   97.138559 -21.559971 94.48384
        7.704219 106.808111   0.886 -0.5 0.081312   0.9278 -0.5 0.045847
        60 1 1   1 0.5   0 0 1 0
    0.5 0.5 0.5   0.203437 0.214041 0.233103   0.3127 0.329   53.388965 0 0
        0 0   0.5 0 0   0.5 0 0
        0 0 0.5   0 0.5   0 0 0 0.5
    1 0.5 0   0.488929 0.365715 0.044843   0.543564 0.406581   66.954266 43.066366 73.961526
        106.448233 61.31859   0.5925 -0.334368 0.290656   0.5702 -0.307286 0.272924
        30 1 1   1 0.5   0 0.5 1 0
    0.2 0.4 0.6   0.118655 0.125059 0.319266   0.210763 0.222138   42.009163 -0.145938 -32.845134
        -20.24415 -47.559332   0.363 0.133747 -0.116262   0.37192 0.122914 -0.109169
        210 0.666667 0.6   0.5 0.4   0.666667 0.333333 0 0.4
    0.8 0.3 0.5   0.313832 0.196228 0.223855   0.427614 0.267371   51.407984 55.036252 -1.811963
        81.325067 -12.569399   0.4723 0.015632 0.233738   0.42074 0.042714 0.240831
        336 0.625 0.8   0.555556 0.55   0 0.625 0.375 0.2
    0.02 0.03 0.01   0.001608 0.002046 0.001042   0.342468 0.435576   1.847826 -1.376115 1.695225
        -0.389085 1.23621   0.02473 -0.008313 -0.003374   0.02643 -0.008854 -0.004083
        90 0.666667 0.03   0.5 0.02   0.333333 0 0.666667 0.97
)";

TEST(ColorSpaces, MatchKnownValues) {
    const std::pair<ColorSpace, std::vector<int>> columns[]{
        {xyz, {3, 4, 5}},    {xyy, {6, 7, 4}},      {lab, {8, 9, 10}},
        {luv, {8, 11, 12}},  {ypbpr, {13, 14, 15}}, {ypbpr709, {16, 17, 18}},
        {hsv, {19, 20, 21}}, {hsl, {19, 22, 23}},   {cmyk, {24, 25, 26, 27}}};
    std::istringstream table(known_colors);
    for (int number = 0; number < 12; ++number) {
        std::array<double, 28> row{};
        for (double& value : row) ASSERT_TRUE(table >> value);
        const Vec4d color(row[0], row[1], row[2], 0);
        EXPECT_EQ(convert_color(Vec3d(color), srgb, cmy), 1. - Vec3d(color));
        for (const auto& [space, places] : columns) {
            SCOPED_TRACE(testing::Message() << color_space_names[size_t(space)] << ", row " << number);
            Vec4d expected(0);
            for (size_t i = 0; i < places.size(); ++i) expected[int(i)] = row[places[i]];
            EXPECT_LT(distance(convert_color(color, srgb, space), expected), 2e-6);
            EXPECT_LT(distance(convert_color(expected, space, srgb), color), 1e-4);  // The table is rounded.
        }
    }
}

template <class T>
std::vector<T> random_colors(size_t count, double low = 0, double high = 1) {
    std::mt19937 random(5);
    std::vector<T> values(3 * count);
    for (T& value : values) value = T(std::uniform_real_distribution(low, high)(random));
    return values;
}

template <class T>
std::vector<T> along(const ColorTree<T>& tree, const std::vector<T>& in, ColorSpace source,
                     ColorSpace target) {
    std::vector<T> out(in.size() / channels_of(source) * channels_of(target));
    convert_along<T, T>(tree, in, out, {source, target});
    return out;
}

template <class T>
void expect_round_trips(const ColorTree<T>& tree, double tolerance) {
    const std::vector<T> start = random_colors<T>(291);
    for (size_t i = 0; i < tree.size(); ++i) {
        for (size_t j = 0; j < tree.size(); ++j) {
            const auto first = ColorSpace(i), second = ColorSpace(j);
            const auto back =
                along(tree, along(tree, along(tree, start, srgb, first), first, second), second, srgb);
            for (size_t k = 0; k < start.size(); ++k)
                ASSERT_NEAR(back[k], start[k], tolerance)
                    << color_space_names[i] << " to " << color_space_names[j];
        }
    }
}

TEST(ColorSpaces, EveryPairComesBackOnEveryInstructionSet) {
    for (const auto& [name, kernels] : instruction_sets<ColorKernels>()) {
        SCOPED_TRACE(name);
        expect_round_trips(kernels->doubles, 1e-12);
        expect_round_trips(kernels->floats, 5e-5);  // Near 0, sRGB multiplies an error by 13.
    }
}

template <class T>
void expect_exact_powers(const ColorTree<T>& tree, double tolerance) {
    std::vector<T> values = random_colors<T>(4000, -9, 9);
    for (T& value : values) value = std::exp(value);
    const auto decoded = along(tree, values, srgb, linear), encoded = along(tree, values, linear, srgb);
    const auto lightness = along(tree, values, xyz, lab);
    for (size_t i = 0; i < values.size(); ++i) {
        const double x = values[i];
        ASSERT_NEAR(decoded[i] / (x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4)), 1,
                    tolerance)
            << x;
        ASSERT_NEAR(encoded[i] / (x <= 0.0031308 ? x * 12.92 : 1.055 * std::pow(x, 1 / 2.4) - 0.055), 1,
                    tolerance)
            << x;
        if (i % 3 != 1) continue;
        ASSERT_NEAR(lightness[i - 1] / (x <= 216 / 24389. ? 24389 / 27. * x : 116 * std::cbrt(x) - 16), 1,
                    tolerance)
            << x;
    }
    const std::vector<T> white{1, 1, 1}, black{0, 0, 0}, blinding(3, std::numeric_limits<T>::infinity());
    EXPECT_EQ(along(tree, blinding, srgb, linear), blinding);
    EXPECT_EQ(along(tree, blinding, linear, srgb), blinding);
    EXPECT_EQ(along(tree, white, srgb, linear), white);
    EXPECT_EQ(along(tree, white, linear, srgb), white);
    for (const ColorSpace space : {xyy, lab, luv, hsv, hsl, cmyk})
        EXPECT_EQ(along(tree, along(tree, black, srgb, space), space, srgb), black);
}

TEST(ColorSpaces, PowersMatchTheStandardLibrarys) {
    for (const auto& [name, kernels] : instruction_sets<ColorKernels>()) {
        SCOPED_TRACE(name);
        expect_exact_powers(kernels->doubles, 2e-14);
        expect_exact_powers(kernels->floats, 4e-6);
    }
}

TEST(ColorSpaces, ColorsOutsideTheGamutComeBack) {
    const Vec3d color(1.4, -0.2, 0.3);
    for (const ColorSpace space : {linear, xyz, xyy, lab, luv, hsv, cmy, ypbpr})
        EXPECT_LT(distance(convert_color(convert_color(color, srgb, space), space, srgb), color), 1e-12);
    EXPECT_LT(distance(convert_color(Vec3d(-120, 1, 1), hsv, srgb), Vec3d(0, 0, 1)), 1e-12);
}

TEST(ColorSpaces, NeitherThreadsNorPlaceNorAlphaChangeAColor) {
    const std::vector<float> in = random_colors<float>(40'004);
    std::vector<float> one(in.size()), many = in;
    with_threads(1, [&] { convert_colors(in, one, {srgb, lab}); });
    with_threads(3, [&] { convert_colors(many, many, {srgb, lab}); });
    EXPECT_EQ(one, many);
    EXPECT_EQ(convert_color(Vec3f(in[300], in[301], in[302]), srgb, lab),
              Vec3f(one[300], one[301], one[302]));
    convert_colors(in, many, {srgb, lab, true});
    for (size_t i = 3; i < in.size(); i += 4) ASSERT_EQ(many[i], in[i]);
    EXPECT_EQ(many[301], one[301]);
}

TEST(ColorSpaces, TakeBytesAndRefuseUnevenSpans) {
    const std::vector<uint8_t> bytes{255, 0, 0, 51};
    std::vector<float> inks(5);
    convert_colors(bytes, inks, {srgb, cmyk, true});
    EXPECT_EQ(inks, (std::vector<float>{0, 1, 1, 0, 0.2f}));
    EXPECT_THROW(convert_colors(bytes, inks, {srgb, cmyk}), std::invalid_argument);
    EXPECT_THROW((void)convert_color(Vec3d(1), srgb, cmyk), std::invalid_argument);
}

TEST(Gamut, FittingKeepsLuminanceAndStopsAtTheEdge) {
    const std::vector<double> values = random_colors<double>(500, -0.3, 1.3);
    for (size_t i = 0; i < values.size(); i += 3) {
        const Vec3d color(values[i], values[i + 1], values[i + 2]), fitted = fit_to_gamut(color, 1);
        EXPECT_NEAR(luminance_of(fitted), std::clamp(luminance_of(color), 0., 1.), 1e-12);
        EXPECT_EQ(fitted, clamp(fitted, 0., 1.));
        EXPECT_EQ(fitted == color, color == clamp(color, 0., 1.));
        const Vec3d room = min(fitted, 1. - fitted);
        EXPECT_TRUE(fitted == color || std::min({room.x, room.y, room.z}) < 1e-12);
    }
}

TEST(WhiteBalance, TakesD50ToD65AsPublished) {
    const auto to_linear = [](const Vec3d& color) { return convert_color(color, xyz, linear); };
    const Vec3d d50 = to_linear({0.96422, 1, 0.82521});
    const Mat3d balance = white_balance_matrix(d50 * 7.);
    EXPECT_LT(distance(balance * d50, Vec3d(1)), 1e-12);
    // The columns of Lindbloom's Bradford matrix, whose D65 is rounded differently.
    const Mat3d published(0.9555766, -0.0282895, 0.0122982, -0.0230393, 1.0099416, -0.0204830, 0.0631636,
                          0.0210077, 1.3299098);
    for (int i = 0; i < 3; ++i)
        EXPECT_LT(distance(convert_color(balance * to_linear(Mat3d(1)[i]), linear, xyz), published[i]), 5e-4);
    EXPECT_THROW((void)white_balance_matrix(Vec3d(0)), std::invalid_argument);
}

}  // namespace
}  // namespace halation
