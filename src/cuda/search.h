#pragma once

// One ray's way through a PackedBvh, in short steps, between which a thread whose ray is done can take
// another.
#include "cuda/job.h"
#include "cuda/warp.h"
#include "render/flight.h"
#include "stage/round_cone.h"
#include "trace/bvh_build.h"
#include "trace/field_visit.h"
#include "trace/intersect.h"

namespace halation::HALATION_TARGET {

enum class Seeking : uint8_t {
    seen,         // As Tracer::closest, for a camera's ray.
    nearest,      // Likewise for any other.
    blocker,      // Anything opaque.
    see_through,  // The nearest such face.
};

// A node, and the bits of its contents that the ray has yet to visit. Its children's are in the ray's order.
struct alignas(8) Detour {
    int32_t node;
    uint32_t pending;
};

// It is kept outside the Search, or indexing it would keep all of that out of registers.
using Detours = Detour[2 * BinaryBvh::max_depth + 2];

// The code for fields takes many registers, so scenes that have none are traced without it.
template <bool has_fields>
class Search {
public:
    HALATION_INLINE Search(const DeviceFrame& frame, Detours& detours) : frame_(frame), detours_(detours) {}

    HALATION_INLINE void begin(const Ray& ray, float near, float far, Seeking seeking) {
        on_stage_ = ray, near_ = near, seeking_ = seeking;
        // A ray that has just passed a decal must still find the wall under it.
        ray_.near = max(near - 4 * coincidence_margin(ray.origin, near), 0.f), ray_.far = far;
        aim(ray);
        hit = {}, rank_ = INFINITY, is_veiled = false;
        next_ = can_hit(far) ? frame_.root : -1, pending_ = 0, depth_ = 0, copy_depth_ = -1;
    }

    // Tests a node, or a few items, or both. Returns whether there is more to do.
    HALATION_INLINE bool step() {
        if (next_ >= 0) visit_node();
        for (int i = 0; i < 2 && (pending_ & PackedNode::item_bits) != 0; ++i) visit_item();
        if (seeking_ == Seeking::blocker && hit.instance != Hit::nothing) return false;
        if (next_ >= 0) return true;  // It has entered a copy.
        if (pending_ == 0) {
            if (depth_ == copy_depth_) aim(on_stage_), copy_depth_ = -1;
            if (depth_ == 0) return false;
            const Detour detour = detours_[--depth_];
            stand_at(detour.node, frame_.nodes[detour.node]), pending_ = detour.pending;
        }
        if ((pending_ & PackedNode::item_bits) == 0) {
            const int slot = (take_pending() - PackedNode::children_shift) ^ signs_;
            go_to(first_child_ + count_bits(contents_ >> PackedNode::children_shift & ((1U << slot) - 1)));
        }
        return true;
    }

    HALATION_INLINE void finish() {
        while (step()) {
        }
    }

    Hit hit;
    bool is_veiled;  // While seeking a blocker, it has crossed something see-through.

private:
    [[nodiscard]] HALATION_INLINE bool can_hit(float far) const {
        const Float3 sum = on_stage_.origin + on_stage_.direction;
        return near_ <= far && abs(sum.x + sum.y + sum.z) <= FLT_MAX;
    }

    // In a copy the direction is not of unit length, so that distances keep their meaning. A ray along a slab
    // is tilted a little, since 0 times infinity would be NaN.
    HALATION_INLINE void aim(const Ray& ray) {
        ray_ = make_ray(ray.origin, ray.direction, ray_.near, ray_.far);
        const float least = 1e-14f * ray_.rounding;
        inverse_ = each(ray.direction, [&](float x) { return 1.f / (abs(x) < least ? least : x); });
        signs_ = int(inverse_.x < 0) | int(inverse_.y < 0) << 1 | int(inverse_.z < 0) << 2;
    }

    HALATION_INLINE int take_pending() {
        const int bit = lowest_bit(pending_);
        pending_ &= pending_ - 1;
        return bit;
    }

    HALATION_INLINE void go_to(int32_t node) {
        if (pending_ != 0) detours_[depth_++] = {node_, pending_};
        next_ = node, pending_ = 0;
    }

    HALATION_INLINE void stand_at(int32_t index, const PackedNode& node) {
        node_ = index, contents_ = node.contents, first_child_ = node.first_child,
        first_item_ = node.first_item;
    }

    // Where the ray crosses one axis's planes of a node's grid.
    struct Slabs {
        float per_step, first_entry, first_exit;
        uint32_t entries[2], exits[2];

        // Entries are made earlier and exits later by more than their rounding.
        HALATION_INLINE Slabs(const PackedNode& node, int axis, float offset, float inverse)
            : per_step(float_from_bits(Int(node.exponents >> 8 * axis & 255) << 23) * inverse) {
            const float first = offset * inverse,
                        rounding = 4 * FLT_EPSILON * (abs(first) + 255 * abs(per_step));
            first_entry = first - rounding, first_exit = first + rounding;
            for (int half = 0; half < 2; ++half) {
                entries[half] = inverse < 0 ? node.high[axis][half] : node.low[axis][half];
                exits[half] = inverse < 0 ? node.low[axis][half] : node.high[axis][half];
            }
        }

