// Linear colours: their luminance, their gamut and their white.
#include <halation/color.h>

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "color/formulas.h"

namespace halation {

double luminance_of(const Vec3d& linear) {
    return color_formulas::xyz_from_linear<double>({linear.r, linear.g, linear.b})[1];
}

Vec3d fit_to_gamut(const Vec3d& linear, double most) {
    const double grey = luminance_of(linear);
    if (grey <= 0 || grey >= most) return Vec3d(std::clamp(grey, 0.0, most));
    double kept = 1;
    for (int i = 0; i < 3; ++i) {
        const double edge = std::clamp(linear[i], 0.0, most);
        if (edge != linear[i]) kept = std::min(kept, (edge - grey) / (linear[i] - grey));
    }
    return kept == 1 ? linear : clamp(grey + (linear - grey) * kept, 0.0, most);
}

// Lam 1985, without its power on the blue response, as in the ICC's profiles: each of three sharpened cone
// responses is scaled on its own.
Mat3d white_balance_matrix(const Vec3d& white) {
    const Mat3d bradford =
        transpose(Mat3d(0.8951, 0.2664, -0.1614, -0.7502, 1.7135, 0.0367, 0.0389, -0.0685, 1.0296));
    Mat3d to_cones(1);
    for (int i = 0; i < 3; ++i)
        to_cones[i] = bradford * convert_color(to_cones[i], ColorSpace::linear, ColorSpace::xyz);
    const double grey = luminance_of(white);
    const Vec3d seen = to_cones * (white / grey), wanted = to_cones * Vec3d(1);
    if (!(grey > 0) || !all(greaterThan(seen, Vec3d(0)))) {
        throw std::invalid_argument(fmt::format(
            "white-balance must be the colour of some light, not {:g},{:g},{:g}", white.r, white.g, white.b));
    }
    Mat3d gains(1);
    for (int i = 0; i < 3; ++i) gains[i][i] = wanted[i] / seen[i];
    return inverse(to_cones) * gains * to_cones;
}

}  // namespace halation
