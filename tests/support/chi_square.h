#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <vector>

#include "core/sampling.h"

namespace halation::scalar {

// Pearson's test of sampled directions against their pdf, as standard deviations above what chance gives
// (Wilson and Hilferty 1931). Samples that give no direction are a cell of their own.
inline double chi_square_deviation(const std::function<std::optional<Float3>(Float2)>& sample,
                                   const std::function<float(Float3)>& pdf) {
    constexpr int bands = 12, sectors = 24, steps = 16, sample_count = 60'000;
    std::vector<double> seen(bands * sectors + 1), expected(seen.size());
    for (uint32_t i = 0; i < sample_count; ++i) {
        const std::optional<Float3> d = sample({unit_float(hash(2 * i + 1)), unit_float(hash(2 * i + 2))});
        const auto cell = [](double x, int count) { return std::min(int(x * count), count - 1); };
        ++seen[d ? cell(std::acos(d->z) / pi, bands) * sectors +
                       cell(std::atan2(-d->y, -d->x) / (2 * pi) + 0.5, sectors)
                 : bands * sectors];
    }
    expected.back() = sample_count;
    for (int i = 0; i < bands * steps; ++i) {
        const double polar = (i + 0.5) / (bands * steps) * pi;
        for (int j = 0; j < sectors * steps; ++j) {
            const double count =
                pdf(on_sphere(float(std::cos(polar)), (float(j) + 0.5f) / (sectors * steps))) *
                std::sin(polar) * 2 * pi * pi / (bands * sectors * steps * steps) * sample_count;
            expected[i / steps * sectors + j / steps] += count;
            expected.back() -= count;
        }
    }
    // Cells too small for the statistic are pooled with the last; the floor there allows for the quadrature's
    // error.
    double statistic = 0, freedom = 0;
    for (size_t i = 0; i + 1 < seen.size(); ++i) {
        if (expected[i] < 5) {
            seen.back() += seen[i], expected.back() += expected[i];
        } else {
            statistic += std::pow(seen[i] - expected[i], 2) / expected[i], ++freedom;
        }
    }
    statistic += std::pow(seen.back() - expected.back(), 2) / std::max(expected.back(), 100.0);
    return (std::cbrt(statistic / freedom) - 1 + 2 / (9 * freedom)) / std::sqrt(2 / (9 * freedom));
}

// A false alarm in one of a hundred such tests is then less likely than 1 in 300.
inline constexpr double chi_square_limit = 4;

}  // namespace halation::scalar
