#include "geometry/mesher/spacing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <queue>

#include "geometry/mesher/survey.h"
#include "geometry/polygons.h"

namespace halation::mesher {
namespace {

using Kind = FieldNode::Kind;

constexpr int default_resolution = 128;
// The triangles that the default may spend on making small shapes smooth, and on showing them at all.
constexpr double budget_to_smooth = 2e6, budget_to_show = 8e6;
// A formula that gives fewer triangles than this fills little of its bounds, and gets smaller cells.
constexpr double least_for_formula = 6e4;
// Planes stand this share of a cell off a shape's box, where no round coordinate will put a face on them.
constexpr double stand_off = 0.618034;
constexpr double any_width = 1e30;

// How wide the cells through a box may be along each axis: for what is in it to look smooth, and to show.
struct Detail {
    Box3d box;
    Vec3d smooth{any_width}, shown{any_width};
};

// In the shape's own space.
Detail own_detail(const FieldNode& shape) {
    const Vec3d size = shape.block.size();
    const auto round = [](double radius) { return Detail{{}, Vec3d(radius / 16), Vec3d(radius / 2)}; };
    switch (shape.kind) {
        case Kind::sphere:
        case Kind::capsule: return round(shape.size.x);
        case Kind::torus: return round(shape.size.y);
        case Kind::cone: return {{}, size / Vec3d(32, 4, 32), size / 3.0};
        case Kind::box: return {{}, shape.size.w > 0 ? Vec3d(shape.size.w / 4) : size / 4.0, size / 3.0};
        case Kind::menger:
            return {
                {}, size / std::pow(3, shape.iterations) / 3.0, size / std::pow(3, shape.iterations) / 2.0};
        case Kind::mandelbulb:
        case Kind::julia: return {{}, size / 384.0, size / 16.0};
        case Kind::formula: return {{}, size / double(default_resolution), size / 16.0};
        case Kind::heights: return {{}, size / Vec3d(shape.columns, 64, shape.rows), size / 16.0};
        default: return {};
    }
}

// A step along one of the field's axes may be at most one cell long in the shape's space.
Detail shape_detail(const FieldNode& shape) {
    const Detail own = own_detail(shape);
    Detail detail{{shape.box.min, shape.box.max}};
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3d step(shape.to_local[0][axis], shape.to_local[1][axis], shape.to_local[2][axis]);
        detail.smooth[axis] = 1 / length(step / own.smooth);
        detail.shown[axis] = 1 / length(step / own.shown);
    }
    return detail;
}

// A cutter that nearly fills its body leaves walls that are far thinner than either, as in a pipe.
Detail wall_detail(const Box3f& body, const Box3f& cutter) {
    Detail detail{{body.min, body.max}};
    for (int axis = 0; axis < 3; ++axis) {
        const double size = body.size()[axis];
        if (cutter.size()[axis] < size / 2) continue;
        for (const double wall : {cutter.min[axis] - body.min[axis], body.max[axis] - cutter.max[axis]}) {
            if (wall < 1e-4 * size) continue;
            detail.smooth[axis] = std::min(detail.smooth[axis], wall / 2);
            detail.shown[axis] = std::min(detail.shown[axis], wall / 1.5);
        }
    }
    return detail;
}

std::vector<Detail> details_of(std::span<const FieldNode> nodes) {
    std::vector<Detail> details;
    for (size_t i = 0; i < nodes.size(); ++i) {
        if (nodes[i].box.min == nodes[i].box.max) continue;  // It is out of reach of the solid.
        if (nodes[i].kind < Kind::unite) details.push_back(shape_detail(nodes[i]));
        if (nodes[i].kind == Kind::subtract)
            details.push_back(wall_detail(nodes[i + 1].box, nodes[nodes[i + 1].end].box));
    }
    return details;
}

struct Spacing {
    double widest, narrowest;
    double coarseness = 1;  // How many times wider than smooth cells may be.
};

struct Stretch {
    double from, to, step;
    bool operator<(const Stretch& other) const { return step > other.step; }  // The finest tops a heap.
};

// Sweeps along the axis, always with the finest step of the stretches that it is in.
std::vector<float> planes_along(int axis, const Box3d& bounds, std::span<const Detail> details,
                                const Spacing& spacing) {
    std::vector<Stretch> stretches;
    for (const Detail& detail : details) {
        const double step = std::max(std::min(detail.smooth[axis] * spacing.coarseness, detail.shown[axis]),
                                     spacing.narrowest);
        if (step >= spacing.widest) continue;
        stretches.push_back({detail.box.min[axis] - stand_off * step, detail.box.max[axis], step});
    }
    std::ranges::sort(stretches, {}, &Stretch::from);

    std::priority_queue<Stretch> entered;
    entered.push({-any_width, any_width, spacing.widest});
    auto next = stretches.begin();
    double at = bounds.min[axis] - stand_off * spacing.widest, step = spacing.widest;
    std::vector<float> planes{float(at)};
    while (at < bounds.max[axis] + step / 8) {
        for (; next != stretches.end() && next->from <= at; ++next) entered.push(*next);
        while (entered.top().to < at) entered.pop();
        step = entered.top().step;
        for (auto ahead = next; ahead != stretches.end() && ahead->from < at + step; ++ahead) {
            step = std::min(step, std::max(ahead->from - at, ahead->step));
        }
        planes.push_back(float(at += step));
    }
    return planes;
}

}  // namespace

Lattice choose_lattice(const CompiledField& field, int resolution, std::vector<std::string>& warnings) {
    const std::vector<Detail> details = details_of(field.nodes);
    const Vec3d size = field.bounds.size();
    const double longest = std::max({size.x, size.y, size.z});
    Spacing spacing{longest / (resolution > 0 ? resolution : default_resolution),
                    longest / (resolution > 0 ? resolution : most_cells)};
    double finest_shown = any_width;
    for (const Detail& detail : details)
        finest_shown = std::min({finest_shown, detail.shown.x, detail.shown.y, detail.shown.z});

    const bool may_refine = resolution == 0 && !field.steps.empty();

    // Over budget, smoothness is given up first, and then the smallest shapes.
    Lattice lattice;
    for (;;) {
        for (int axis = 0; axis < 3; ++axis)
            lattice.planes[axis] = planes_along(axis, field.bounds, details, spacing);
        const double triangles = estimate_triangles(field, lattice);
        const auto excess_over = [&](double budget) {
            return std::clamp(std::sqrt(triangles / budget), 1.2, 2.0);
        };
        const bool is_adaptive = spacing.narrowest < spacing.widest;
        if (may_refine && spacing.coarseness == 1 && triangles < least_for_formula &&
            spacing.widest > longest / 1000) {
            spacing.widest /= 2;
        } else if (is_adaptive && triangles > budget_to_smooth && spacing.coarseness < 256) {
            spacing.coarseness *= excess_over(budget_to_smooth);
        } else if (is_adaptive && triangles > budget_to_show) {
            spacing.narrowest = std::max(spacing.narrowest, finest_shown) * excess_over(budget_to_show);
        } else {
            check_triangle_count(triangles, "at this resolution, the shape");
            break;
        }
    }
    if (const double cell = std::min(spacing.narrowest, spacing.widest); cell > 1.5 * finest_shown) {
        warnings.push_back(
            fmt::format("the mesh may lack the smallest details: its cells are {:.3g} wide, and they need a "
                        "resolution of {:.0f}",
                        cell, longest / finest_shown));
    }
    return lattice;
}

}  // namespace halation::mesher
