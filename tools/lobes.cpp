#include "make_tables.h"
#include "stage/lobe_tables.h"

namespace halation {
namespace {

constexpr double pi = std::numbers::pi;

Vec2d ggx_values(double alpha, double cos_view) {
    return mean_over_visible_facets(alpha, cos_view, 2048, [&](const Vec3d& facet, const Vec3d& view) {
        const double reflected = unshadowed(alpha, cos_view, 2 * dot(view, facet) * facet.z - cos_view);
        return Vec2d(1 - reflected, reflected * std::pow(1 - dot(view, facet), 5));
    });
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

}  // namespace

std::vector<Vec4f> tabulate_ggx() { return tabulate(ggx_values, tables::ggx_min_alpha); }

std::vector<Vec4f> tabulate_sheen() { return tabulate(sheen_values, tables::sheen_min_alpha); }

}  // namespace halation
