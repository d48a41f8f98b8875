#pragma once

// Each colour space in terms of its neighbour. `V` is a double, or the lanes of color/channel.h.
#include <algorithm>
#include <array>
#include <cmath>

namespace halation::color_formulas {

using std::floor, std::max, std::min;

inline double select(bool condition, double yes, double no) { return condition ? yes : no; }
inline double cube_root(double x) { return std::cbrt(x); }
inline double power_12_over_5(double x) { return std::pow(x, 2.4); }
inline double power_5_over_12(double x) { return std::pow(x, 1 / 2.4); }

template <class V>
using Three = std::array<V, 3>;

// `otherwise` where there is nothing to divide by.
template <class V>
V ratio(V above, V below, double otherwise = 0) {
    return select(below == 0., V(otherwise), above / below);
}

// IEC 61966-2-1, arranged so that 1 stays exactly 1. The straight part goes on below 0.
template <class V>
V decoded_srgb(V encoded) {
    return select(encoded <= 0.04045, encoded * (1 / 12.92),
                  power_12_over_5((encoded - 1.) * (1 / 1.055) + 1.));
}

template <class V>
V encoded_srgb(V linear) {
    return select(linear <= 0.0031308, linear * 12.92, (power_5_over_12(linear) - 1.) * 1.055 + 1.);
}

inline constexpr double white_x = 0.3127, white_y = 0.3290;
inline constexpr Three<double> white_xyz{white_x / white_y, 1, (1 - white_x - white_y) / white_y};

// The matrices follow from that white and Rec. 709's primaries. They act on the difference from grey, so that
// greys stay exactly neutral.
template <class V>
Three<V> xyz_from_linear(Three<V> color) {
    const V grey = color[1], red = color[0] - grey, blue = color[2] - grey;
    return {grey * white_xyz[0] + red * 0.4123907992659595 + blue * 0.1804807884018343,
            grey + red * 0.21263900587151036 + blue * 0.07219231536073371,
            grey * white_xyz[2] + red * 0.01933081871559185 + blue * 0.9505321522496606};
}

template <class V>
Three<V> linear_from_xyz(Three<V> color) {
    const V grey = color[1], x = color[0] - grey * white_xyz[0], z = color[2] - grey * white_xyz[2];
    return {grey + x * 3.2409699419045213 - z * 0.4986107602930033,
            grey - x * 0.9692436362808798 + z * 0.04155505740717561,
            grey + x * 0.05563007969699361 + z * 1.0569715142428786};
}

template <class V>
Three<V> xyy_from_xyz(Three<V> color) {
    const V sum = color[0] + color[1] + color[2];
    return {ratio(color[0], sum, white_x), ratio(color[1], sum, white_y), color[1]};
}

template <class V>
Three<V> xyz_from_xyy(Three<V> color) {
    const auto [x, y, luminance] = color;
    const V sum = ratio(luminance, y);
    return {x * sum, luminance, (1. - x - y) * sum};
}

// CIE 15: a cube root with a straight toe. It is less 4/29 here, so that dark colours keep their digits.
inline constexpr double knee = 6.0 / 29, toe = 4.0 / 29, toe_slope = 3 * knee * knee;

template <class V>
V response_to(V share) {
    return select(share <= knee * knee * knee, share * (1 / toe_slope), cube_root(share) - toe);
}

template <class V>
V share_for(V response) {
    const V root = response + toe;
    return select(response <= knee - toe, response * toe_slope, root * root * root);
}

template <class V>
Three<V> lab_from_xyz(Three<V> color) {
    const V x = response_to(color[0] / white_xyz[0]), y = response_to(color[1]),
            z = response_to(color[2] / white_xyz[2]);
    return {y * 116., (x - y) * 500., (y - z) * 200.};
}

template <class V>
Three<V> xyz_from_lab(Three<V> color) {
    const V y = color[0] * (1 / 116.);
    return {share_for(y + color[1] * (1 / 500.)) * white_xyz[0], share_for(y),
            share_for(y - color[2] * (1 / 200.)) * white_xyz[2]};
}

// White's u' and v', times 13.
inline constexpr double white_u = 13 * 4 * white_x / (3 - 2 * white_x + 12 * white_y),
                        white_v = 13 * 9 * white_y / (3 - 2 * white_x + 12 * white_y);

template <class V>
Three<V> luv_from_xyz(Three<V> color) {
    const auto [x, y, z] = color;
    const V lightness = response_to(y) * 116., scale = ratio(V(13.), x + y * 15. + z * 3.);
    return {lightness, lightness * (x * 4. * scale - white_u), lightness * (y * 9. * scale - white_v)};
}

template <class V>
Three<V> xyz_from_luv(Three<V> color) {
    const V lightness = color[0], y = share_for(lightness * (1 / 116.));
    const V u = color[1] + lightness * white_u, v = color[2] + lightness * white_v;  // 13 L* times u' and v'.
    const V scale = ratio(y, v * 4.);
    return {u * 9. * scale, y, (lightness * (13. * 12) - u * 3. - v * 20.) * scale};
}

// Smith 1978, "Color Gamut Transform Pairs": the hue, and the highest and lowest channels.
template <class V>
Three<V> hexcone_of(Three<V> color) {
    const auto [r, g, b] = color;
    const V high = max(r, max(g, b)), low = min(r, min(g, b));
    const V corner = select(high == r, V(0.), select(high == g, V(120.), V(240.)));
    const V lean = select(high == r, g - b, select(high == g, b - r, r - g));
    const V signed_hue = corner + ratio(lean, high - low) * 60.;
    const V hue = select(signed_hue < 0., signed_hue + 360., signed_hue);
    return {select(hue == 360., V(0.), hue), high, low};
}

template <class V>
Three<V> srgb_from_hexcone(V hue, V high, V chroma) {
    const auto channel = [&](double corner) {
        const V turn = hue - corner, away = turn - floor(turn * (1 / 360.) + 0.5) * 360.;
        return high - chroma * min(max((max(away, 0. - away) - 60.) * (1 / 60.), V(0.)), V(1.));
    };
    return {channel(0), channel(120), channel(240)};
}

template <class V>
Three<V> hsv_from_srgb(Three<V> color) {
    const auto [hue, high, low] = hexcone_of(color);
    return {hue, ratio(high - low, high), high};
}

template <class V>
Three<V> srgb_from_hsv(Three<V> color) {
    return srgb_from_hexcone(color[0], color[2], color[1] * color[2]);
}

template <class V>
Three<V> hsl_from_srgb(Three<V> color) {
    const auto [hue, high, low] = hexcone_of(color);
    return {hue, ratio(high - low, min(high + low, (1. - high) + (1. - low))), (high + low) * 0.5};
}

template <class V>
Three<V> srgb_from_hsl(Three<V> color) {
    const V half_chroma = color[1] * min(color[2], 1. - color[2]);
    return srgb_from_hexcone(color[0], color[2] + half_chroma, half_chroma * 2.);
}

// From sRGB to CMY, and back.
template <class V>
V complement(V channel) {
    return 1. - channel;
}

template <class V>
std::array<V, 4> cmyk_from_srgb(Three<V> color) {
    const auto [r, g, b] = color;
    const V high = max(r, max(g, b));
    return {ratio(high - r, high), ratio(high - g, high), ratio(high - b, high), 1. - high};
}

template <class V>
Three<V> srgb_from_cmyk(std::array<V, 4> inks) {
    const V high = 1. - inks[3];
    return {(1. - inks[0]) * high, (1. - inks[1]) * high, (1. - inks[2]) * high};
}

struct Bt601 {
    static constexpr double red = 0.299, blue = 0.114;
};
struct Bt709 {
    static constexpr double red = 0.2126, blue = 0.0722;
};

template <class V, class Weights>
Three<V> ypbpr_from_srgb(Three<V> color) {
    const auto [r, g, b] = color;
    const V luma = g + (r - g) * Weights::red + (b - g) * Weights::blue;
    return {luma, (b - luma) * (0.5 / (1 - Weights::blue)), (r - luma) * (0.5 / (1 - Weights::red))};
}

template <class V, class Weights>
Three<V> srgb_from_ypbpr(Three<V> color) {
    constexpr double green = 1 - Weights::red - Weights::blue;
    const V luma = color[0], blue = color[1] * (2 - 2 * Weights::blue),
            red = color[2] * (2 - 2 * Weights::red);
    return {luma + red, luma - red * (Weights::red / green) - blue * (Weights::blue / green), luma + blue};
}

}  // namespace halation::color_formulas
