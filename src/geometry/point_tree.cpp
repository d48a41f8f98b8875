#include "geometry/point_tree.h"

#include <algorithm>
#include <cmath>

#include "core/boxes.h"
#include "core/parallel.h"

namespace halation {
namespace {

using Cell = PointTree::Cell;
using Point = PointTree::Point;
using PointLanes = float __attribute__((vector_size(16)));

// The fourth lane holds the site's bits, and is never used as a number.
Box3f bounds_of_points(std::span<const Point> points) {
    auto low = std::bit_cast<PointLanes>(points[0]);
    PointLanes high = low;
    for (const Point& point : points) {
        const auto lanes = std::bit_cast<PointLanes>(point);
        low = low < lanes ? low : lanes;
        high = high > lanes ? high : lanes;
    }
    return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

// Lomuto's partition, with no branch to mispredict. Returns the number of points below the plane.
size_t partition(std::span<Point> points, int axis, float plane) {
    size_t below = 0;
    for (Point& point : points) {
        const bool is_below = (&point.position.x)[axis] < plane;
        std::swap(point, points[below]);
        below += size_t(is_below);
    }
    return below;
}

// Cutting space in half, rather than the points, leaves strays in cells of their own.
void grow(Cell& cell, std::span<Point> points, float parents_reach) {
    cell.points = points;
    cell.bounds = bounds_of_points(points);
    const Vec3d size = Vec3d(cell.bounds.max) - Vec3d(cell.bounds.min);
    cell.reach = float(std::min(1.3 * std::sqrt(dot(size, size) / double(points.size())), 1e37));
    constexpr size_t too_few_to_tell = 6;
    if (points.size() <= too_few_to_tell) cell.reach = std::max(cell.reach, parents_reach);
    if (points.size() <= PointTree::leaf_size) return;

    const int axis = size.x >= std::max(size.y, size.z) ? 0 : 1 + int(size.z > size.y);
    const float middle = cell.bounds.center()[axis];
    const bool between = cell.bounds.min[axis] < middle && middle < cell.bounds.max[axis];
    const size_t below = partition(points, axis, between ? middle : cell.bounds.max[axis]);
    cell.halves = std::make_unique<std::array<Cell, 2>>();
    const auto grow_half = [&](size_t half) {
        grow((*cell.halves)[half], half == 0 ? points.first(below) : points.subspan(below), cell.reach);
    };
    constexpr size_t worth_a_thread = 16'384;
    if (std::min(below, points.size() - below) >= worth_a_thread) {
        parallel_for(2, grow_half);
    } else {
        grow_half(0);
        grow_half(1);
    }
}

void list_leaves(const Cell& cell, std::vector<const Cell*>& leaves) {
    if (!cell.halves) {
        leaves.push_back(&cell);
        return;
    }
    for (const Cell& half : *cell.halves) list_leaves(half, leaves);
}

struct Search {
    const Cell& leaf;
    Box3f region;
    PointTree::Neighbours& found;
    int leaves_left = 64;  // Bounds the work where a sparse leaf lies along a dense crowd.

    void visit(const Cell& cell) {
        if (cell.halves) {
            for (const Cell& half : *cell.halves) {
                if (leaves_left > 0 && overlap(half.bounds, region)) visit(half);
            }
        } else if (&cell != &leaf) {
            take(cell.points);
        }
    }

    void take(std::span<const Point> points) {
        const PointLanes low{region.min.x, region.min.y, region.min.z, 0};
        const PointLanes high{region.max.x, region.max.y, region.max.z, 0};
        size_t count = found.count;
        for (const Point& point : points) {
            const auto lanes = std::bit_cast<PointLanes>(point);
            const auto inside = (lanes >= low) & (lanes <= high);
            found.positions[count] = point.position;
            count += inside[0] & inside[1] & inside[2] & 1;
        }
        found.count = count;
        leaves_left = count > PointTree::most_neighbours ? 0 : leaves_left - 1;
    }
};

}  // namespace

PointTree::PointTree(const Sites& sites) : points_(sites.size()), root_(std::make_unique<Cell>()) {
    if (sites.size() == 0) return;
    parallel_ranges(sites.size(), 1 << 16, [&](size_t begin, size_t end) {
        for (size_t site = begin; site < end; ++site) points_[site] = {sites.position(site), uint32_t(site)};
    });
    grow(*root_, points_, 0);
    list_leaves(*root_, leaves_);
}

void PointTree::find_neighbours(const Cell& leaf, Neighbours& neighbours) const {
    std::ranges::transform(leaf.points, neighbours.positions.begin(), &Point::position);
    const auto all_fit = [&](float margin) {
        neighbours.count = leaf.points.size();
        Search search{leaf, grown(leaf.bounds, margin), neighbours};
        search.visit(*root_);
        return search.leaves_left > 0;
    };
    // A search that runs out of room has found some points, but not the nearest. That still beats too few.
    float margin = leaf.reach;
    for (int tries = 1; !all_fit(margin) && tries < 4; ++tries) margin /= 2;
    if (margin < leaf.reach && neighbours.count < leaf_size) all_fit(2 * margin);
}

}  // namespace halation
