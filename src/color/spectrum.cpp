// Spectra, as the CIE's observer sees them. cie/NOTICE credits the tables.
#include <halation/color.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <stdexcept>

namespace halation {
namespace {

// Each row is a wavelength, and its values. The rows are evenly spaced.
constexpr double observer_rows[][4]{
#include "cie_observer.inc"
};
constexpr double daylight_rows[][2]{
#include "cie_d65.inc"
};

constexpr double shortest_seen = observer_rows[0][0], longest_seen = std::end(observer_rows)[-1][0];
constexpr double peak_efficacy = 683;  // Lumens for each watt, by the definition of the candela.

// Between rows it is interpolated, and beyond them it is held.
template <size_t count, size_t width>
double table_value(const double (&rows)[count][width], size_t column, double nanometres) {
    const double place = std::clamp((nanometres - rows[0][0]) / (rows[1][0] - rows[0][0]), 0.0, count - 1.0);
    const size_t row = std::min(size_t(place), count - 2);
    return std::lerp(rows[row][column], rows[row + 1][column], place - double(row));
}

Vec3d seen_at(double nanometres, SpectrumKind kind) {
    const auto matching = [&](size_t column) { return table_value(observer_rows, column, nanometres); };
    return Vec3d(matching(1), matching(2), matching(3)) *
           (kind == SpectrumKind::emission ? peak_efficacy : table_value(daylight_rows, 1, nanometres));
}

// Shares what is seen between two wavelengths among the samples at them. It is cut at each of the tables'
// rows, where Simpson's rule is then exact, so neither a narrow line nor a coarse spectrum loses anything.
void weigh_interval(double from, double to, SpectrumKind kind, Vec3d& first, Vec3d& second) {
    const double end = std::min(to, longest_seen);
    for (double low = std::max(from, shortest_seen); low < end;) {
        const double high = std::min(std::floor(low) + 1, end);
        for (const auto& [at, sixths] :
             {std::pair(low, 1), std::pair((low + high) / 2, 4), std::pair(high, 1)}) {
            const Vec3d seen = seen_at(at, kind) * ((high - low) * sixths / 6);
            const double along = (at - from) / (to - from);
            first += seen * (1 - along), second += seen * along;
        }
        low = high;
    }
}

void check_temperature(Kelvin temperature) {
    if (temperature.degrees >= Kelvin::least && temperature.degrees <= Kelvin::most) return;
    throw std::invalid_argument(fmt::format("kelvin must be from {:.0f} to {:.0f}, not {:g}", Kelvin::least,
                                            Kelvin::most, temperature.degrees));
}

// The radiation constants 2hc^2 and hc/k, in SI units but for nanometres of wavelength.
constexpr double first_radiation_constant = 1.191042972e20, second_radiation_constant = 1.438776877e7;

Vec3d xyz_of_black_body(Kelvin temperature) {
    const Spectrum spectrum = black_body(temperature);
    static const std::vector<Vec3d> weights = xyz_weights(spectrum.nanometres, SpectrumKind::emission);
    return std::inner_product(weights.begin(), weights.end(), spectrum.values.begin(), Vec3d(0));
}

}  // namespace

std::vector<Vec3d> xyz_weights(std::span<const double> nanometres, SpectrumKind kind) {
    const auto is_out_of_order = [](double a, double b) { return !(a > 0 && a < b && std::isfinite(b)); };
    if (nanometres.size() < 2 || std::ranges::adjacent_find(nanometres, is_out_of_order) != nanometres.end())
        throw std::invalid_argument("a spectrum needs two or more wavelengths, above 0 and ascending");
    std::vector<Vec3d> weights(nanometres.size(), Vec3d(0));
    for (size_t i = 1; i < nanometres.size(); ++i)
        weigh_interval(nanometres[i - 1], nanometres[i], kind, weights[i - 1], weights[i]);
    if (kind == SpectrumKind::emission) return weights;

    weigh_interval(shortest_seen, nanometres.front(), kind, weights.front(), weights.front());
    weigh_interval(nanometres.back(), longest_seen, kind, weights.back(), weights.back());
    const double white = std::accumulate(weights.begin(), weights.end(), Vec3d(0)).y;
    for (Vec3d& weight : weights) weight /= white;
    return weights;
}

Vec3d xyz_of(const Spectrum& spectrum, SpectrumKind kind) {
    if (spectrum.values.size() != spectrum.nanometres.size())
        throw std::invalid_argument("a spectrum needs one value for each wavelength");
    const std::vector<Vec3d> weights = xyz_weights(spectrum.nanometres, kind);
    return std::inner_product(weights.begin(), weights.end(), spectrum.values.begin(), Vec3d(0));
}

Spectrum black_body(Kelvin temperature) {
    check_temperature(temperature);
    Spectrum spectrum;
    for (const auto& row : observer_rows) {
        const double length = row[0], squared = length * length;
        spectrum.nanometres.push_back(length);
        spectrum.values.push_back(first_radiation_constant / (squared * squared * length) /
                                  std::expm1(second_radiation_constant / (length * temperature.degrees)));
    }
    return spectrum;
}

Vec3d color_of(Kelvin temperature) {
    const Vec3d xyz = xyz_of_black_body(temperature);
    return fit_to_gamut(convert_color(xyz / xyz.y, ColorSpace::xyz, ColorSpace::linear));
}

// Over all wavelengths, Planck's law sums to Stefan and Boltzmann's.
double efficacy_of(Kelvin temperature) {
    const double radiance = first_radiation_constant / 15 *
                            std::pow(std::numbers::pi * temperature.degrees / second_radiation_constant, 4);
    return xyz_of_black_body(temperature).y / radiance;
}

double efficacy_of(const Spectrum& emission) {
    const double lumens = xyz_of(emission, SpectrumKind::emission).y;
    const auto& [nanometres, values] = emission;
    double watts = 0;
    for (size_t i = 1; i < values.size(); ++i)
        watts += (nanometres[i] - nanometres[i - 1]) * (values[i] + values[i - 1]) / 2;
    if (!(watts > 0)) throw std::invalid_argument("the spectrum has no power");
    return lumens / watts;
}

}  // namespace halation
