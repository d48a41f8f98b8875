#pragma once

// Where a ray is inside a shape or a blend that is known only by its values.
#include "geometry/field/shortlist.h"

namespace halation::HALATION_TARGET {

// A ray in a field's space, and the part of it that is asked about.
struct Course {
    FieldRay ray;  // Its direction is of unit length.
    Float from, far;
    float hop;  // Surfaces that are nearer to each other along it coincide.
};

HALATION_INLINE Mask nowhere() { return lane_index() < 0; }

// It takes only so many steps, and then says how far it got: rays that are done need not wait for the rest.
class Marcher {
public:
    HALATION_INLINE Marcher(const FieldData& field, int index, const Course& course)
        : field_(field), node_(field.nodes[index]), index_(index), course_(course) {}

    [[nodiscard]] HALATION_CALLED Stretch march(Mask active) {
        const Interval span = padded_span();
        const Stretch of_box = stretch_of(span, course_.from, index_);
        going_ = active && of_box.crosses && span.low < course_.far;
        const Mask never = nowhere();
        if (!any(going_)) return {never, INFINITY, never, index_};

        const Mask marched = going_;
        const Float last = min(span.high, course_.far);
        begin({max(course_.from, span.low), last});
        // The box can cut off a part that does not matter. Then its wall is as far as this stretch goes.
        const Mask at_wall = inside_ && !of_box.inside;
        going_ = going_ && !at_wall;
        if (node_.needs_ranges) {
            step_by_ranges();
        } else {
            step_by_distances();
        }
        const Mask stops = marched && (t_ < last || (inside_ && span.high < course_.far));
        if (any(crossed_)) find_roots();
        return {marched && inside_ && !at_wall, select(stops, t_, Float(INFINITY)), crossed_, shape(stops)};
    }

private:
    HALATION_INLINE void begin(Interval span) {
        const Float last = span.high;
        has_shortlist_ = !on_device && node_.kind == FieldNode::Kind::unite && !node_.needs_ranges &&
                         field_.nodes[index_ + 1].kind == FieldNode::Kind::cluster &&
                         shortlist_.draw_up(field_, index_, course_.ray, going_, span);
        t_ = beyond_ = min(span.low, last), end_ = span.high;
        value_ = value_beyond_ = sample(t_);
        inside_ = going_ && span.low <= last && value_ < 0.f;
        going_ = going_ && t_ < end_, crossed_ = nowhere();
    }

    [[nodiscard]] HALATION_INLINE Float sample(Float t) const {
        const Float3 point = course_.ray.at(t);
        return has_shortlist_ ? shortlist_.value(field_, node_.blend, point)
                              : field_value(field_, point, 0, index_).value;
    }

    // It matters only where a ray has stopped at the surface, or within a hop of it.
    [[nodiscard]] HALATION_INLINE Int shape(Mask stops) const {
        const Mask matters =
            node_.needs_ranges ? stops : stops && (crossed_ || abs(value_) < 4 * course_.hop);
        if (node_.kind < FieldNode::Kind::unite || !any(matters)) return node_.end - 1;
        return field_value(field_, course_.ray.at(t_), 0, index_).shape;
    }

    [[nodiscard]] HALATION_INLINE Interval padded_span() const {
        const float pad = 2 * node_.least_step + 2 * course_.hop;
        const Interval span = box_span({node_.box.min - pad, node_.box.max + pad}, course_.ray);
        if (node_.kind != FieldNode::Kind::mandelbulb && node_.kind != FieldNode::Kind::julia) return span;
        return common_part(span,
                           ball_span(node_.block.max.x, mapped_point(node_.to_local, course_.ray.origin),
                                     mapped_vector(node_.to_local, course_.ray.direction)));
    }

    [[nodiscard]] HALATION_INLINE float least_step() const { return fmaxf(node_.least_step, course_.hop); }

    // Takes the `moving` lanes to `next`, unless the value there shows that they would cross the surface.
    HALATION_INLINE void advance(Mask moving, Float next, Float value) {
        const Mask crosses = moving && differ(value < 0.f, inside_), moves = moving && !crosses;
        beyond_ = select(crosses, next, beyond_), value_beyond_ = select(crosses, value, value_beyond_);
        t_ = select(moves, next, t_), value_ = select(moves, value, value_);
        crossed_ = crossed_ || crosses;
        going_ = going_ && !crosses && t_ < end_;
    }

    // Hart 1996, "Sphere Tracing". The least step takes a ray through the surface, rather than ever nearer.
    HALATION_INLINE void step_by_distances() {
        for (int i = 0; i < 16 && any(going_); ++i) {
            const Float next = min(t_ + max(abs(value_), least_step()), end_);
            advance(going_, next, sample(next));
        }
    }

    // A step grows while its range shows no surface, and shrinks otherwise (Knoll et al. 2009, "Fast Ray
    // Tracing of Arbitrary Implicit Surfaces with Interval and Affine Arithmetic"). Only a change of sign is
    // a crossing, so a range that is too wide, as at a pole, costs time but shows nothing.
    HALATION_INLINE void step_by_ranges() {
        Float step = 16 * least_step();
        for (int i = 0; i < 48 && any(going_); ++i) {
            const Float next = min(t_ + step, end_), half = (next - t_) * 0.5f;
            const RegionProbe stride{course_.ray.at(t_ + half), course_.ray.direction * half, true};
            const Interval range = probe_node(field_, index_, stride).value;
            const Mask is_clear = (inside_ && range.high < 0.f) || (!inside_ && range.low > 0.f);
            const Mask is_doubtful = going_ && !is_clear && step <= 2 * least_step();
            advance((going_ && is_clear) || is_doubtful, next,
                    any(is_doubtful) ? select(is_doubtful, sample(next), value_) : value_);
            step = max(step * select(is_clear, Float(1.5f), Float(0.4f)), 2 * least_step());
        }
        if (any(crossed_)) value_ = sample(t_);
    }

    // False position, kept off the bracket's ends so that both close in. Bisection now and then copes with a
    // jump.
    HALATION_INLINE void find_roots() {
        const auto share = [&] { return saturate(value_ / (value_ - value_beyond_)); };
        for (int i = 0; i < 32; ++i) {
            const Mask is_wide = crossed_ && beyond_ - t_ > course_.hop / 2;
            if (!any(is_wide)) break;
            const Float t =
                mix(t_, beyond_, i >= 3 && i % 2 != 0 ? Float(0.5f) : clamp(share(), 1 / 64.f, 63 / 64.f));
            const Float value = sample(t);
            const Mask is_past = is_wide && differ(value < 0.f, inside_), is_short = is_wide && !is_past;
            beyond_ = select(is_past, t, beyond_), value_beyond_ = select(is_past, value, value_beyond_);
            t_ = select(is_short, t, t_), value_ = select(is_short, value, value_);
        }
        t_ = select(crossed_, mix(t_, beyond_, share()), t_);
    }

    const FieldData& field_;
    const FieldNode& node_;
    int index_;
    const Course& course_;
    Float t_, value_, end_;
    Float beyond_, value_beyond_;  // Where the ray has `crossed_`, the surface is between `t_` and this.
    Mask going_, inside_, crossed_;
    bool has_shortlist_;
    Shortlist shortlist_;
};

}  // namespace halation::HALATION_TARGET
