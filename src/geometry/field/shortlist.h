#pragma once

#include "geometry/field/evaluate.h"
#include "geometry/field/stretch.h"

namespace halation::HALATION_TARGET {

// The few operands of a large blended union that some rays are about to pass. Finding them once costs less
// than going down the clusters at every step.
class Shortlist {
public:
    // Narrows `span` to a short way from where each ray first comes near an operand; it is empty if the ray
    // never does. Returns false, and leaves `span` alone, if there are too many.
    HALATION_CALLED bool draw_up(const FieldData& field, int index, const FieldRay& ray, Mask active,
                                 Interval& span) {
        const FieldNode& whole = field.nodes[index];
        const Vec3f size = whole.box.max - whole.box.min;
        const float way = fmaxf(4 * whole.reach, (size.x + size.y + size.z) / 32);
        const Float3 inverse_direction = each(ray.direction, inverse_or_huge);
        Float start = INFINITY;
        const auto near = [&](const FieldNode& node) {
            const float margin = whole.reach / node.gain;
            return common_part(
                box_span({node.box.min - margin, node.box.max + margin}, ray.origin, inverse_direction),
                {span.low, min(span.high, start + way)});
        };
        for (int i = index + 1; i < whole.end;) {
            const FieldNode& node = field.nodes[i];
            const Interval passing = near(node);
            const Mask meets = active && passing.low <= passing.high;
            if (any(meets) && node.kind != FieldNode::Kind::cluster) {
                if (count_ == capacity) return false;
                operands_[count_++] = i;
                start = select(meets, min(start, passing.low), start);
            }
            i = any(meets) && node.kind == FieldNode::Kind::cluster ? i + 1 : node.end;
        }
        // Some were listed before nearer ones were found.
        int kept = 0;
        for (int i = 0; i < count_; ++i) {
            const Interval passing = near(field.nodes[operands_[i]]);
            if (any(active && passing.low <= passing.high)) operands_[kept++] = operands_[i];
        }
        count_ = kept;
        span = {start, min(span.high, start + way)};
        return true;
    }

    [[nodiscard]] HALATION_CALLED Float value(const FieldData& field, float blend, Float3 point) const {
        const PointProbe<Float> probe{as_triple(point), 0};
        Float all = huge;
        for (int i = 0; i < count_; ++i) {
            const FieldNode& node = field.nodes[operands_[i]];
            all =
                smooth_min(all,
                           node.kind < FieldNode::Kind::unite ? probe.of_shape(field, node)
                                                              : probe_node(field, operands_[i], probe).value,
                           blend);
        }
        return all;
    }

private:
    static constexpr int capacity = 64 * lane_count;

    int count_ = 0;
    int32_t operands_[capacity];
};

}  // namespace halation::HALATION_TARGET
