#pragma once

// Colour spaces, spectra and white balance. docs/color.md has the conventions.
#include <halation/math.h>
#include <halation/tone.h>

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace halation {

/// All have Rec. 709's primaries and the white D65. Those from `hsv` on rearrange `srgb`'s values.
enum class ColorSpace : uint8_t {
    srgb,      ///< Encoded for a display, from 0 to 1.
    linear,    ///< Proportional to light, as a Scene's colours are.
    xyz,       ///< CIE 1931. White has a Y of 1.
    xyy,       ///< Chromaticity, then Y. Black has white's chromaticity.
    lab,       ///< CIE 1976. White has an L* of 100.
    luv,       ///< Likewise.
    hsv,       ///< The hue is in degrees, and 0 for greys. The others run from 0 to 1.
    hsl,       ///< Likewise.
    cmy,       ///< 1 - `srgb`.
    cmyk,      ///< Four channels, with as much black as can be. It is no printer's profile.
    ypbpr,     ///< With BT.601's weights. Pb and Pr run from -0.5 to 0.5.
    ypbpr709,  ///< With BT.709's.
};

inline constexpr std::array<std::string_view, 12> color_space_names{
    "srgb", "linear", "xyz", "xyy", "lab", "luv", "hsv", "hsl", "cmy", "cmyk", "ypbpr", "ypbpr709"};

[[nodiscard]] constexpr size_t channels_of(ColorSpace space) { return space == ColorSpace::cmyk ? 4 : 3; }

struct ColorConversion {
    ColorSpace source, target;
    bool alpha = false;  ///< Each colour is followed by one more value, which is copied.
};

/// Converts colours whose channels lie side by side. Nothing is clipped, so colours outside the gamut come
/// back from a round trip. `out` may be `in` itself if they have as many channels, and must not overlap it
/// otherwise. The result is the same for any thread count.
/// Throws std::invalid_argument unless both spans hold the same whole number of colours.
void convert_colors(std::span<const float> in, std::span<float> out, const ColorConversion& conversion);
void convert_colors(std::span<const double> in, std::span<double> out, const ColorConversion& conversion);
/// The byte 255 stands for 1.
void convert_colors(std::span<const uint8_t> in, std::span<float> out, const ColorConversion& conversion);

/// One colour. Throws std::invalid_argument if a space is `cmyk`, which takes the overload below.
[[nodiscard]] Vec3d convert_color(const Vec3d& color, ColorSpace source, ColorSpace target);
[[nodiscard]] Vec3f convert_color(const Vec3f& color, ColorSpace source, ColorSpace target);
/// In a space of three channels, the fourth is ignored, and comes out as 0.
[[nodiscard]] Vec4d convert_color(const Vec4d& color, ColorSpace source, ColorSpace target);

/// How different two `lab` colours look. About 1 is just noticeable, and black to white is 100.
[[nodiscard]] double ciede2000(const Vec3d& first, const Vec3d& second);

/// The Y of a linear colour.
[[nodiscard]] double luminance_of(const Vec3d& linear);

/// Mixes a linear colour with just enough grey of its own luminance that each channel is from 0 to `most`.
/// One that is darker than black or lighter than `most` becomes that grey.
[[nodiscard]] Vec3d fit_to_gamut(const Vec3d& linear, double most = std::numeric_limits<double>::infinity());

/// The Bradford transform of linear colours that turns `white` into the grey of the same luminance.
/// Throws std::invalid_argument if no light could have that colour.
[[nodiscard]] Mat3d white_balance_matrix(const Vec3d& white);

/// Straight lines join its samples.
struct Spectrum {
    std::vector<double> nanometres;  ///< At least two, ascending.
    std::vector<double> values;      ///< One for each.
};

enum class SpectrumKind : uint8_t {
    emission,     ///< Nothing beyond its ends. Watts in each nanometre give a Y in lumens.
    reflectance,  ///< Lit by D65, with its end values held. 1 throughout gives a Y of 1.
};

/// What the CIE 1931 2-degree observer sees. Throws std::invalid_argument if the spectrum breaks its rules.
[[nodiscard]] Vec3d xyz_of(const Spectrum& spectrum, SpectrumKind kind);

/// For many spectra with the same wavelengths: each one's XYZ is the sum of its values times these.
[[nodiscard]] std::vector<Vec3d> xyz_weights(std::span<const double> nanometres, SpectrumKind kind);

/// Planck's law over the visible range, in watts per square metre, steradian and nanometre.
/// This and what follows throw std::invalid_argument for a temperature outside Kelvin's range.
[[nodiscard]] Spectrum black_body(Kelvin temperature);

/// Linear, with a luminance of 1. Below about 1900 K it has been fitted to the gamut.
[[nodiscard]] Vec3d color_of(Kelvin temperature);

/// Lumens for each watt that is radiated, visible or not.
[[nodiscard]] double efficacy_of(Kelvin temperature);
[[nodiscard]] double efficacy_of(const Spectrum& emission);

}  // namespace halation
