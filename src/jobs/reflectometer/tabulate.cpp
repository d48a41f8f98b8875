#include <halation/brdf.h>
#include <halation/error.h>
#include <halation/reflectometer.h>

#include <algorithm>

#include "core/parallel.h"
#include "jobs/reflectometer/specimen.h"
#include "stage/measured.h"
#include "stage/measured_view.h"

namespace halation::reflectometer {
namespace {

using Shape = std::array<uint32_t, 4>;

// Calls visit(view, point of the unit square, index) for each node of a grid.
void for_each_node(const Shape& shape, const std::function<void(size_t, Vec2f, size_t)>& visit) {
    parallel_for(size_t{shape[0]} * shape[1] * shape[2], [&](size_t row) {
        const float y = float(row % shape[2]) / float(shape[2] - 1);
        for (uint32_t x = 0; x < shape[3]; ++x)
            visit(row / shape[2], {float(x) / float(shape[3] - 1), y}, row * shape[3] + x);
    });
}

template <class T>
BrdfGrid<T> zero_grid(const Shape& shape) {
    return {shape, std::vector(size_t{shape[0]} * shape[1] * shape[2] * shape[3], T(0))};
}

Vec3f direction_at(Vec2f point) {
    const auto [x, y, z] = scalar::direction_of_point({point.x, point.y});
    return {x, y, z};
}

float grey_of(const Vec3f& color) { return dot(abs(color), Vec3f(1.f / 3)); }

// Any positive `ndf` would do, since the colours make up the difference. This one is what the material sends
// back towards the light, which takes a highlight's sharp peak out of them.
BrdfGrid<float> find_ndf(const Specimen& specimen) {
    BrdfGrid<float> ndf = zero_grid<float>({1, 1, specimen.is_anisotropic() ? 513U : 2U, 384});
    for_each_node(ndf.shape, [&](size_t /*view*/, Vec2f point, size_t node) {
        const Vec3f normal = direction_at({std::min(point.x, 0.95f), point.y});
        ndf.values[node] = grey_of(specimen.brdf(normal, normal)) * normal.z + 1e-4f;
    });
    return ndf;
}

// The area of the facets at each node of a grid, as a vector along their normal.
class Facets {
public:
    static constexpr Shape shape{1, 1, 65, 96};

    // Scales `ndf` so that the facets cover the surface once.
    explicit Facets(BrdfGrid<float>& ndf) : areas_(zero_grid<Vec3f>(shape).values) {
        std::vector<float> padded = ndf.values;
        padded.resize(padded.size() + 2);
        const StagePlane plane{padded.data(), int(ndf.shape[3]), int(ndf.shape[2])};
        for_each_node(shape, [&](size_t /*view*/, Vec2f point, size_t node) {
            const Vec3f normal = direction_at(point);
            areas_[node] = normal * scalar::plane_at(plane, {point.x, point.y}) *
                           scalar::solid_angle_at({point.x, point.y}, scalar::splat(normal));
        });
        const float cover = total_seen({0, 0, 1});
        for (Vec3f& area : areas_) area /= cover;
        for (float& value : ndf.values) value /= cover;
    }

    [[nodiscard]] float seen(size_t node, const Vec3f& eye) const {
        return std::max(dot(areas_[node % areas_.size()], eye), 0.f);
    }

