#include <fmt/format.h>

#include <numbers>
#include <numeric>

#include "geometry/buckets.h"
#include "simulate/cloth/net.h"

namespace halation::simulate::cloth {
namespace {

constexpr double cloth_density = 0.3;  // In kg/m², as denim or a tablecloth has.

// Real cloth gives way to a push by buckling more finely than any mesh can. Sticks that resisted it fully
// would lock it into creases, as paper has (Jin and others 2017, "Inequality Cloth"). So they shrink by this
// share under the weight of the cloth's whole width.
constexpr double pushed_strain = 0.1;

// A triangle, as seen from one of its edges.
struct Wing {
    uint32_t other_end, corner;
};

// The angle between a hinge's triangles, as bend_hinges measures it.
float turns_of(std::span<const Vec3f> points, const std::array<uint32_t, 4>& corners) {
    const Vec3f start = points[corners[0]], edge = points[corners[1]] - start;
    const Vec3d one = cross(edge, points[corners[2]] - start),
                other = cross(points[corners[3]] - start, edge);
    return std::atan2(dot(cross(other, one), Vec3d(normalize(edge))), dot(one, other)) /
           (2 * std::numbers::pi);
}

// Each point's share of the area. One that has no triangle still weighs something.
std::vector<float> areas_at_points(const Net& net, double area) {
    std::vector<float> areas(net.points.size());
    for (const Triangle& triangle : net.triangles) {
        const float per_radian = area_of(net.points, triangle) / std::numbers::pi_v<float>;
        for (int i = 0; i < 3; ++i) areas[triangle[i]] += per_radian * angle_at(net.points, triangle, i);
    }
    for (float& each : areas) each = std::max(each, float(0.2 * area / double(areas.size())));
    const auto scale = float(area / std::accumulate(areas.begin(), areas.end(), 0.0));
    for (float& each : areas) each *= scale;
    return areas;
}

// The stiffness of the sheet is shared among its edges, by the areas beside them (Grinspun and others 2003,
// "Discrete Shells").
void tie_edges(const Net& net, const body::Cloth& settings, double weight_per_area, Fabric& fabric) {
    const Buckets<Wing> wings_at(net.points.size(), [&](const auto& put) {
        for (const Triangle& triangle : net.triangles) {
            for (int side = 0; side < 3; ++side)
                put(edge_of(triangle, side)[0], Wing{edge_of(triangle, side)[1], triangle[(side + 2) % 3]});
        }
    });
    const double rigidity = weight_per_area * std::pow(fabric.bending, 3),
                 pushed = pushed_strain / (weight_per_area * fabric.size);
    std::vector<uint32_t> corners;
    for (const auto& [a, b] : net.edges) {
        const auto far = [&](uint32_t i, uint32_t j) { return distance(net.points[i], net.points[j]); };
        const float length = far(a, b);
        float area = 0, longest_other = 0;
        corners.clear();
        for (const auto& [other_end, corner] : wings_at[a]) {
            if (other_end != b) continue;
            corners.push_back(corner), area += area_of(net.points, {a, b, corner});
            longest_other = std::max({longest_other, far(a, corner), far(b, corner)});
        }
        const double slenderness = length * length / std::max(area, 0.1f * length * length);
        const bool is_diagonal = corners.size() == 2 && length > 1.1f * longest_other;
        const double pulled = is_diagonal ? settings.shear.value_or(settings.stretch) : settings.stretch;
        fabric.sticks.push_back(
            {{a, b}, {length, float(pulled * slenderness), float(std::max(pulled, pushed) * slenderness)}});
        for (size_t i = 1; rigidity > 0 && i < corners.size(); ++i) {
            const std::array four{a, b, corners[i - 1], corners[i]};
            const double compliance = std::min(1 / (rigidity * slenderness), 1e20);
            fabric.hinges.push_back({four, {turns_of(net.points, four), float(compliance)}});
        }
    }
}

}  // namespace

Fabric weave_cloth(const Matter& body, const body::Cloth& settings, const World& world) {
    Net net = net_of(body, settings.resolution, world);
    if (net.triangles.empty()) body.refuse("it is too narrow for its resolution; raise resolution");
    double area = 0;
    for (const Triangle& triangle : net.triangles) area += area_of(net.points, triangle);
    Fabric fabric;
    fabric.size = std::sqrt(area), fabric.spacing = std::sqrt(2 * area / double(net.triangles.size()));
    fabric.bending = settings.bending.value_or(fabric.size / 36);
    const double thickness = settings.thickness.value_or(0.3 * std::min(fabric.spacing, fabric.size / 30));
    if (thickness > 2 * fabric.spacing) {
        body.refuse(
            fmt::format("thickness must be at most {:.3g}, twice its points' spacing; or lower resolution",
                        2 * fabric.spacing));
    }
    const double density = body.mass(body.surface().area(), cloth_density) / area;
    fabric.radii.assign(net.points.size(), thickness / 2);
    fabric.sails = areas_at_points(net, area);
    for (const float sail : fabric.sails) fabric.masses.push_back(sail * density);
    tie_edges(net, settings, density * standard_gravity, fabric);
    fabric.points = std::move(net.points), fabric.triangles = std::move(net.triangles);
    fabric.facets = std::move(net.facets), fabric.held = std::move(net.held),
    fabric.look = std::move(net.look);
    return fabric;
}

}  // namespace halation::simulate::cloth
