#pragma once

// A ray's way through one solid of a field, a stretch at a time.
#include "geometry/field/follow.h"
#include "stage/field_hit.h"

namespace halation::HALATION_TARGET {

struct FieldVisit {
    static constexpr int32_t outside = 0, inside = 1, unknown = 2;

    FieldRay local;       // In the field's space. It starts near the field, so that floats hold it well.
    Float skipped, unit;  // A t here is skipped + t unit on the stage.
    Float reached;        // Where the last stretch ended.
    Int shape, side;      // On what, and whether inside.

    // Returns the rays that meet the field's box. One that `passes` goes on from a see-through surface, which
    // it must not meet again.
    HALATION_INLINE Mask begin(const FieldData& field, const FieldFrame& frame, const Ray& ray, Float near,
                               bool passes) {
        const Float3 velocity = frame.vector(ray.direction);
        unit = 1.f / length(velocity);
        local = {frame.point(ray.origin), velocity * unit};
        const Box3f& box = field.nodes->box;
        const float pad = 1e-3f * glm::length(box.max - box.min);
        const Interval span = box_span({box.min - pad, box.max + pad}, local);
        const Float start = max(span.low, 0.f);
        local.origin = local.at(start), skipped = start * unit;
        reached = max(near / unit - start, 0.f) +
                  select(near > 0.f, Float(passes ? field.hop : 0.f), Float(0.f)) - field.hop;
        shape = 0, side = Int(unknown);
        return span.low <= span.high;
    }

    [[nodiscard]] HALATION_INLINE Float distance() const { return skipped + reached * unit; }

    // Goes one stretch further, and returns the lanes that must go on. record(crossing, enters) hears of
    // those that enter or leave the solid where they have reached, and returns those for which that is a hit.
    HALATION_INLINE Mask advance(const FieldData& field, Float far_on_stage, Mask active,
                                 const auto& record) {
        const float hop = field.hop;
        // No solid is larger than this, so that every visit ends.
        const Float far = min((far_on_stage - skipped) / unit,
                              1.01f * glm::length(field.nodes->box.max - field.nodes->box.min));
        active = active && reached <= far;
        if (!any(active)) return active;
        const Stretch stretch = follow(field, 0, {local, reached + hop, far + 2 * hop, hop}, active);
        const Int now = select(stretch.inside, Int(inside), Int(outside));
        active = active && !record(active && side != Int(unknown) && side != now, stretch.inside);

        reached = max(stretch.until, reached + hop), shape = stretch.shape;
        active = active && reached <= far;
        active = active && !record(active && stretch.crosses, !stretch.inside);
        side = select(stretch.crosses, now ^ 1, now);
        return active;
    }
};

}  // namespace halation::HALATION_TARGET
