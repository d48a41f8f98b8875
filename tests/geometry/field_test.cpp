// Dual numbers, formulas and the values of fields.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <halation/dual.h>

#include <algorithm>
#include <numbers>
#include <random>

#include "geometry/field/compile.h"
#include "geometry/field/evaluate.h"
#include "support/fields.h"

namespace halation {
namespace {

using testing::HasSubstr;

FieldValue value_at(const Field& field, const Vec3f& point) { return evaluate(field, {&point, 1})[0]; }

std::vector<Vec3f> random_points(int count, float reach) {
    std::mt19937 engine(1);
    std::uniform_real_distribution<float> any(-reach, reach);
    std::vector<Vec3f> points(count);
    for (Vec3f& point : points) point = Vec3f{any(engine), any(engine), any(engine)};
    return points;
}

std::string refusal(const Field& field) {
    try {
        check(field);
    } catch (const std::invalid_argument& error) {
        return error.what();
    }
    return "no refusal";
}

TEST(Dual, SlopesAreThoseOfCalculus) {
    using D = Dual<double, 2>;
    const D x = D::variable(3, 0), y = D::variable(4, 1);
    const auto expect = [](const D& found, double value, double by_x, double by_y) {
        EXPECT_NEAR(found.value, value, 1e-12);
        EXPECT_NEAR(found.slopes[0], by_x, 1e-12);
        EXPECT_NEAR(found.slopes[1], by_y, 1e-12);
    };
    expect(sqrt(x * x + y * y), 5, 0.6, 0.8);
    expect(2 * x / y - 1, 0.5, 0.5, -0.375);
    expect(atan2(y, x), std::atan2(4, 3), -0.16, 0.12);
    expect(exp(log(x) * y), 81, 108, 81 * std::log(3));
    expect(pow(y, 1.5) + abs(-x) * 0.5, 9.5, 0.5, 3);
    expect(sin(x) * cos(y), std::sin(3) * std::cos(4), std::cos(3) * std::cos(4), -std::sin(3) * std::sin(4));
    expect(tan(min(x, y)) + floor(y), std::tan(3) + 4, 1 + std::pow(std::tan(3), 2), 0);
    expect(sqrt(x - 3), 0, 0, 0);
}

TEST(Formula, MeansWhatItDoesOnPaper) {
    const double x = 0.5, y = -0.75, z = 2, pi = std::numbers::pi;
    const std::pair<const char*, double> cases[] = {
        {"x^2 + y**2 + z² = 1", x * x + y * y + z * z - 1},
        {"-x^2 - 2^-z + 2^z^3 / 256", -0.25 - 0.25 + 1},
        {"2x(y + 1) - 3 xyz + x^2y + xsin(y)", 0.25 + 2.25 - 0.1875 + x * std::sin(y)},
        {"z - x - y > z / x / 4", 1 - 2.25},
        {" SIN(Pi X)\t× 1e-1 − .5\r\n", -0.4},
        {"|y - |x|| + 2|y| + [z]", 1.25 + 1.5 + 2},
        {"min(x, y, z) + max(x, z) + hypot(2z, 3, 12)", y + z + 13},
        {"y^(2/3) + cbrt(y) + z^x + pow(z, -3)", std::cbrt(y * y) + std::cbrt(y) + std::sqrt(2) + 0.125},
        {"tan(x) + asin(x) + 2acos(y) + atan(z) + atan2(y, -x)",
         std::tan(x) + pi / 6 + 2 * std::acos(y) + std::atan(z) + std::atan2(y, -x)},
        {"sinh(x) + cosh(y) + tanh(z) + e^y + ln(z) + log2(z) + log10(50z)",
         std::sinh(x) + std::cosh(y) + std::tanh(z) + std::exp(y) + std::log(z) + 3},
        {"floor(y) + ceil(x) + round(y) + fract(y) + y % 2 + sign(y) + clamp(z, 0, 1)", -1 + 0.25 + 1.25},
    };
    for (const auto& [text, expected] : cases)
        EXPECT_NEAR(value_at(formula(text, 100), {x, y, z}).value, expected, 1e-5) << text;
    for (const char* undefined :
         {"sqrt(y) - 9", "log(y) - 9", "asin(z) - 9", "y^0.3 - 9", "(z - 2) / (z - 2) - 9"})
        EXPECT_GT(value_at(formula(undefined, 100), {x, y, z}).value, 0) << undefined;
}

TEST(Formula, ARefusalGivesTheColumnAndTheCause) {
    const std::pair<std::string, const char*> cases[] = {
        {"1 + sine(x)", "text: column 5: there is no function \"sine\"; did you mean \"sin\"?"},
        {"x² + r", "column 6: there is no variable \"r\""},
        {"(x + 1", "column 7: expected \")\", but the formula ends"},
        {"1/2x", "column 4: is this part of the divisor?"},
        {"e^2x", "column 4: is this part of the exponent?"},
        {"x 2", "column 3: expected an operator"},
        {"x = y = z", "column 7"},
        {"sin x", "column 5: expected \"(\" after sin"},
        {"atan2(x)", "atan2 takes 2 arguments, not 1"},
        {"x / (1 - 1)", "column 3: this divides by zero"},
        {"x + sqrt(-1)", "column 5: this is not defined for -1"},
        {"x $ y", "column 3: \"$\" has no meaning"},
        {"", "column 1: expected a number"},
        {"2pi", "does not depend on x, y or z"},
        {std::string(5000, '(') + "x", "nested too deeply"},
        {"tan(tan(tan(tan(tan(tan(tan(tan(tan(tan(tan(tan(x))))))))))))", "more than 4096 steps"},
    };
    for (const auto& [text, message] : cases) EXPECT_THAT(refusal(formula(text)), HasSubstr(message));
}

TEST(Field, ARefusalNamesTheMember) {
    EXPECT_EQ(refusal(united({{}, united({{}, {}, {shape::Sphere{-1}}})})),
              "of[1].of[2].radius: must be more than 0, not -1");
    EXPECT_THAT(refusal({shape::Torus{1, NAN}}), HasSubstr("tube_radius"));
    EXPECT_THAT(refusal({shape::Menger{30}}), HasSubstr("iterations: must be from 0 to 8"));
    EXPECT_THAT(refusal({shape::Heights{3, 3, {0, 1}}}), HasSubstr("values"));
    EXPECT_THAT(refusal({shape::Sphere{}, scaling({1, 0, 1})}), HasSubstr("transform"));
    EXPECT_THAT(refusal(intersected({{shape::Plane{}}, {shape::Plane{}, rotation({1, 0, 0}, 1)}})),
                HasSubstr("no end"));
    Field deep;
    for (int i = 0; i < 300; ++i) deep = united({std::move(deep)});
    EXPECT_THAT(refusal(deep), HasSubstr("nested more than 256 deep"));
}

TEST(Field, PrimitivesGiveTheirDistances) {
    const std::tuple<Shape, Vec3f, double> cases[] = {
        {shape::Sphere{2}, {3, 4, 0}, 3},
        {shape::Box{{2, 4, 6}}, {4, 6, 0}, 5},
        {shape::Box{{2, 2, 2}, 0.5}, {3.5, 4.5, 0}, 4.5},
        {shape::Cylinder{1, 2}, {0, 5, 4}, 5},
        {shape::Cylinder{1, 2}, {0, 0.75, 0}, -0.25},
        {shape::Cone{3, 4}, {0, 5, 0}, 3},
        {shape::Cone{3, 4}, {3, 2, 0}, 2.4},
        {shape::Cone{3, 4}, {0, -3, 2}, 1},
        {shape::Torus{2, 0.5}, {0, 4, 5}, 4.5},
        {shape::Capsule{1, 4}, {3, 5, 0}, 4},
        {shape::Menger{1}, {0, 0, 0.4}, 1 / 6.},
    };
    for (const auto& [shape, point, distance] : cases)
        EXPECT_NEAR(value_at({shape}, point).value, distance, 1e-5) << shape.index();
}

TEST(Field, FractalsHoldThePointsWhoseOrbitsStay) {
    int inside = 0;
    const std::vector<Vec3f> points = random_points(1000, 1);
    const auto julia = evaluate({shape::Julia{}}, points);
    for (const double power : {8.0, 3.5}) {
        const auto bulb = evaluate({shape::Mandelbulb{power, 8}}, points);
        for (size_t i = 0; i < points.size(); ++i) {
            Vec3d p = points[i];
            for (int n = 0; n < 8 && length(p) < 100; ++n) {
                const double tilt = power * std::acos(p.y / length(p)), turn = power * std::atan2(p.x, p.z);
                p = std::pow(length(p), power) * Vec3d(std::sin(tilt) * std::sin(turn), std::cos(tilt),
                                                       std::sin(tilt) * std::cos(turn)) +
                    Vec3d(points[i]);
            }
            Quat q(points[i].x, points[i].y, points[i].z, 0);
            for (int n = 0; n < 10 && length(q) < 100; ++n) q = q * q + Quat(-0.2, 0.6, 0.2, 0.2);
            // What escapes may still be within the coat.
            EXPECT_TRUE(length(p) < 1 ? bulb[i].value < 0 : bulb[i].value > -1.1e-3) << i;
            EXPECT_TRUE(length(q) < 1 ? julia[i].value < 0 : julia[i].value > -1.1e-3) << i;
            inside += length(p) < 1 && length(q) < 1 ? 1 : 0;
        }
    }
    EXPECT_GT(inside, 50);
}

TEST(Field, GradientsAreThoseOfFiniteDifferences) {
    constexpr float step = 2e-4f;
    std::vector<Vec3f> points;
    for (const Vec3f& p : random_points(200, 0.6f)) {
        points.push_back(p);
        for (int i = 0; i < 6; ++i) points.push_back(p + glm::mat3(i < 3 ? step : -step)[i % 3]);
    }
    for (int n = 0; const Field& field : sample_fields()) {
        const auto values = evaluate(field, points);
        int agree = 0;
        for (const FieldValue* v = values.data(); v != values.data() + values.size(); v += 7) {
            const Vec3f slope =
                Vec3f(v[1].value - v[4].value, v[2].value - v[5].value, v[3].value - v[6].value) / (2 * step);
            agree += distance(slope, v->gradient) < 0.01 * std::max(length(slope), 1.f) ? 1 : 0;
        }
        EXPECT_GE(agree, 192) << "field " << n;  // Some points straddle a crease.
        ++n;
    }
}

TEST(Field, RangesAndBoundsHoldAllOfTheSolid) {
    const std::vector<Vec3f> points = random_points(1500, 0.7f);
    for (int n = 0; const Field& field : sample_fields()) {
        const CompiledField compiled = compile(field);
        const auto values = evaluate(field, points);
        int decided = 0;
        for (size_t i = 1; i < points.size(); ++i) {
            const Vec3f half = Vec3f(0.3f, 0.1f, 0.2f) / float(1 << i % 6),
                        middle = points[i] + half * points[i - 1] / 0.7f;
            const scalar::Interval range =
                scalar::field_range(compiled.data(), scalar::splat(middle), scalar::splat(half));
            const bool inside = values[i].value < 0;
            ASSERT_TRUE(inside ? range.low < 1e-5f : range.high > -1e-5f) << "field " << n << ", point " << i;
            ASSERT_TRUE(!inside ||
                        clamp(Vec3d(points[i]), compiled.bounds.min, compiled.bounds.max) == Vec3d(points[i]))
                << n;
            decided += range.holds_zero() ? 0 : 1;
        }
        EXPECT_GT(decided, 500) << "field " << n;
        ++n;
    }
}

TEST(Field, ACutShowsItsCuttersPartAndABlendFillsTheGap) {
    const Field cut = subtracted({at({}, shape::Box{}, 4), at({0.5, 0, 0}, shape::Sphere{0.25}, 7)});
    EXPECT_EQ(value_at(cut, {0.25, 0, 0}).part, 7U);
    EXPECT_EQ(value_at(cut, {0.25, 0, 0}).gradient, Vec3f(1, 0, 0));
    EXPECT_EQ(value_at(cut, {0, 0.5, 0}).part, 4U);
    // Each is 0.1 away, and a tie is lowered by a quarter of the blend.
    EXPECT_NEAR(value_at(united({at({-0.6, 0, 0}, {}), at({0.6, 0, 0}, {})}, 0.6), {}).value, -0.05, 1e-6);
}

}  // namespace
}  // namespace halation
