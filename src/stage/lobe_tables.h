#pragma once

// Makes the tables that stage/tables.h describes: the fixed ones at build time, and each glass's when it is
// staged.
#include <halation/math.h>

#include <cmath>
#include <functional>
#include <numbers>
#include <optional>
#include <vector>

#include "core/parallel.h"
#include "stage/tables.h"

namespace halation {

// The mean of value(facet, eye) over the GGX microfacets that the eye sees. Their normals come from points on
// a spherical cap (Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with Spherical Caps").
template <class Value>
auto mean_over_visible_facets(double alpha, double cos_view, int sample_count, const Value& value) {
    const Vec3d view(std::sqrt(1 - cos_view * cos_view), 0, cos_view), stretch(alpha, alpha, 1);
    const Vec3d stretched_view = normalize(view * stretch);
    decltype(value(view, view)) sum(0);
    for (int i = 0; i < sample_count; ++i) {
        // Squaring crowds the samples towards the cap's rim, where a smooth lobe loses what little it does.
        const double t = (i + 0.5) / sample_count, z = t * t * (1 + stretched_view.z) - stretched_view.z;
        const double radius = std::sqrt(1 - z * z), azimuth = 2 * std::numbers::pi * std::numbers::phi * i;
        const Vec3d on_cap(radius * std::cos(azimuth), radius * std::sin(azimuth), z);
        sum += 2 * t * value(normalize((on_cap + stretched_view) * stretch), view);
    }
    return sum / double(sample_count);
}

// G2 / G1: the share of a visible facet's light that no other facet stops (Heitz 2014, "Understanding the
// Masking-Shadowing Function").
inline double unshadowed(double alpha, double cos_view, double cos_light) {
    const auto masking = [&](double cosine) {
        return std::sqrt(alpha * alpha * (1 - cosine * cosine) + cosine * cosine);
    };
    if (cos_light <= 0) return 0;
    return cos_light * (cos_view + masking(cos_view)) /
           (cos_light * masking(cos_view) + cos_view * masking(cos_light));
}

// With `only_roughness`, the other rows stay zero.
inline std::vector<Vec4f> tabulate(const std::function<Vec2d(double alpha, double cosine)>& values,
                                   double min_alpha, std::optional<float> only_roughness = {}) {
    constexpr size_t row_cells = tables::row_words / 4;
    std::vector<Vec4f> cells((tables::roughness_steps + 1) * row_cells);
    parallel_for(tables::roughness_steps + 1, [&](size_t row) {
        if (only_roughness &&
            std::abs(glm::clamp(*only_roughness, 0.f, 1.f) * tables::roughness_steps - float(row)) > 0.51f)
            return;
        const double alpha = std::max(std::pow(double(row) / tables::roughness_steps, 2), min_alpha);
        constexpr double step = 1.0 / tables::cosine_steps;
        Vec4f* cell = &cells[row * row_cells];
        Vec2d value = values(alpha, 1e-4), mean(0);
        for (int j = 0; j < tables::cosine_steps; ++j) {
            const double i = j;
            const Vec2d change = values(alpha, std::pow((i + 1) * step, 2)) - value;
            *cell++ = Vec4d(value, change);
            // The exact integral of 2 cos times the interpolated values, so that the compensation is exact
            // too.
            mean += std::pow(step, 4) * (value * (std::pow(i + 1, 4) - std::pow(i, 4)) +
                                         change * (((2 * i + 4) * i + 3) * i + 0.8));
            value += change;
        }
        *cell = Vec4d(mean, 0, 0);
    });
    return cells;
}

// What rough glass loses between its microfacets, seen from the front and from the back.
[[nodiscard]] std::vector<Vec4f> tabulate_glass(float ior, bool solid, std::optional<float> only_roughness);

}  // namespace halation
