// The patch whose hull stands out most is cut by a plane, again and again, as in Lien and Amato 2007,
// "Approximate Convex Decomposition of Polyhedra".
#include "simulate/rigid/decompose.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "core/parallel.h"

namespace halation::simulate::rigid {
namespace {

struct Patch {
    std::vector<std::vector<Vec3d>> polygons;
    Hull hull;
    double volume = 0;  // The hull's.
    double error = 0;
    Vec3d foot{0};  // The surface's point nearest to where the hull stands out most.

    void wrap() {
        std::vector<Vec3d> points;
        for (const std::vector<Vec3d>& polygon : polygons)
            points.insert(points.end(), polygon.begin(), polygon.end());
        std::ranges::sort(points, {},
                          [](const Vec3d& point) { return std::tuple(point.x, point.y, point.z); });
        points.erase(std::ranges::unique(points).begin(), points.end());
        hull = hull_of(points);
        for (const auto& [a, b, c] : hull.triangles)
            volume += determinant(
                Mat3d(hull.points[a] - points[0], hull.points[b] - points[0], hull.points[c] - points[0]));
        volume = std::abs(volume) / 6;
    }
};

using Halves = std::array<Patch, 2>;

// A polygon that lies in the plane goes with the solid behind it.
Halves cut(const Patch& patch, int axis, double level, double slack) {
    Halves halves;
    for (const std::vector<Vec3d>& polygon : patch.polygons) {
        const auto side = [&](const Vec3d& p) {
            return int(p[axis] > level + slack) - int(p[axis] < level - slack);
        };
        std::array<std::vector<Vec3d>, 2> parts;
        bool below = false, above = false;
        for (size_t i = 0; i < polygon.size(); ++i) {
            const Vec3d &from = polygon[i], &to = polygon[(i + 1) % polygon.size()];
            below = below || side(from) < 0, above = above || side(from) > 0;
            if (side(from) <= 0) parts[0].push_back(from);
            if (side(from) >= 0) parts[1].push_back(from);
            if (side(from) * side(to) >= 0) continue;
            for (std::vector<Vec3d>& part : parts)
                part.push_back(mix(from, to, (level - from[axis]) / (to[axis] - from[axis])));
        }
        if (!below && !above)
            (cross(polygon[1] - polygon[0], polygon[2] - polygon[0])[axis] > 0 ? below : above) = true;
        if (below) halves[0].polygons.push_back(std::move(parts[0]));
        if (above) halves[1].polygons.push_back(std::move(parts[1]));
    }
    return halves;
}

// Across each axis, through the middle or the foot: whichever leaves the least in the hulls. No one cut helps
// a ring, so even cuts across its length are favoured.
std::optional<Halves> best_cut(const Patch& patch) {
    Box3d box;
    for (const Vec3d& point : patch.hull.points) box.add(point);
    const Vec3d size = box.size();
    const double longest = std::max({size.x, size.y, size.z});
    std::array<Halves, 6> tried;
    std::array<double, 6> scores{};
    parallel_for(tried.size(), [&](size_t i) {
        const int axis = int(i / 2);
        const double level = (i % 2 == 0 ? box.center() : patch.foot)[axis];
        const double off_center = std::abs(level - box.center()[axis]);
        scores[i] = INFINITY;
        if (off_center + 1e-3 * longest >= size[axis] / 2) return;
        auto& [lower, upper] = tried[i] = cut(patch, axis, level, 1e-5 * longest);
        if (lower.polygons.empty() || upper.polygons.empty()) return;
        lower.wrap(), upper.wrap();
        scores[i] = (lower.volume + upper.volume) / (patch.volume + 1e-6 * std::pow(longest, 3)) +
                    0.2 * (1 - (size[axis] - 2 * off_center) / longest);
    });
    const size_t best = std::ranges::min_element(scores) - scores.begin();
    return std::isfinite(scores[best]) ? std::optional(std::move(tried[best])) : std::nullopt;
}

struct Gauge {
    const Shell &closed, &sheets;
    double spacing;

    void probe(const Vec3d& point, Patch& patch) const {
        Shell::Foot nearest{.normal = Vec3f(0), .distance = INFINITY};
        for (const Shell* shell : {&closed, &sheets}) {
            nearest = shell->nearest(point, nearest.distance).value_or(nearest);
            if (nearest.distance <= patch.error) return;
        }
        patch.error = nearest.distance, patch.foot = point - Vec3d(nearest.distance * nearest.normal);
    }

    // At a lattice over each triangle of the hull.
    void measure(Patch& patch) const {
        for (const auto& [i, j, k] : patch.hull.triangles) {
            const Vec3d a = patch.hull.points[i], b = patch.hull.points[j], c = patch.hull.points[k];
            const double longest = std::max({distance(a, b), distance(b, c), distance(c, a)});
            const int count = 1 + int(longest / spacing);
            for (int u = 0; u < count; ++u) {
                for (int v = 0; u + v < count; ++v)
                    probe(a + ((u + 1.0 / 3) * (b - a) + (v + 1.0 / 3) * (c - a)) / double(count), patch);
            }
        }
    }
};

}  // namespace

Decomposition decompose(const Surface& surface, const Shell& closed, const Shell& sheets, double tolerance,
                        size_t most_pieces) {
    const Gauge gauge{closed, sheets, 8 * tolerance};
    std::vector<Patch> patches(1);
    for (const auto& [a, b, c] : surface.triangles)
        patches[0].polygons.push_back({surface.points[a], surface.points[b], surface.points[c]});
    patches[0].wrap(), gauge.measure(patches[0]);
    while (patches.size() < most_pieces) {
        Patch& worst = *std::ranges::max_element(patches, {}, &Patch::error);
        std::optional<Halves> halves = worst.error > tolerance ? best_cut(worst) : std::nullopt;
        if (!halves) break;
        parallel_for(2, [&](size_t i) { gauge.measure((*halves)[i]); });
        worst = std::move((*halves)[0]);
        patches.push_back(std::move((*halves)[1]));
    }
    Decomposition result;
    for (Patch& patch : patches) {
        result.pieces.push_back({.points = std::move(patch.hull.points)});
        result.error = std::max(result.error, patch.error);
    }
    return result;
}

}  // namespace halation::simulate::rigid
