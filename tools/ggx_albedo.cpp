#include <cmath>
#include <numbers>

#include "core/parallel.h"
#include "make_tables.h"
#include "stage/tables.h"

namespace halation {
namespace {

using tables::ggx_cosine_steps;
using tables::ggx_roughness_steps;

// (lost, grazing), by integrating over the microfacets that the viewer sees. Their normals come from points
// on a spherical cap (Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with Spherical Caps"), and each
// reflects G2 / G1 of its light (Heitz 2014, "Understanding the Masking-Shadowing Function").
Vec2d integrate(double alpha, double cos_view) {
    constexpr int sample_count = 2048;
    const Vec3d view(std::sqrt(1 - cos_view * cos_view), 0, cos_view);
    const Vec3d stretch(alpha, alpha, 1);
    const Vec3d stretched_view = normalize(view * stretch);
    const auto masking = [&](double cosine) {
        return std::sqrt(alpha * alpha * (1 - cosine * cosine) + cosine * cosine);
    };
    Vec2d sum(0);
    for (int i = 0; i < sample_count; ++i) {
        // Squaring crowds the samples towards the cap's rim, where a smooth lobe loses what little it does.
        const double t = (i + 0.5) / sample_count;
        const double z = t * t * (1 + stretched_view.z) - stretched_view.z;
        const double radius = std::sqrt(1 - z * z), azimuth = 2 * std::numbers::pi * std::numbers::phi * i;
        const Vec3d half = normalize(
            (Vec3d(radius * std::cos(azimuth), radius * std::sin(azimuth), z) + stretched_view) * stretch);
        const double cos_light = std::max(0.0, 2 * dot(view, half) * half.z - cos_view);
        const double reflected = cos_light * (cos_view + masking(cos_view)) /
                                 (cos_light * masking(cos_view) + cos_view * masking(cos_light));
        sum += 2 * t * Vec2d(1 - reflected, reflected * std::pow(1 - dot(view, half), 5));
    }
    return sum / double(sample_count);
}

}  // namespace

std::vector<Vec4f> tabulate_ggx_albedo() {
    constexpr size_t row_cells = tables::ggx_row_words / 4;
    std::vector<Vec4f> cells((ggx_roughness_steps + 1) * row_cells);
    parallel_for(ggx_roughness_steps + 1, [&](size_t row) {
        const double alpha =
            std::max<double>(std::pow(double(row) / ggx_roughness_steps, 2), tables::ggx_min_alpha);
        constexpr double step = 1.0 / ggx_cosine_steps;
        Vec4f* cell = &cells[row * row_cells];
        Vec2d value = integrate(alpha, 1e-4), mean(0);
        for (int j = 0; j < ggx_cosine_steps; ++j) {
            const Vec2d change = integrate(alpha, (j + 1) * step) - value;
            *cell++ = Vec4d(value, change);
            // The exact integral of 2 cos times the interpolated values, so that the compensation is exact
            // too.
            mean += step * step * (value * (2.0 * j + 1) + change * (j + 2.0 / 3));
            value += change;
        }
        *cell++ = Vec4d(value, 0, 0);
        *cell = Vec4d(mean, 0, 0);
    });
    return cells;
}

}  // namespace halation
