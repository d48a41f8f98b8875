#include "geometry/atlas/patch.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "geometry/atlas/seams.h"
#include "geometry/buckets.h"
#include "geometry/sites.h"

namespace halation::atlas {
namespace {

// A facet's side, listed under the lower of its two points.
struct Side {
    uint32_t upper, facet;
    uint8_t k;
    bool rises;
    auto operator<=>(const Side&) const = default;
};

// Where more than two facets share an edge, each takes the flattest continuation that is still free. So
// doubled faces, and the two sides of a sheet, come apart as layers.
void pair_up(Patch& patch, std::span<const Side> sides) {
    constexpr size_t most_tried = 8;
    const auto neighbor = [&](const Side& side) -> uint32_t& {
        return patch.facets[side.facet].neighbors[side.k];
    };
    const auto normal = [&](const Side& side) {
        return normalize(patch.area_vector(patch.facets[side.facet]));
    };
    for (size_t i = 0; i + 1 < sides.size(); ++i) {
        if (neighbor(sides[i]) != none) continue;
        const Side* best = nullptr;
        double best_cos = -0.99;
        for (const Side& other : sides.subspan(i + 1, std::min(most_tried, sides.size() - i - 1))) {
            if (other.rises == sides[i].rises || neighbor(other) != none) continue;
            const double cos = sides.size() == 2 ? 1 : dot(normal(sides[i]), normal(other));
            if (cos > best_cos + 1e-9) best = &other, best_cos = cos;
        }
        if (best == nullptr) continue;
        neighbor(sides[i]) = best->facet;
        neighbor(*best) = sides[i].facet;
    }
}

void find_neighbors(Patch& patch) {
    Buckets<Side> sides(patch.points.size(), [&](const auto& put) {
        for (uint32_t f = 0; f < patch.facets.size(); ++f) {
            for (uint8_t k = 0; k < 3; ++k) {
                const uint32_t from = patch.facets[f].corners[k], to = patch.facets[f].corners[(k + 1) % 3];
                put(std::min(from, to), Side{std::max(from, to), f, k, from < to});
            }
        }
    });
    parallel_ranges(sides.size(), 4096, [&](size_t begin, size_t end) {
        for (size_t point = begin; point < end; ++point) {
            std::ranges::sort(sides[point]);
            for (std::span<const Side> rest = sides[point]; !rest.empty();) {
                const auto others = std::ranges::upper_bound(rest, rest[0].upper, {}, &Side::upper);
                pair_up(patch, {rest.begin(), others});
                rest = {others, rest.end()};
            }
        }
    });
}

}  // namespace

double Patch::area() const {
    double sum = 0;
    for (const Facet& facet : facets) sum += length(area_vector(facet));
    return sum;
}

Patch patch_of(const Mesh& mesh, const Mat3d& transform) {
    const Sites sites(mesh.positions);
    const std::vector<uint32_t> polygons = polygons_of_triangles(mesh);
    Patch patch{reserved_vector<Vec3d>(sites.size()), reserved_vector<Facet>(mesh.triangles.size())};
    for (size_t site = 0; site < sites.size(); ++site) patch.points.emplace_back(sites.position(site));
    for (uint32_t t = 0; t < mesh.triangles.size(); ++t) {
        const auto [a, b, c] = mesh.triangles[t];
        patch.facets.push_back({.corners = {sites.of_vertex[a], sites.of_vertex[b], sites.of_vertex[c]},
                                .triangle = t,
                                .polygon = polygons[t]});
    }
    const auto has_no_area = [&](const Facet& facet) {
        return !std::isnormal(length(patch.area_vector(facet)));
    };
    std::erase_if(patch.facets, has_no_area);  // Before the transform's rounding gives them one.
    for (Vec3d& point : patch.points) point = transform * point;
    std::erase_if(patch.facets, has_no_area);
    find_neighbors(patch);
    return patch;
}

std::vector<Patch> split(const Patch& patch, std::span<const uint32_t> labels) {
    const Buckets<uint32_t> groups(labels.size(), [&](const auto& put) {
        for (auto f = uint32_t(labels.size()); f-- > 0;) {
            if (labels[f] != none) put(labels[f], f);
        }
    });
    std::vector<Patch> parts;
    std::vector<uint32_t> new_facet(labels.size()), new_point(patch.points.size());
    std::vector<uint32_t> last_label(patch.points.size(), none);
    for (uint32_t label = 0; label < groups.size(); ++label) {
        const std::span<const uint32_t> group = groups[label];
        if (group.empty()) continue;
        Patch& part = parts.emplace_back();
        part.facets.reserve(group.size());
        part.points.reserve(group.size() + 2);
        for (uint32_t i = 0; i < group.size(); ++i) new_facet[group[i]] = i;
        for (const uint32_t f : group) {
            Facet& facet = part.facets.emplace_back(patch.facets[f]);
            for (uint32_t& other : facet.neighbors)
                other = other != none && labels[other] == label ? new_facet[other] : none;
            for (uint32_t& point : facet.corners) {
                if (last_label[point] != label) {
                    last_label[point] = label;
                    new_point[point] = uint32_t(part.points.size());
                    part.points.push_back(patch.points[point]);
                }
                point = new_point[point];
            }
        }
    }
    return parts;
}

}  // namespace halation::atlas
