#include "color/difference.h"

#include <cmath>
#include <complex>

#include "color/formulas.h"

// Equation numbers are those of Sharma, Wu and Dalal 2005, "The CIEDE2000 Color-Difference Formula".
// A hue is kept as a complex number of length 1. Its powers then give the cosines of its multiples, and no
// angle has to be wrapped.
namespace halation {
namespace {

using Complex = std::complex<double>;

constexpr double square(double x) { return x * x; }
double modulus(Complex z) { return std::sqrt(std::norm(z)); }
Complex turn(double degrees) { return {std::cos(glm::radians(degrees)), std::sin(glm::radians(degrees))}; }

// From 0 for grey to 1 for a strong colour; in (4) and (17).
double vividness(double chroma) {
    const auto seventh_power = [](double x) { return square(x * x * x) * x; };
    return std::sqrt(seventh_power(chroma) / (seventh_power(chroma) + seventh_power(25)));
}

// Half of the shorter way round from one hue to another (10). Between opposite hues, the way that does not
// pass 0 degrees is taken.
Complex half_way(Complex from, Complex to) {
    const Complex step = to * conj(from);
    if (step.real() < 0 && std::abs(step.imag()) < 1e-12)
        return {0, from.imag() > 0 || (from.imag() == 0 && from.real() > 0) ? 1. : -1.};
    return (1. + step) / modulus(1. + step);
}

// (15)
double hue_weight(Complex hue) {
    const Complex twice = hue * hue;
    return 1 - 0.17 * (hue * turn(-30)).real() + 0.24 * twice.real() + 0.32 * (twice * hue * turn(6)).real() -
           0.20 * (twice * twice * turn(-63)).real();
}

// The tilt of the ellipses of equal difference, among the blues; (16), (17) and (21).
double rotation_term(Complex hue, double chroma) {
    if (hue.imag() >= 0) return 0;  // From 0 to 180 degrees it is about a millionth at most.
    const double degrees = 360 + glm::degrees(arg(hue));
    return -2 * vividness(chroma) * std::sin(glm::radians(60 * std::exp(-square((degrees - 275) / 25))));
}

}  // namespace

Vec3d to_lab(const Vec3d& linear) {
    using namespace color_formulas;
    const auto [lightness, a, b] = lab_from_xyz(xyz_from_linear<double>({linear.r, linear.g, linear.b}));
    return {lightness, a, b};
}

double ciede2000(const Vec3d& first, const Vec3d& second) {
    // Near grey, the a* axis is stretched; (2) to (7).
    const double stretch =
        1.5 - 0.5 * vividness((modulus({first.y, first.z}) + modulus({second.y, second.z})) / 2);
    const Complex color1(stretch * first.y, first.z), color2(stretch * second.y, second.z);
    const double chroma1 = modulus(color1), chroma2 = modulus(color2), mean_chroma = (chroma1 + chroma2) / 2;

    // Each difference, over how much of it goes unnoticed there; (18) to (20).
    const double from_mid_grey = square((first.x + second.x) / 2 - 50);
    const double lightness =
        (second.x - first.x) / (1 + 0.015 * from_mid_grey / std::sqrt(20 + from_mid_grey));
    const double chroma = (chroma2 - chroma1) / (1 + 0.045 * mean_chroma);
    if (chroma1 * chroma2 == 0) return std::sqrt(square(lightness) + square(chroma));

    const Complex half = half_way(color1 / chroma1, color2 / chroma2), mean_hue = color1 / chroma1 * half;
    const double hue =
        2 * std::sqrt(chroma1 * chroma2) * half.imag() / (1 + 0.015 * mean_chroma * hue_weight(mean_hue));
    return std::sqrt(square(lightness) + square(chroma) + square(hue) +
                     rotation_term(mean_hue, mean_chroma) * chroma * hue);
}

}  // namespace halation
