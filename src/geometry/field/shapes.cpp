#include "geometry/field/shapes.h"

#include <algorithm>
#include <stdexcept>

#include "core/limits.h"
#include "geometry/field/formula.h"
#include "geometry/field/formula_survey.h"

namespace halation {
namespace {

using Kind = FieldNode::Kind;

FieldNode centred(Kind kind, const Vec4d& size, const Vec3d& half, int iterations = 0) {
    FieldNode node;
    node.kind = kind, node.size = size, node.block = {-half, half}, node.iterations = iterations;
    node.is_distance = kind <= Kind::menger;
    node.needs_ranges = kind == Kind::formula || kind == Kind::heights;
    node.is_marched = !node.is_distance || kind == Kind::torus || (kind == Kind::box && size.w > 0);
    return node;
}

struct NodeMaker {
    ShapeSetting setting;
    CompiledField& tables;

    FieldNode operator()(const shape::Sphere& sphere) const {
        return centred(Kind::sphere, {sphere.radius, 0, 0, 0}, Vec3d(sphere.radius));
    }
    FieldNode operator()(const shape::Box& box) const {
        return centred(Kind::box, {box.size / 2. - box.rounding, box.rounding}, box.size / 2.);
    }
    FieldNode operator()(const shape::Plane& plane) const {
        const Vec3d size(plane.size.x, std::min(plane.size.x, plane.size.y) / 10, plane.size.y);
        FieldNode node =
            centred(setting.is_enclosed ? Kind::half_space : Kind::box, {size / 2., 0}, size / 2.);
        if (!setting.is_enclosed) node.to_local[1].w = float(size.y / 2);
        return node;
    }
    FieldNode operator()(const shape::Cylinder& cylinder) const {
        return (*this)(shape::Cone{cylinder.radius, cylinder.height, cylinder.radius});
    }
    FieldNode operator()(const shape::Cone& cone) const {
        const double widest = std::max(cone.radius, cone.top_radius), half = cone.height / 2;
        return centred(Kind::cone, {cone.radius, half, cone.top_radius, 0}, {widest, half, widest});
    }
    FieldNode operator()(const shape::Torus& torus) const {
        const double outer = torus.radius + torus.tube_radius;
        return centred(Kind::torus, {torus.radius, torus.tube_radius, 0, 0},
                       {outer, torus.tube_radius, outer});
    }
    FieldNode operator()(const shape::Capsule& capsule) const {
        const double radius = capsule.radius, half = capsule.height / 2;
        return centred(Kind::capsule, {radius, half - radius, 0, 0}, {radius, half, radius});
    }
    FieldNode operator()(const shape::Menger& sponge) const {
        return centred(Kind::menger, {}, Vec3d(0.5), sponge.iterations);
    }
    // Every orbit that starts farther out than these bounds escapes.
    FieldNode operator()(const shape::Mandelbulb& bulb) const {
        const double bound = std::pow(2, 1 / (bulb.power - 1));
        return centred(Kind::mandelbulb, {bulb.power, 0, 0, 0}, Vec3d(bound + 0.01), bulb.iterations);
    }
    FieldNode operator()(const shape::Julia& julia) const {
        const double bound = 0.5 + std::sqrt(0.25 + length(julia.c));
        return centred(Kind::julia, julia.c, Vec3d(bound + 0.01), julia.iterations);
    }
    [[nodiscard]] Box3d find_bounds(std::span<const FormulaStep> steps) const {
        if (const auto whole = bounds_of_whole(steps)) return *whole;
        if (!setting.is_enclosed || setting.room.empty()) return bounds_of_piece(steps);
        tables.fills_room = true;
        return setting.room;
    }
    FieldNode operator()(const shape::Formula& formula) const {
        const std::vector<FormulaStep> steps = parse_formula(formula.text);
        FieldNode node = centred(Kind::formula, {}, {});
        const Box3d bounds = formula.bounds.empty() ? find_bounds(steps) : formula.bounds;
        node.block = {bounds.min, bounds.max};
        node.size.x = setting.is_blended ? 1 / steepness(steps, bounds) : 1;
        node.first = int32_t(tables.steps.size()), node.count = int32_t(steps.size());
        tables.steps.insert(tables.steps.end(), steps.begin(), steps.end());
        return node;
    }
    FieldNode operator()(const shape::Heights& heights) const {
        FieldNode node = centred(Kind::heights, {}, {});
        add_heights(heights, node, tables.heights);
        return node;
    }
    FieldNode operator()(const shape::Combination& /*combination*/) const { return {}; }
};

}  // namespace

FieldNode shape_node(const Shape& shape, const ShapeSetting& setting, CompiledField& tables) {
    FieldNode node = std::visit(NodeMaker{setting, tables}, shape);
    if (tables.steps.size() > limits::field_table_words || tables.heights.size() > limits::field_table_words)
        throw std::invalid_argument("of: its formulas or heights are too large, taken together");
    return node;
}

}  // namespace halation
