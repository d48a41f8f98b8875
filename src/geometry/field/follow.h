#pragma once

// Follows a ray through a field's tree, a stretch at a time (after Kensler 2006, "Ray Tracing CSG Objects
// Using Single Hit Intersections"). The caller hops just past the end of each stretch and asks again, until
// the ray has changed sides. So faces that coincide are passed together, and leave no skin between them.
#include "geometry/field/march.h"

namespace halation::HALATION_TARGET {

HALATION_INLINE bool has_one_surface(const FieldNode& node) {
    return node.is_marched || node.kind < FieldNode::Kind::unite;
}

HALATION_CALLED Stretch follow_surface(const FieldData& field, int index, const Course& course, Mask active) {
    const FieldNode& node = field.nodes[index];
    if (node.is_marched) return Marcher(field, index, course).march(active);
    const FieldRay ray{mapped_point(node.to_local, course.ray.origin),
                       mapped_vector(node.to_local, course.ray.direction)};
    if (node.kind == FieldNode::Kind::menger)
        return sponge_stretch(node.iterations, ray, course.from, course.hop / 16, active, index);
    return stretch_of(convex_span(node, ray), course.from, index);
}

// A ray that is inside operands stays in their union until it has left the last of them. One that is inside
// none enters the union with the first. As in probe_node, the other combinations are unions of outsides.
// Only the `active` lanes of the result mean anything.
HALATION_CALLED Stretch follow(const FieldData& field, int index, const Course& course, Mask active) {
    using Kind = FieldNode::Kind;
    const FieldNode& node = field.nodes[index];
    if (on_device || has_one_surface(node)) return follow_surface(field, index, course, active);

    const Float3 inverse_direction = each(course.ray.direction, inverse_or_huge);
    const Mask never = nowhere();

    Stretch all{never, INFINITY, never, index};
    for (int i = index + 1; i < node.end && any(active);) {
        const FieldNode& operand = field.nodes[i];
        if (operand.kind == Kind::cluster) {
            const Interval span = box_span({operand.box.min - course.hop, operand.box.max + course.hop},
                                           course.ray.origin, inverse_direction);
            const Float matters_until =
                select(all.inside, course.from, min(all.until + course.hop, course.far));
            i = any(active && max(span.low, course.from) <= min(span.high, matters_until)) ? i + 1
                                                                                           : operand.end;
            continue;
        }
        Stretch one = has_one_surface(operand) ? follow_surface(field, i, course, active)
                                               : follow(field, i, course, active);
        if (node.kind == Kind::intersect || (node.kind == Kind::subtract && i == index + 1))
            one.inside = !one.inside;
        const Mask holds = active && one.inside && (!all.inside || one.until > all.until + course.hop);
        const Mask both_outside = active && !one.inside && !all.inside;
        const Mask is_sooner = both_outside && one.until < all.until;
        // Where surfaces coincide, one that is sure to be there shows. Then the rule is probe_node's.
        const Mask wins_ties =
            node.kind == Kind::unite ? one.crosses || !all.crosses : one.crosses && !all.crosses;
        const Mask shows =
            both_outside && one.until < all.until + select(wins_ties, Float(course.hop), Float(-course.hop));
        all.shape = select(holds || shows, one.shape, all.shape);
        all.until = select(holds || is_sooner, one.until, all.until);
        all.crosses = (all.crosses && !holds && !is_sooner) || (is_sooner && one.crosses);
        all.inside = all.inside || holds;
        active = active && !(all.inside && all.until > course.far);
        i = operand.end;
    }
    if (node.kind != Kind::unite) all.inside = !all.inside;
    return all;
}

}  // namespace halation::HALATION_TARGET