    [[nodiscard]] float total_seen(const Vec3f& eye) const {
        double sum = 0;
        for (size_t node = shape[3]; node < areas_.size(); ++node) sum += seen(node, eye);  // The seam once.
        return float(sum / ((shape[2] - 1) * (shape[3] - 1)));
    }

private:
    std::vector<Vec3f> areas_;
};

Vec3f eye_of_view(const MeasuredBrdf& table, size_t view) {
    return table_eye(table.theta_i[view % table.theta_i.size()], table.phi_i[view / table.theta_i.size()]);
}

// `vndf` decides where the colours lie. Half go to the facets that the eye sees, and the rest are spread
// evenly, for the lobes that retro-reflection tells little of.
void lay_out_facets(MeasuredBrdf& table) {
    const Facets facets(table.ndf);
    table.sigma = zero_grid<float>({1, 1, table.is_anisotropic() ? 33U : 2U, 128});
    for_each_node(table.sigma.shape, [&](size_t /*view*/, Vec2f point, size_t node) {
        table.sigma.values[node] = facets.total_seen(direction_at(point));
    });
    std::vector<Vec3f> eyes(table.phi_i.size() * table.theta_i.size());
    for (size_t view = 0; view < eyes.size(); ++view)
        eyes[view] = eye_of_view(table, view) / facets.total_seen(eye_of_view(table, view));
    table.vndf = zero_grid<float>(
        {uint32_t(table.phi_i.size()), uint32_t(table.theta_i.size()), Facets::shape[2], Facets::shape[3]});
    for_each_node(table.vndf.shape, [&](size_t view, Vec2f /*point*/, size_t node) {
        table.vndf.values[node] = 0.5f + 0.5f * facets.seen(node, eyes[view]);
    });
}

void find_colors(const Specimen& specimen, uint32_t side, MeasuredBrdf& table) {
    Shape shape{table.vndf.shape[0], table.vndf.shape[1], 2, 2};
    table.colors = zero_grid<Vec4f>(shape);
    const PreparedBrdf blank(std::make_shared<MeasuredBrdf>(table));
    shape[2] = shape[3] = side;
    table.colors = zero_grid<Vec4f>(shape), table.luminance = zero_grid<float>(shape);
    for_each_node(shape, [&](size_t index, Vec2f place, size_t node) {
        const Vec3f eye = eye_of_view(table, index);
        const scalar::MeasuredView view(blank, scalar::splat(eye));
        const scalar::Float3 light = view.light_at({place.x, place.y});
        const scalar::TableReading reading = view.read(light);
        if (!(reading.facets_pdf > 0)) return;
        const Vec3f value = specimen.brdf(eye, {light.x, light.y, light.z}) * light.z;
        table.colors.values[node] = {value / reading.per_color, 0};
        table.luminance.values[node] = grey_of(value) / reading.facets_pdf;  // Other renderers sample by it.
    });
    for (float& value : table.luminance.values) value += 1e-3f;
}

MeasuredBrdf tabulate_rgl(const Specimen& specimen) {
    const bool anisotropic = specimen.is_anisotropic();
    MeasuredBrdf table{.layout = BrdfLayout::rgl,
                       .phi_i = std::vector(anisotropic ? 17 : 1, 0.f),
                       .theta_i = table_thetas(anisotropic ? 12 : 32),
                       .ndf = find_ndf(specimen)};
    for (size_t i = 0; anisotropic && i < table.phi_i.size(); ++i)
        table.phi_i[i] = scalar::pi * (2 * float(i) / float(table.phi_i.size() - 1) - 1);
    lay_out_facets(table);
    find_colors(specimen, anisotropic ? 48 : 64, table);
    return table;
}

}  // namespace

Material dulled(Material material, BrdfLayout layout) {
    const float least = layout == BrdfLayout::merl ? 0.15f : 0.1f;
    if (!material.measured && (material.specular > 0 || material.metallic > 0))
        material.roughness = std::max(material.roughness, least);
    if (material.clearcoat > 0) material.clearcoat_roughness = std::max(material.clearcoat_roughness, least);
    return material;
}

}  // namespace halation::reflectometer

namespace halation {

MeasuredBrdf tabulate(const Material& material, BrdfLayout layout) {
    const reflectometer::Specimen specimen(reflectometer::dulled(material, layout));
    if (layout == BrdfLayout::merl && specimen.is_anisotropic()) {
        throw std::invalid_argument(
            printable("material '" + material.name +
                      "' is anisotropic, which MERL's .binary cannot hold; RGL's .bsdf can"));
    }
    MeasuredBrdf table = layout == BrdfLayout::merl
                             ? tabulate(std::bind_front(&reflectometer::Specimen::brdf, &specimen))
                             : reflectometer::tabulate_rgl(specimen);
    if (layout == BrdfLayout::rgl) table.description = material.name;
    return table;
}

}  // namespace halation