        [[nodiscard]] HALATION_INLINE Passage narrow(Passage within, int slot) const {
            const int shift = slot % 4 * 8;
            return {fmaxf(within.entry, float(entries[slot / 4] >> shift & 255) * per_step + first_entry),
                    fminf(within.exit, float(exits[slot / 4] >> shift & 255) * per_step + first_exit)};
        }
    };

    HALATION_INLINE void visit_node() {
        const PackedNode node = frame_.nodes[next_];
        stand_at(next_, node), next_ = -1;
        const Float3 offset = splat(node.origin) - ray_.origin;
        const Slabs x(node, 0, offset.x, inverse_.x), y(node, 1, offset.y, inverse_.y),
            z(node, 2, offset.z, inverse_.z);
        uint32_t crossed = 0;
        for (int slot = 0; slot < PackedNode::width; ++slot) {
            if (x.narrow(y.narrow(z.narrow({ray_.near, ray_.far}, slot), slot), slot).exists())
                crossed |= 7U << slot * PackedNode::leaf_size | 1U << (PackedNode::children_shift + slot);
        }
        crossed &= contents_;
        // Moves each child's bit from `slot` to `slot ^ signs_`.
        uint32_t children = crossed >> PackedNode::children_shift;
        if (signs_ & 1) children = (children & 0x55) << 1 | (children >> 1 & 0x55);
        if (signs_ & 2) children = (children & 0x33) << 2 | (children >> 2 & 0x33);
        if (signs_ & 4) children = (children & 0x0f) << 4 | children >> 4;
        pending_ = children << PackedNode::children_shift | (crossed & PackedNode::item_bits);
    }

    HALATION_INLINE void visit_item() {
        const PackedItem item =
            frame_.items[first_item_ + count_bits(contents_ & ((1U << take_pending()) - 1))];
        const auto quad = [&](int i) {
            return Float4{item.quads[i].x, item.quads[i].y, item.quads[i].z, item.quads[i].w};
        };
        const Float4 a = quad(0), b = quad(1), c = quad(2);
        if (item.kind == PackedItem::Kind::triangle) {
            const auto [crossed, front, distance] =
                cross_triangle(ray_, {xyz(a), xyz(b), xyz(c), {a.w, b.w, c.w}, item.size});
            if (crossed) offer({copy_depth_ < 0 ? item.instance : copy_, item.index, distance, front});
        } else if (item.kind == PackedItem::Kind::copy) {
            go_to(item.index), copy_ = item.instance, copy_depth_ = depth_;
            const Affine to_original{a, b, c};
            aim({to_original.point(on_stage_.origin), to_original.vector(on_stage_.direction)});
        } else if (item.kind == PackedItem::Kind::fibre) {
            const ConeEntry entry = enter_cone(on_stage_, a, b);
            if (entry.exists && entry.distance >= ray_.near && entry.distance <= ray_.far)
                offer({item.instance, item.index, entry.distance, 1});
        } else if constexpr (has_fields) {
            visit_field(item.instance);
        }
    }

    HALATION_INLINE void visit_field(int32_t instance) {
        const StageData& stage = frame_.stage;
        const FieldData& field = stage.fields[stage.field_placements[instance].field];
        const bool passes = material_of(instance).see_through;
        FieldVisit visit;
        bool going =
            visit.begin(field, FieldFrame(stage, instance), on_stage_, passes ? near_ : ray_.near, passes);
        while (going) {
            going = visit.advance(field, ray_.far, true, [&](bool crossing, bool enters) {
                return crossing && offer(Hit::on_field(instance, visit.shape, visit.distance(), enters));
            });
        }
    }

    [[nodiscard]] HALATION_INLINE const StageMaterial& material_of(int32_t instance) const {
        return frame_.stage.materials[frame_.stage.instances[instance].material];
    }

    // Tracer settles coincident faces by tracing again. One pass does the same if each face counts as lying a
    // little farther off for being opaque, and for showing its back. Returns whether the face is there for
    // this ray.
    HALATION_INLINE bool offer(const Hit& found) {
        const StageMaterial& material = material_of(found.instance);
        if (material.see_through ? found.distance < near_ : seeking_ == Seeking::see_through) return false;
        if (seeking_ == Seeking::seen && !found.front && !material.double_sided) return false;
        if (seeking_ == Seeking::blocker && material.see_through) return is_veiled = true;
        const bool yields =
            !found.front && (seeking_ == Seeking::seen || (seeking_ == Seeking::nearest && !material.solid));
        const float handicap = (material.see_through ? 0.f : 1.5f) + (yields ? 0.75f : 0.f);
        const float rank = found.distance + handicap * coincidence_margin(on_stage_.origin, found.distance);
        if (rank < rank_) hit = found, rank_ = rank, ray_.far = min(ray_.far, rank);
        return true;
    }

    const DeviceFrame& frame_;
    Detour* const detours_;
    Ray on_stage_;
    Segment ray_;  // In the space of the tree that it is in.
    Float3 inverse_;
    int signs_;
    float near_, rank_;
    Seeking seeking_;

    int32_t next_;  // The node to visit next, if not negative.
    int32_t node_ = 0, first_child_ = 0, first_item_ = 0;
    uint32_t contents_ = 0, pending_;
    int depth_,
        copy_depth_;  // How many detours wait, and how many did when it entered a copy, if it is in one.
    int32_t copy_ = 0;
};

}  // namespace halation::HALATION_TARGET
