// A BSP tree cuts each cell by the plane of one of its triangles (Fuchs, Kedem and Naylor 1980, "On Visible
// Surface Generation by A Priori Tree Structures"). No such plane divides a convex mesh, so those that stand
// upright on a triangle's edges are tried too (Ize, Wald and Parker 2008, "Ray Tracing with the BSP Tree").
#include "trace/plane_tree.h"

namespace halation {
namespace {

constexpr size_t bsp_leaf_size = 6;
constexpr size_t triangles_tried = 4;
constexpr size_t fragments_counted = 64;

// Calls visit(i) for up to `wanted` numbers spread evenly below `count`.
void for_a_sample(size_t count, size_t wanted, const auto& visit) {
    const size_t taken = std::min(count, wanted);
    for (size_t i = 0; i < taken; ++i) visit((2 * i + 1) * count / (2 * taken));
}

std::array<Divider, 4> planes_of(const Corners& corners) {
    const Vec3d a = corners[0], b = corners[1], c = corners[2];
    const auto through = [](const Vec3d& point, const Vec3d& normal) {
        return Divider{normalize(normal), dot(normalize(normal), point)};
    };
    const Vec3d normal = cross(b - a, c - a);
    return {through(a, normal), through(a, cross(b - a, normal)), through(b, cross(c - b, normal)),
            through(c, cross(a - c, normal))};
}

// The share of the cell's triangles that a ray still has to test, if it goes to each side as often as they
// do.
double work_left(const Fragments& fragments, const Divider& plane, double margin) {
    double below = 0, above = 0, all = 0;
    for_a_sample(fragments.size(), fragments_counted, [&](size_t i) {
        const Side side = side_of(fragments[i], plane, margin);
        below += side != Side::above;
        above += side != Side::below;
        ++all;
    });
    return (below * below + above * above) / (all * all);
}

std::optional<Divider> choose_bsp_plane(const Soup& soup, const Fragments& fragments, double margin) {
    if (fragments.size() <= bsp_leaf_size) return {};
    std::optional<Divider> best;
    double least_work = 1;
    const auto try_triangle = [&](size_t i) {
        for (const Divider& plane : planes_of(soup.corners(fragments.triangles()[i]))) {
            if (const double work = work_left(fragments, plane, margin); work < least_work) {
                best = plane;
                least_work = work;
            }
        }
    };
    for_a_sample(fragments.size(), triangles_tried, try_triangle);
    if (least_work > 0.8) for_a_sample(fragments.size(), 8 * triangles_tried, try_triangle);
    return best;
}

}  // namespace

std::unique_ptr<Accelerator> make_bsp_tree(const Soup& soup) {
    return make_plane_tree(soup, [&](const Fragments& fragments, const Box3d& /*cell*/, double margin) {
        return choose_bsp_plane(soup, fragments, margin);
    });
}

}  // namespace halation
