#include "geometry/splats.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "geometry/large_vector.h"
#include "geometry/point_tree.h"

namespace halation {
namespace {

using Cell = PointTree::Cell;

// Four points are measured at once, against one neighbour after another.
constexpr size_t lanes = 4;
using Floats = float __attribute__((vector_size(4 * lanes)));
using Floats3 = std::array<Floats, 3>;
constexpr float unfound = 1e6f;  // A squared distance, far beyond any within reach.

Floats3 operator-(const Vec3f& a, const Floats3& b) { return {a.x - b[0], a.y - b[1], a.z - b[2]}; }
Floats dot3(const Floats3& a, const Floats3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Floats3 cross3(const Floats3& a, const Floats3& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
Floats least(Floats a, Floats b) { return a < b ? a : b; }
Floats most(Floats a, Floats b) { return a > b ? a : b; }

// Squared distances to the nearest neighbour and to the eighth.
struct Spacing {
    Floats first, eighth;
};

Spacing measure_spacing(const Floats3& points, std::span<const Vec3f> neighbours) {
    std::array<Floats, 8> nearest;
    nearest.fill(Floats{} + unfound);
    for (const Vec3f& neighbour : neighbours) {
        const Floats3 step = neighbour - points;
        const Floats distance2 = dot3(step, step);
        const Floats other = distance2 > 0 ? distance2 : unfound;
#pragma GCC unroll 8
        for (size_t i = nearest.size() - 1; i > 0; --i)
            nearest[i] = least(nearest[i], most(nearest[i - 1], other));
        nearest[0] = least(nearest[0], other);
    }
    return {nearest.front(), nearest.back()};
}

// Where the neighbours lie as seen from a point, and how they spread about that.
struct Scatter {
    Floats3 mean;
    std::array<Floats3, 3> covariance;
};

Scatter measure_scatter(const Floats3& points, std::span<const Vec3f> neighbours, Floats radius2) {
    Floats count{}, x{}, y{}, z{}, xx{}, xy{}, xz{}, yy{}, yz{}, zz{};
    for (const Vec3f& neighbour : neighbours) {
        const Floats3 step = neighbour - points;
        const auto near = dot3(step, step) <= radius2;
        const Floats dx = near ? step[0] : 0, dy = near ? step[1] : 0, dz = near ? step[2] : 0;
        count += near ? Floats{} + 1 : 0;
        x += dx, y += dy, z += dz;
        xx += dx * dx, xy += dx * dy, xz += dx * dz, yy += dy * dy, yz += dy * dz, zz += dz * dz;
    }
    const Floats share = 1 / count;
    x *= share, y *= share, z *= share;
    xx = xx * share - x * x, xy = xy * share - x * y, xz = xz * share - x * z;
    yy = yy * share - y * y, yz = yz * share - y * z, zz = zz * share - z * z;
    return {{x, y, z}, {{{xx, xy, xz}, {xy, yy, yz}, {xz, yz, zz}}}};
}

// How near a point and its neighbours lie to their plane. Random points often fit roughly by chance.
enum class Fit : uint8_t { none, rough, close };

struct Plane {
    Vec3f normal{0};  // Zero along a curve.
    Fit fit = Fit::none;
};

// The normal is the axis of least variance (Hoppe et al. 1992, "Surface Reconstruction from Unorganized
// Points"). With variances a < b < c, the covariance's adjugate has the same axes with values bc > ac > ab,
// so multiplying by it turns a vector towards the normal.
void fit_planes(Scatter scatter, std::span<Plane, lanes> planes) {
    auto& rows = scatter.covariance;
    const Floats variance = rows[0][0] + rows[1][1] + rows[2][2];
    const Floats scale = 1 / most(variance, Floats{} + 1e-30f);  // Now a + b + c = 1.
    for (Floats3& row : rows) row = {row[0] * scale, row[1] * scale, row[2] * scale};
    const std::array adjugate{cross3(rows[1], rows[2]), cross3(rows[2], rows[0]), cross3(rows[0], rows[1])};
    const Floats breadth = adjugate[0][0] + adjugate[1][1] + adjugate[2][2];  // ab + ac + bc
    const Floats bulk = dot3(rows[0], adjugate[0]);                           // abc

    const Floats largest = most(adjugate[0][0], most(adjugate[1][1], adjugate[2][2]));
    Floats3 axis;
    for (size_t i = 0; i < 3; ++i) axis[i] = adjugate[i][i] == largest ? Floats{} + float(1 << i) : 0;
    for (int step = 0; step < 4; ++step)
        axis = {dot3(adjugate[0], axis), dot3(adjugate[1], axis), dot3(adjugate[2], axis)};

    const Floats length2 = dot3(axis, axis);
    const Floats offset = dot3(axis, scatter.mean);
    const auto broad = (breadth > 0.03f) & (length2 > 0);
    const auto within = [&](float thickness) {
        // The ratio of bulk to breadth squared is 0 on a plane and 1/3 in a ball.
        return broad & (bulk < thickness * breadth * breadth) &
               (offset * offset < thickness * variance * length2);
    };
    const auto rough = within(0.2f), close = within(0.04f);
    for (size_t i = 0; i < lanes; ++i) {
        const Vec3f normal{axis[0][i], axis[1][i], axis[2][i]};
        planes[i] = {broad[i] != 0 ? normal * (1 / std::sqrt(length2[i])) : Vec3f(0),
                     Fit(int(rough[i] != 0) + int(close[i] != 0))};
    }
}

// What is known of a leaf's points, in units of its reach.
struct Survey {
    std::array<float, PointTree::leaf_size> first{}, eighth{};
    std::array<Plane, PointTree::leaf_size> planes;
    size_t count = 0;

    // The points vote, so that a crease is still a surface, and a chance plane in a volume is not.
    [[nodiscard]] size_t votes(Fit least_fit, float least_eighth = 0) const {
        size_t total = 0;
        for (size_t i = 0; i < count; ++i)
            total += size_t(planes[i].fit >= least_fit && eighth[i] >= least_eighth);
        return total;
    }
    [[nodiscard]] bool is_surface() const { return 5 * votes(Fit::rough) >= 2 * count; }
};

Survey survey_leaf(const PointTree& tree, const Cell& leaf, bool with_planes) {
    PointTree::Neighbours found;
    tree.find_neighbours(leaf, found);
    const std::span neighbours(found.positions.data(), found.count);
    const float scale = 1 / std::max(leaf.reach, std::numeric_limits<float>::min());
    for (Vec3f& position : neighbours) position = (position - leaf.points[0].position) * scale;

    Survey survey{.count = leaf.points.size()};
    for (size_t start = 0; start < leaf.points.size(); start += lanes) {
        const auto along = [&](int axis) {
            const auto at = [&](size_t i) {
                return neighbours[std::min(start + i, leaf.points.size() - 1)][axis];
            };
            return Floats{at(0), at(1), at(2), at(3)};
        };
        const Floats3 points{along(0), along(1), along(2)};
        const Spacing spacing = measure_spacing(points, neighbours);
        for (size_t i = 0; i < lanes; ++i) {
            survey.first[start + i] = std::sqrt(spacing.first[i]);
            survey.eighth[start + i] = std::sqrt(spacing.eighth[i]);
        }
        if (!with_planes) continue;
        fit_planes(measure_scatter(points, neighbours, 2.1f * spacing.eighth),
                   std::span(survey.planes).subspan(start).first<lanes>());
    }
    return survey;
}

float median(std::array<float, PointTree::leaf_size> values, size_t count) {
    std::nth_element(values.begin(), values.begin() + count / 2, values.begin() + count);
    return values[count / 2];
}

// What most of the cloud is like.
struct Norm {
    float reach = 0;
    bool surface = false;
};

Norm find_norm(const PointTree& tree, bool with_planes) {
    std::vector<float> reaches;
    size_t on_surfaces = 0;
    for (size_t i = 0; i < tree.leaves().size(); i += tree.leaves().size() / 128 + 1) {
        const Cell& leaf = *tree.leaves()[i];
        reaches.insert(reaches.end(), leaf.points.size(), leaf.reach);
        if (with_planes && survey_leaf(tree, leaf, true).is_surface()) on_surfaces += leaf.points.size();
    }
    const auto middle = reaches.begin() + std::ssize(reaches) / 2;
    std::ranges::nth_element(reaches, middle);
    return {*middle, 2 * on_surfaces > reaches.size()};
}

void size_leaf(const PointTree& tree, const Cell& leaf, const Norm& norm, Splats& splats) {
    const bool wide = leaf.reach > 2 * norm.reach;
    const Survey survey = survey_leaf(tree, leaf, wide || !splats.normals.empty());
    const float eighth = median(survey.eighth, survey.count);
    const bool lonely = eighth * eighth > unfound / 2;
    const bool sparse = wide && leaf.reach * eighth > 2 * norm.reach;
    // Large discs need strong evidence, and a scrap of dense surface among strays is none.
    const bool strays =
        lonely || (sparse && survey.votes(Fit::close, 0.7f * eighth) < std::max<size_t>(3, survey.count / 4));
    // A scan's rough spots keep their normals, since patches without any would show.
    const bool surface =
        survey.is_surface() || (norm.surface && survey.votes(Fit::rough) >= survey.count / 24);

    // Discs that reach the eighth neighbour close random points. A square grid, which has that neighbour only
    // 1.41 times as far as the first, is closed by half of that.
    const float share = std::clamp(0.4f * eighth / median(survey.first, survey.count), 0.57f, 1.0f);
    for (size_t i = 0; i < survey.count; ++i) {
        const uint32_t site = leaf.points[i].site;
        const float own_eighth = std::clamp(survey.eighth[i], 0.9f * eighth, 1.5f * eighth);
        const float radius = leaf.reach * std::min(share * own_eighth, 1.5f);
        splats.radii[site] = strays ? std::min(radius, 0.6f * norm.reach) : radius;
        if (surface && !strays && !splats.normals.empty()) splats.normals[site] = survey.planes[i].normal;
    }
}

template <class T>
void spread_to_vertices(const Sites& sites, std::vector<T>& values) {
    if (values.empty() || sites.size() == sites.of_vertex.size()) return;
    // Sites are numbered in order of appearance, so going backwards overwrites none that is still needed.
    for (size_t vertex = values.size(); vertex-- > 0;) values[vertex] = values[sites.of_vertex[vertex]];
}

}  // namespace

Splats size_splats(std::span<const Vec3f> positions, bool find_normals) {
    if (positions.empty()) return {};
    const Sites sites(positions);
    const PointTree tree(sites);
    const Norm norm = find_norm(tree, find_normals);
    Splats splats{large_vector<float>(positions.size()),
                  large_vector<Vec3f>(find_normals ? positions.size() : 0)};
    parallel_ranges(tree.leaves().size(), 256, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) size_leaf(tree, *tree.leaves()[i], norm, splats);
    });
    spread_to_vertices(sites, splats.radii);
    spread_to_vertices(sites, splats.normals);
    return splats;
}

Box3f bounds_without_strays(std::span<const Vec3f> positions) {
    constexpr size_t most_samples = 4096, stray_share = 200;
    Box3f bulk;
    for (int axis = 0; axis < 3 && !positions.empty(); ++axis) {
        std::vector<float> values;
        for (size_t i = 0; i < positions.size(); i += (positions.size() / most_samples) | 1)
            values.push_back(positions[i][axis]);
        const auto low = values.begin() + ptrdiff_t(values.size() / stray_share),
                   high = values.end() - 1 - (low - values.begin());
        std::ranges::nth_element(values, low), bulk.min[axis] = *low;
        std::ranges::nth_element(values, high), bulk.max[axis] = *high;
    }
    const float margin = bulk.min == bulk.max ? INFINITY : 3 * length(bulk.size());
    Box3f bounds;
    for (const Vec3f& position : positions) {
        if (all(greaterThanEqual(position, bulk.min - margin) && lessThanEqual(position, bulk.max + margin)))
            bounds.add(position);
    }
    return bounds;
}

}  // namespace halation
