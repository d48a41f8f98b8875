#pragma once

// Rays that have nothing in common, taken through a wide BVH in turns. One ray alone spends most of its time
// waiting: for the next node, and on branches that cannot be predicted. Here each round is three loops
// without branches, in which no ray waits for another: choose what to visit, visit nodes, visit leaves.
#include <utility>

#include "trace/bvh_steps.h"

namespace halation::HALATION_TARGET {

// A Tree has nodes, leaves and a depth, and its own search_leaf and make_hit. It may have a prefetch.
template <Goal goal, class Tree = TriangleBvh>
class Crowd {
public:
    static constexpr int capacity = 128;

    explicit Crowd(const Tree& bvh)
        : bvh_(bvh),
          // An odd number of cache lines each, so that the stacks do not compete for the same few.
          stack_size_((((sorted_limit + (bvh.depth + 2) * bvh_width) / 16 + 1) | 1) * 16),
          children_(capacity * stack_size_),
          entries_(goal == Goal::any ? 0 : capacity * stack_size_) {}

    // There may be up to `capacity` rays.
    void trace(const Rays& rays) {
        start(rays);
        while (at_nodes_.count + at_leaves_.count > 0) {
            visit_nodes();
            visit_leaves();
            choose_visits();
        }
    }

    [[nodiscard]] bool has_hit(size_t ray) const { return found_[ray] != nothing_found; }
    [[nodiscard]] Hit hit(size_t ray) const { return make_hit(bvh_, found_[ray], far_[ray]); }

private:
    // A stack taller than this is taken strictly from the top, which bounds its height.
    static constexpr int sorted_limit = 3 * bvh_width;

    struct Visits {
        int32_t rays[capacity + lane_count];
        int32_t places[capacity + lane_count];  // As in WideNode::children.
        int count = 0;
    };

    struct Vectors {
        float x[capacity], y[capacity], z[capacity];

        HALATION_INLINE void set(int first, Float3 v) {
            store(v.x, x + first);
            store(v.y, y + first);
            store(v.z, z + first);
        }
        HALATION_INLINE Float3 operator[](int ray) const { return {x[ray], y[ray], z[ray]}; }
    };

    HALATION_LOOP void start(const Rays& rays) {
        const int count = int(rays.count);
        at_nodes_.count = at_leaves_.count = 0;
        for (int first = 0; first < count; first += lane_count) {
            const Int index = lane_index() + first;
            const auto [ray, is_valid] = load_rays(rays, min(index, Int(count - 1)));
            const SlabRay slabs = make_slab_ray(ray);
            origins_.set(first, ray.origin);
            directions_.set(first, ray.direction);
            entry_inverses_.set(first, slabs.entry_inverse);
            exit_inverses_.set(first, slabs.exit_inverse);
            store(ray.near, near_ + first);
            store(ray.far, far_ + first);
            store(ray.rounding, rounding_ + first);
            store(Int(0), heights_ + first);
            store(Int(0), at_nodes_.places + first);
            at_nodes_.count +=
                store_chosen(is_valid && index < count, index, at_nodes_.rays + at_nodes_.count);
        }
        std::fill_n(found_, count, nothing_found);
        active_count_ = 0;
    }

    // Lists here grow without branches: an item is always written, and counted only if it belongs.
    HALATION_INLINE void keep_if_unfinished(int ray, int height, int& count) {
        active_[count] = ray;
        count += int(height > 0);
    }

    HALATION_LOOP void visit_nodes() {
        const WideNode* const nodes = bvh_.nodes.data();
        int32_t* const children = children_.data();
        int32_t* const entries = entries_.data();
        const int stack_size = stack_size_;
        int count = active_count_;
        for (int i = 0, end = at_nodes_.count; i < end; ++i) {
            const int ray = at_nodes_.rays[i];
            const WideNode& node = nodes[at_nodes_.places[i]];
            const Beam beam{{origins_[ray], entry_inverses_[ray], origins_[ray], exit_inverses_[ray]},
                            near_[ray],
                            {side_for(entry_inverses_.x[ray]), side_for(entry_inverses_.y[ray]),
                             side_for(entry_inverses_.z[ray])}};
            int height = heights_[ray];
            for (int first = 0; first < bvh_width; first += lane_count) {
                const Passage inside = cross_boxes(beam, node, SlotsFrom{first}, far_[ray]);
                const int top = ray * stack_size + height;
                if constexpr (goal != Goal::any)
                    store_chosen(inside.exists(), bits_of(inside.entry), entries + top);
                height += store_chosen(inside.exists(), load(node.children + first), children + top);
            }
            heights_[ray] = height;
            keep_if_unfinished(ray, height, count);
        }
        active_count_ = count;
    }

