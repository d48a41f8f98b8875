#include "geometry/field/shapes.h"

#include <algorithm>
#include <stdexcept>

#include "core/limits.h"
#include "geometry/field/formula.h"
#include "geometry/field/formula_machine.h"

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

// The typical length of a formula's gradient on its surface. Divided by that, it blends as a distance does.
float steepness(const std::vector<FormulaStep>& steps, const Box3f& block) {
    std::vector<std::pair<float, float>> samples;  // How far from the surface, and how steep.
    for (int i = 0; i < 1024; ++i) {
        // Evenly spread (Roberts 2018, "The Unreasonable Effectiveness of Quasirandom Sequences").
        const Vec3f p =
            block.min + block.size() * Vec3f(fract(Vec3d(0.8191725, 0.6710436, 0.5497005) * (i + 0.5)));
        const auto f =
            scalar::run_formula(steps.data(), int(steps.size()), scalar::as_variables({p.x, p.y, p.z}));
        const float slope = scalar::length(scalar::gradient_of(f));
        if (slope > 1e-12f && slope < 1e12f) samples.emplace_back(std::abs(f.value) / slope, slope);
    }
    if (samples.empty()) return 1;
    std::ranges::sort(samples);
    samples.resize(samples.size() / 16 + 1);
    std::ranges::sort(samples, {}, &std::pair<float, float>::second);
    return samples[samples.size() / 2].second;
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
    FieldNode operator()(const shape::Formula& formula) const {
        const std::vector<FormulaStep> steps = parse_formula(formula.text);
        FieldNode node = centred(Kind::formula, {}, {});
        node.block = {formula.bounds.min, formula.bounds.max};
        node.size.x = setting.is_blended ? 1 / steepness(steps, node.block) : 1;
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

FieldNode shape_node(const Shape& shape, ShapeSetting setting, CompiledField& tables) {
    FieldNode node = std::visit(NodeMaker{setting, tables}, shape);
    if (tables.steps.size() > limits::field_table_words || tables.heights.size() > limits::field_table_words)
        throw std::invalid_argument("of: its formulas or heights are too large, taken together");
    return node;
}

}  // namespace halation
