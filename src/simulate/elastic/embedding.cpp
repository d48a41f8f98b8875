#include "simulate/elastic/embedding.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "geometry/weld.h"
#include "simulate/finer_mesh.h"

namespace halation::simulate::elastic {

using structure::Extent;
using structure::Place;

namespace {

constexpr double usual_cells = 1500, most_cells = 200'000, most_cells_in_bounds = 1'000'000;
constexpr float least_fill =
    0.1F;  // A cell that only a sheet or a sliver passes through still holds together.

Mat3d own_axes(const Mat4d& to_space) {
    const Vec3d x = normalize(Vec3d(to_space[0])), z = normalize(cross(x, Vec3d(to_space[1])));
    return {x, cross(z, x), z};
}

Vec3d cells_along(const Vec3d& size, double side) { return max(round(size / side), 1.0); }

double choose_side(const Matter& matter, const Surface& surface, const Vec3d& size,
                   std::optional<double> wanted) {
    const double volume = std::abs(surface.volume()), area = surface.area();
    if (!(area > 0)) matter.refuse("it has no faces; an elastic body is made from a surface");
    const auto fits = [&](double side, double most) {
        const Vec3d along = cells_along(size, side);
        const double in_bounds = along.x * along.y * along.z;
        return in_bounds <= most_cells_in_bounds &&
               std::min(in_bounds, (volume / side + 0.75 * area) / (side * side)) <= most;
    };
    const double longest = std::max({size.x, size.y, size.z});
    double side = wanted ? std::max(*wanted, longest / 1e7) : longest / 64;
    while (!fits(side, wanted ? most_cells : usual_cells)) side *= 1.03;
    if (wanted && side != *wanted) {
        matter.refuse(fmt::format(
            "it would have more than {:.0f} cells, or {:.0f} in its bounds; raise cell to about {:.2g}",
            most_cells, most_cells_in_bounds, 1.06 * side));
    }
    return std::min(side, longest);
}

Place cell_around(const Vec3f& in_cells, const Extent& extent) {
    return clamp(Place(floor(in_cells)), Place(0), extent.size - 1);
}

}  // namespace

Embedding::Embedding(const Matter& matter, std::optional<double> wanted)
    : meshes(matter.meshes()), axes(own_axes(matter.to_space)) {
    Box3d bounds;
    for (const Mesh& mesh : meshes) {
        for (const Vec3f& position : mesh.positions) bounds.add(Vec3d(position) * axes);
    }
    const double side = choose_side(matter, Surface(meshes), bounds.size(), wanted);
    const Vec3d counts = cells_along(bounds.size(), side);
    cell = max(bounds.size() / counts, side / 4);  // Flatter cells would be slow to solve.
    corner_ = axes * (bounds.center() - counts * cell / 2.0);

    for (Mesh& mesh : meshes) halve_long_edges(mesh, float(0.6 * side));
    Surface surface(meshes);
    for (Vec3f& point : surface.points) point = to_cells(point);
    fill_cells({Place(counts)}, surface);
    make_hull(surface);
}

void Embedding::fill_cells(const Extent& extent, const Surface& in_cells) {
    voxels_ = Voxels(extent, in_cells);
    std::vector<float> all = voxels_.fills();
    for (float& fill : all) fill = fill > 0 ? std::max(fill, least_fill) : 0;
    for (const Vec3f& point : in_cells.points) {
        float& fill = all[extent.index(cell_around(point, extent))];
        fill = std::max(fill, least_fill);
    }
    join_cells(extent, least_fill, all);
    lattice = structure::Lattice(extent, false, all);
    for (const Place& at : lattice.cells) fills.push_back(all[extent.index(at)]);

    // A sheet with two sides is closed too, but has no volume to speak of.
    const double filled = std::accumulate(fills.begin(), fills.end(), 0.0),
                 enclosed = in_cells.is_closed() ? std::abs(in_cells.volume()) : 0;
    volume = (enclosed > 1e-3 * filled ? enclosed : filled) * cell.x * cell.y * cell.z;
}

// The points in each half of a cell become the one that is farthest out, which keeps corners and edges.
void Embedding::make_hull(const Surface& in_cells) {
    const std::vector<Vec3f>& points = in_cells.points;
    std::vector<uint32_t> clusters(points.size());
    const size_t count = weld(clusters, points.size(), [&](size_t i) {
                             const glm::uvec3 at(2.f * points[i] + 1.5f);
                             return WeldKey{at.x, at.y, at.z};
                         }).size();
    const Vec3f middle = Vec3f(lattice.extent.size) / 2.f;
    std::vector<Vec3f> chosen(count, middle);
    for (size_t i = 0; i < points.size(); ++i) {
        Vec3f& best = chosen[clusters[i]];
        if (distance(points[i], middle) > distance(best, middle)) best = points[i];
    }
    hull.normals.assign(count, Vec3f(0));
    for (const auto& [a, b, c] : in_cells.triangles) {
        const Triangle coarse{clusters[a], clusters[b], clusters[c]};
        for (const uint32_t i : coarse)
            hull.normals[i] += cross(points[b] - points[a], points[c] - points[a]);
        if (coarse[0] != coarse[1] && coarse[1] != coarse[2] && coarse[2] != coarse[0])
            hull.triangles.push_back(coarse);
    }
    for (size_t i = 0; i < count; ++i) {
        hull.anchors.push_back(anchor_at(to_space(chosen[i])));
        Vec3f& normal = hull.normals[i];
        if (!(length(normal) > 0)) continue;
        const Vec3f step = 0.4f * normalize(normal);
        const int outwards = int(voxels_.holds(chosen[i] - step)) - int(voxels_.holds(chosen[i] + step));
        normal = float(outwards) * normalize(step / Vec3f(cell));
    }
}

Anchor Embedding::anchor_at(const Vec3f& point) const {
    const Vec3f in_cells = to_cells(point);
    Place at = cell_around(in_cells, lattice.extent);
    // A point on a cell's side may have been rounded over it.
    for (int k = 0; k < 8 && lattice.cell_at(at) == structure::Lattice::none; ++k)
        at = cell_around(in_cells + 0.05f * (Vec3f(structure::corner_offset(k)) - 0.5f), lattice.extent);
    Anchor anchor{.cell = lattice.cell_at(at)};
    const Vec3f within = in_cells - Vec3f(at);
    for (int k = 0; k < 8; ++k) {
        const Vec3f weights = mix(1.f - within, within, Vec3f(structure::corner_offset(k)));
        anchor.corners[k] = {lattice.corner(anchor.cell, k), weights.x * weights.y * weights.z};
    }
    return anchor;
}

bool Embedding::buries(const Vec3f& point) const {
    const Vec3f in_cells = to_cells(point);
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
        const Vec3f step = glm::mat3(0.26f)[axis];
        return voxels_.holds(in_cells - step) && voxels_.holds(in_cells + step);
    });
}

}  // namespace halation::simulate::elastic