    HALATION_LOOP void visit_leaves() {
        const auto* const leaves = bvh_.leaves.data();
        int count = active_count_;
        for (int i = 0, end = at_leaves_.count; i < end; ++i) {
            const int ray = at_leaves_.rays[i];
            Segment whole{origins_[ray], directions_[ray], near_[ray], far_[ray], rounding_[ray]};
            search_leaf<goal>(leaves, ~at_leaves_.places[i], whole, found_[ray]);
            far_[ray] = in_first_lane(whole.far);
            keep_if_unfinished(ray, heights_[ray] * int(goal != Goal::any || !has_hit(ray)), count);
        }
        active_count_ = count;
    }

    HALATION_LOOP void choose_visits() {
        int nodes = 0, leaves = 0;
        for (int i = 0, end = active_count_; i < end; ++i) {
            const int ray = active_[i];
            const auto [place, exists] = take_next(ray);
            at_nodes_.rays[nodes] = at_leaves_.rays[leaves] = ray;
            at_nodes_.places[nodes] = at_leaves_.places[leaves] = place;
            if constexpr (requires { bvh_.prefetch(place); }) bvh_.prefetch(place);
            nodes += int(exists) & int(place >= 0);
            leaves += int(exists) & int(place < 0);
        }
        at_nodes_.count = nodes;
        at_leaves_.count = leaves;
        active_count_ = 0;
    }

    // Removes the nearest of the top few children from a ray's stack, which is not empty. If even that one
    // lies beyond what the ray has hit, they are all dropped.
    HALATION_INLINE std::pair<int32_t, bool> take_next(int ray) {
        int32_t* const children = &children_[ray * stack_size_];
        if constexpr (goal == Goal::any) return {children[--heights_[ray]], true};

        int32_t* const entries = &entries_[ray * stack_size_];
        for (int height = heights_[ray];;) {
            const int first = height > sorted_limit ? height - 1 : std::max(height - lane_count, 0);
            // Floats from 0 up have the order of their bits, and the lowest four can carry the lane's number.
            const Int keys = (load(entries + first) & 0x7ffffff0) | lane_index();
            const int32_t key = -max_of_lanes(select(lane_index() < height - first, -keys, Int(INT32_MIN)));
            const bool matters = (key & ~15) <= std::bit_cast<int32_t>(far_[ray]);
            if (first * int(!matters) > 0) {
                height = first;
                continue;
            }
            const int nearest = first + (key & 15), top = heights_[ray] = height - 1;
            entries[nearest] = entries[top];
            return {std::exchange(children[nearest], children[top]), matters};
        }
    }

    const Tree& bvh_;
    int stack_size_;
    Buffer<int32_t> children_, entries_;  // A stack for each ray: what it has yet to visit, and how far away.
    int32_t heights_[capacity];

    Vectors origins_, directions_, entry_inverses_, exit_inverses_;
    float near_[capacity], far_[capacity], rounding_[capacity];
    Found found_[capacity];

    Visits at_nodes_, at_leaves_;
    int32_t active_[capacity + 1];  // The rays whose stacks are not empty.
    int active_count_ = 0;
};

inline Rays part_of(const Rays& rays, size_t first, size_t count) {
    return {rays.origins + first, rays.directions + first, std::min(count, rays.count - first)};
}

// Calls report(ray, crowd, its place in the crowd) for each ray, once it is traced.
template <Goal goal, class Tree>
void trace_in_crowds(const Tree& bvh, const Rays& rays, const auto& report) {
    if (rays.count == 0) return;
    Crowd<goal, Tree> crowd(bvh);
    for (size_t first = 0; first < rays.count; first += Crowd<goal, Tree>::capacity) {
        const Rays some = part_of(rays, first, Crowd<goal, Tree>::capacity);
        crowd.trace(some);
        for (size_t i = 0; i < some.count; ++i) report(first + i, crowd, i);
    }
}

}  // namespace halation::HALATION_TARGET
