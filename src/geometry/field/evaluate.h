#pragma once

// A field's value, gradient and range, a lane-full of points at a time. What callers may count on:
//  - The solid is where the value is negative. Values are finite, and no lane depends on another.
//  - If the root `is_distance`, the surface is at least |value| away, whatever the transforms. Otherwise only
//    field_range can prove a place empty or full. It works on every field, and at the same cost on those.
//  - Ranges ignore rounding, so ask about a slightly larger box. The Mandelbulb's and Julia's are estimates,
//    and never prove a place full.
//  - A formula's value may jump, so keep a root bracketed. Its gradient may be zero or not finite.
//  - Where faces coincide inside or outside the solid, as at the ends of a flush hole, the value touches zero
//    and may cross it by rounding. Keep samples off round coordinates, and ask for the shape just inside.
#include "geometry/field/formula_machine.h"
#include "geometry/field/fractals.h"
#include "geometry/field/land.h"

namespace halation::HALATION_TARGET {

template <class Number>
struct FieldSample {
    Number value;
    Int shape;  // The node whose surface is nearest.
};

// In the shape's own space and units.
template <class Number>
HALATION_INLINE Number shape_value(const FieldData& field, const FieldNode& node, const Triple<Number>& p) {
    using Kind = FieldNode::Kind;
    Number unbounded;
    switch (node.kind) {
        case Kind::sphere: return length(p.x, p.y, p.z) - node.size.x;
        case Kind::box: return box_distance(node.size, p);
        case Kind::cone: return cone_distance(node.size, p);
        case Kind::torus: return torus_distance(node.size, p);
        case Kind::capsule: return capsule_distance(node.size, p);
        case Kind::menger: return menger_distance(node.iterations, p);
        case Kind::mandelbulb: unbounded = mandelbulb_distance(node.size.x, node.iterations, p); break;
        case Kind::julia: unbounded = julia_distance(node.size, node.iterations, p); break;
        case Kind::formula:
            unbounded = run_formula(field.steps + node.first, node.count, p) * node.size.x;
            break;
        case Kind::heights: unbounded = p.y - height_at(field, node, p.x, p.z); break;
        default: return p.y;
    }
    return max(block_distance(node.block, p), unbounded);
}

// The lesser of two values, lowered by a parabola where they are within `blend` of each other (Quilez 2013,
// "Smooth Minimum"). It never falls as either rises, and is no steeper than they are.
template <class Number>
HALATION_INLINE Number smooth_min(const Number& a, const Number& b, float blend) {
    if (blend == 0) return min(a, b);
    return min(a, b) - square(max(blend - (max(a, b) - min(a, b)), Number(0.f))) * (0.25f / blend);
}
HALATION_INLINE Interval smooth_min(Interval a, Interval b, float blend) {
    return {smooth_min(a.low, b.low, blend), smooth_min(a.high, b.high, blend)};
}

// A probe is what the tree is asked about. This one is a point.
template <class Number>
struct PointProbe {
    using Value = Number;

    Triple<Number> point;
    float exact_within;

    [[nodiscard]] HALATION_CALLED Number of_shape(const FieldData& field, const FieldNode& node) const {
        return shape_value(field, node, mapped_point(node.to_local, point)) * node.scale;
    }
    [[nodiscard]] HALATION_INLINE Float clearance(const Box3f& box) const {
        return block_distance<Float>(box, {plain(point.x), plain(point.y), plain(point.z)});
    }
    [[nodiscard]] static HALATION_INLINE Number at_least(Float value) { return value; }
    [[nodiscard]] static HALATION_INLINE Float rank(const Number& value) { return plain(value); }
};

// A box, or only its diagonal from middle - half to middle + half.
struct RegionProbe {
    using Value = Interval;
    static constexpr float exact_within = 0;

    Float3 middle, half;
    bool is_diagonal;

