#include <cmath>
#include <functional>
#include <numbers>

#include "core/parallel.h"
#include "make_tables.h"
#include "stage/tables.h"

namespace halation {
namespace {

constexpr double pi = std::numbers::pi;

// (lost, grazing), by integrating over the microfacets that the viewer sees. Their normals come from points
// on a spherical cap (Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with Spherical Caps"), and each
// reflects G2 / G1 of its light (Heitz 2014, "Understanding the Masking-Shadowing Function").
Vec2d ggx_values(double alpha, double cos_view) {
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
        const double radius = std::sqrt(1 - z * z), azimuth = 2 * pi * std::numbers::phi * i;
        const Vec3d half = normalize(
            (Vec3d(radius * std::cos(azimuth), radius * std::sin(azimuth), z) + stretched_view) * stretch);
        const double cos_light = std::max(0.0, 2 * dot(view, half) * half.z - cos_view);
        const double reflected = cos_light * (cos_view + masking(cos_view)) /
                                 (cos_light * masking(cos_view) + cos_view * masking(cos_light));
        sum += 2 * t * Vec2d(1 - reflected, reflected * std::pow(1 - dot(view, half), 5));
    }
    return sum / double(sample_count);
}

// The fit of Lambda in Conty and Kulla 2017, "Production Friendly Microfacet Sheen BRDF".
double sheen_masking(double alpha, double cosine) {
    const auto fit = [t = (1 - alpha) * (1 - alpha)](double x) {
        return std::lerp(21.5473, 25.3245, t) /
                   (1 + std::lerp(3.82987, 3.32435, t) * std::pow(x, std::lerp(0.19823, 0.16801, t))) +
               std::lerp(-1.97760, -1.27393, t) * x + std::lerp(-4.32054, -4.85967, t);
    };
    cosine = std::max(cosine, 1e-3);
    return cosine * (0.5 + std::exp(cosine < 0.5 ? fit(cosine) : 2 * fit(0.5) - fit(1 - cosine)));
}

Vec2d sheen_values(double alpha, double cos_view) {
    constexpr int rings = 64, sectors = 24;
    const double view_masking = sheen_masking(alpha, cos_view);
    double sum = 0;
    for (int ring = 0; ring < rings; ++ring) {
        const double root = (ring + 0.5) / rings, cos_light = root * root;  // Crowded towards the horizon.
        const double masking = 4 * (view_masking * cos_light + sheen_masking(alpha, cos_light) * cos_view);
        for (int sector = 0; sector < sectors; ++sector) {
            const double sines = std::sqrt((1 - cos_view * cos_view) * (1 - cos_light * cos_light));
            const double between = cos_view * cos_light + sines * std::cos(pi * (sector + 0.5) / sectors);
            const double sin2_half = std::max(0.0, 1 - std::pow(cos_view + cos_light, 2) / (2 + 2 * between));
            sum += (2 + 1 / alpha) * std::pow(sin2_half, 0.5 / alpha) / masking * cos_light * 2 * root;
        }
    }
    return {sum / (rings * sectors), view_masking};
}

std::vector<Vec4f> tabulate(const std::function<Vec2d(double alpha, double cosine)>& values,
                            double min_alpha) {
    constexpr size_t row_cells = tables::row_words / 4;
    std::vector<Vec4f> cells((tables::roughness_steps + 1) * row_cells);
    parallel_for(tables::roughness_steps + 1, [&](size_t row) {
        const double alpha = std::max(std::pow(double(row) / tables::roughness_steps, 2), min_alpha);
        constexpr double step = 1.0 / tables::cosine_steps;
        Vec4f* cell = &cells[row * row_cells];
        Vec2d value = values(alpha, 1e-4), mean(0);
        for (int j = 0; j < tables::cosine_steps; ++j) {
            const Vec2d change = values(alpha, std::pow((j + 1) * step, 2)) - value;
            *cell++ = Vec4d(value, change);
            // The exact integral of 2 cos times the interpolated values, so that the compensation is exact
            // too.
            const double i = j;
            mean += std::pow(step, 4) * (value * (std::pow(i + 1, 4) - std::pow(i, 4)) +
                                         change * (((2 * i + 4) * i + 3) * i + 0.8));
            value += change;
        }

        *cell = Vec4d(mean, 0, 0);
    });
    return cells;
}

}  // namespace

std::vector<Vec4f> tabulate_ggx() { return tabulate(ggx_values, tables::ggx_min_alpha); }

std::vector<Vec4f> tabulate_sheen() { return tabulate(sheen_values, tables::sheen_min_alpha); }

}  // namespace halation
