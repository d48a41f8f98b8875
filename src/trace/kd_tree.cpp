// A kd-tree cuts each cell across an axis, where the surface area heuristic expects rays to have the least
// work (Wald and Havran 2006, "On building fast kd-Trees for Ray Tracing, and on doing that in O(N log N)").
#include "trace/plane_tree.h"

namespace halation {
namespace {

constexpr int slice_count = 32;
constexpr double step_cost = 1.5;  // Of passing a node, in triangle tests.

// How many fragments begin, and how many end, in each of a cell's equal slices along each axis.
struct Tally {
    uint32_t begin[3][slice_count] = {}, end[3][slice_count] = {};
};

Tally tally_slices(const Fragments& fragments, const Box3d& cell) {
    const auto slice_of = [&](const Vec3d& point) {
        return glm::ivec3(
            clamp((point - cell.min) / cell.size() * double(slice_count), 0.0, slice_count - 1.0));
    };
    Tally tally;
    for (size_t i = 0; i < fragments.size(); ++i) {
        Box3d box;
        for (const Vec3d& point : fragments[i]) box.add(point);
        const glm::ivec3 first = slice_of(box.min), last = slice_of(box.max);
        for (int axis = 0; axis < 3; ++axis) {
            ++tally.begin[axis][first[axis]];
            ++tally.end[axis][last[axis]];
        }
    }
    return tally;
}

std::optional<Divider> choose_kd_plane(const Fragments& fragments, const Box3d& cell, double margin) {
    if (fragments.size() <= 2) return {};
    const Tally tally = tally_slices(fragments, cell);
    std::optional<Divider> best;
    double best_cost = (double(fragments.size()) - step_cost) * half_area(cell);  // That of not cutting.
    for (int axis = 0; axis < 3; ++axis) {
        const double thickness = cell.size()[axis] / slice_count;
        if (thickness < margin) continue;
        Box3d below = cell, above = cell;
        double count_below = 0, count_above = double(fragments.size());
        for (int slice = 1; slice < slice_count; ++slice) {
            count_below += tally.begin[axis][slice - 1];
            count_above -= tally.end[axis][slice - 1];
            below.max[axis] = above.min[axis] = cell.min[axis] + slice * thickness;
            const double cost = count_below * half_area(below) + count_above * half_area(above);
            if (cost < best_cost) {
                best = Divider::across(axis, below.max[axis]);
                best_cost = cost;
            }
        }
    }
    return best;
}

}  // namespace

std::unique_ptr<Accelerator> make_kd_tree(const Soup& soup) { return make_plane_tree(soup, choose_kd_plane); }

}  // namespace halation