    [[nodiscard]] HALATION_CALLED Interval of_shape(const FieldData& field, const FieldNode& node) const {
        const auto extent = [&](const Vec4f& row) {
            const Float3 terms = half * Float3{row.x, row.y, row.z};
            return is_diagonal ? abs(terms.x + terms.y + terms.z)
                               : abs(terms.x) + abs(terms.y) + abs(terms.z);
        };
        const Float3 p = mapped_point(node.to_local, middle);
        const Float3 h{extent(node.to_local[0]), extent(node.to_local[1]), extent(node.to_local[2])};
        const Float radius = min(length(h), length(half) / node.scale);
        Interval range;
        if (node.needs_ranges) {
            const Triple<Interval> box{around(p.x, h.x), around(p.y, h.y), around(p.z, h.z)};
            range = node.kind == FieldNode::Kind::formula
                        ? run_formula(field.steps + node.first, node.count, box) * node.size.x
                        : box.y - height_range(field, node, p, h);
            const auto beyond = [](Interval x, float from, float to) { return max(from - x, x - to); };
            const Interval x = beyond(box.x, node.block.min.x, node.block.max.x),
                           y = beyond(box.y, node.block.min.y, node.block.max.y),
                           z = beyond(box.z, node.block.min.z, node.block.max.z);
            range = max(range, Interval(distance_beyond(x.low, y.low, z.low),
                                        distance_beyond(x.high, y.high, z.high)));
        } else {
            range = around(shape_value(field, node, as_triple(p)), radius);
            if (!node.is_distance) range = {range.low - radius, huge};  // An estimate can be twice too far.
        }
        return {range.low * node.scale, range.high * node.scale};
    }
    [[nodiscard]] HALATION_INLINE Float clearance(const Box3f& box) const {
        return block_distance(box, as_triple(middle)) - length(half);
    }
    [[nodiscard]] static HALATION_INLINE Interval at_least(Float value) { return {value, huge}; }
    [[nodiscard]] static HALATION_INLINE Float rank(Interval value) { return value.low; }
};

// Every combination is a union in disguise: an intersection is what is outside the union of the outsides.
template <class Probe>
HALATION_CALLED FieldSample<typename Probe::Value> probe_node(const FieldData& field, int index,
                                                              const Probe& probe) {
    using Kind = FieldNode::Kind;
    using Value = typename Probe::Value;
    const FieldNode& node = field.nodes[index];
    if (on_device || node.kind < Kind::unite) return {probe.of_shape(field, node), index};

    FieldSample<Value> all{huge, index + 1};
    // Where surfaces coincide, the last of a union shows, and the first of the others.
    const float tie = node.kind == Kind::unite ? field.hop / 4 : -field.hop / 4;
    Float nearest = 2 * huge;
    Int resume = 0;  // A lane that is far from a cluster sits out until this node.
    for (int i = index + 1; i < node.end;) {
        const FieldNode& operand = field.nodes[i];
        const Mask awake = resume <= i;
        if (operand.kind == Kind::cluster) {
            const Float clearance = probe.clearance(operand.box) * operand.gain;
            const Mask far = awake && clearance > operand.reach + probe.exact_within;
            all.value = select(far, min(all.value, Probe::at_least(clearance)), all.value);
            resume = select(far, Int(operand.end), resume);
            i = any(awake && !far) ? i + 1 : operand.end;
            continue;
        }
        FieldSample<Value> one = operand.kind < Kind::unite
                                     ? FieldSample<Value>{probe.of_shape(field, operand), i}
                                     : probe_node(field, i, probe);
        if (node.kind == Kind::intersect || (node.kind == Kind::subtract && i == index + 1))
            one.value = -one.value;
        const Float rank = select(awake, Probe::rank(one.value), Float(4 * huge));
        const Mask only_touches = nearest < 0.f && rank > 0.f;  // As the hole does that a plug fills.
        all.shape = select(rank < nearest + tie && !only_touches, one.shape, all.shape);
        nearest = min(nearest, rank);
        all.value = select(awake, smooth_min(all.value, one.value, node.blend), all.value);
        i = operand.end;
    }
    if (node.kind != Kind::unite) all.value = -all.value;
    return all;
}

// Farther than `exact_within` from the surface, the value may be too near zero, though of the right sign, and
// the shape may be wrong. A small one lets a union of thousands cost as much as its nearest few.
HALATION_INLINE FieldSample<Float> field_value(const FieldData& field, Float3 point, float exact_within,
                                               int node = 0) {
    return probe_node(field, node, PointProbe<Float>{as_triple(point), exact_within});
}

// Use gradient_of(sample.value).
HALATION_INLINE FieldSample<Sloped> field_slope(const FieldData& field, Float3 point, float exact_within,
                                                int node = 0) {
    return probe_node(field, node, PointProbe<Sloped>{as_variables(point), exact_within});
}

// Over the box from middle - half to middle + half. Unless it `holds_zero()`, no surface is there.
HALATION_INLINE Interval field_range(const FieldData& field, Float3 middle, Float3 half) {
    return probe_node(field, 0, RegionProbe{middle, half, false}).value;
}

HALATION_INLINE Int part_of(const FieldData& field, Int shape) {
    return bits_of(look_up(&field.nodes->part, shape * int(sizeof(FieldNode) / sizeof(float))).x);
}

}  // namespace halation::HALATION_TARGET
