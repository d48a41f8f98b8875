#include "stage/lobe_tables.h"

#include "stage/fresnel.h"

namespace halation {

std::vector<Vec4f> tabulate_glass(float ior, bool solid, std::optional<float> only_roughness) {
    const auto values = [&](double alpha, double cos_view) {
        return mean_over_visible_facets(alpha, cos_view, 1024, [&](const Vec3d& facet, const Vec3d& view) {
            const double cosine = dot(facet, view),
                         reflected = unshadowed(alpha, cos_view, 2 * cosine * facet.z - cos_view);
            const auto lost = [&](float eta) {
                const auto [reflectance, cos_inside] = scalar::refraction(float(cosine), eta);
                const double refracted =
                    unshadowed(alpha, cos_view, cos_view / eta - facet.z * (cosine / eta - cos_inside));
                return 1 - (solid ? glm::mix(refracted, reflected, double(reflectance)) : reflected);
            };
            return Vec2d(lost(ior), lost(1 / ior));
        });
    };
    return tabulate(values, tables::ggx_min_alpha, only_roughness);
}

}  // namespace halation
