#pragma once

// The order in which a ray visits a wide BVH's leaves.
#include <bit>

#include "trace/wide_bvh.h"

namespace halation::HALATION_TARGET {

// One ray in every lane, or bounds on a packet of rays whose directions agree in sign.
struct Beam {
    SlabRay slabs;
    Float near;
    int entry_side[3];  // For each axis, 1 if it runs backwards, and so enters boxes by their high side.
};

HALATION_INLINE float in_first_lane(Float x) { return std::bit_cast<float>(first_lane(bits_of(x))); }

HALATION_INLINE Beam make_beam(const Ray& ray) {
    const SlabRay slabs = make_slab_ray(ray);
    const auto side = [](Float inverse) { return int(in_first_lane(inverse) < 0); };
    const auto& [x, y, z] = slabs.entry_inverse;
    return {slabs, ray.near, {side(x), side(y), side(z)}};
}

HALATION_INLINE Interval cross_boxes(const Beam& beam, const WideNode& node, auto slots, Float far) {
    const auto [x, y, z] = beam.entry_side;
    const auto& sides = node.sides;
    return cross_slabs(beam.slabs, {slots(sides[x].x), slots(sides[y].y), slots(sides[z].z)},
                       {slots(sides[1 - x].x), slots(sides[1 - y].y), slots(sides[1 - z].z)},
                       {beam.near, far});
}

// A bit for each child that the beam crosses before `far`, and the distance at which it enters each.
HALATION_INLINE unsigned cross_children(const Beam& beam, const WideNode& node, float far, float* entries) {
    unsigned crossed = 0;
    for (int first = 0; first < bvh_width; first += lane_count) {
        const Interval inside = cross_boxes(beam, node, SlotsFrom{first}, far);
        store(inside.entry, entries + first);
        crossed |= lane_bits(inside.exists()) << first;
    }
    return crossed;
}

HALATION_INLINE int take_lowest_bit(unsigned& bits) {
    const int lowest = std::countr_zero(bits);
    bits &= bits - 1;
    return lowest;
}

inline constexpr int bvh_stack_size = (BinaryBvh::max_depth + 1) * bvh_width;

// A child that waits its turn. Floats from 0 up have the order of their bits, so these sort by distance, and
// without branches.
enum class Waiting : int64_t {};

HALATION_INLINE Waiting make_waiting(float entry, int32_t child) {
    return Waiting(int64_t(std::bit_cast<int32_t>(entry)) << 32 | uint32_t(child));
}
HALATION_INLINE float entry_of(Waiting waiting) {
    return std::bit_cast<float>(int32_t(int64_t(waiting) >> 32));
}
HALATION_INLINE int32_t child_of(Waiting waiting) { return int32_t(waiting); }

// Calls visit(leaf) for the leaves that choose(node, entries) leads to, nearer ones first. Visits may lower
// `far`, and what lies beyond it is skipped.
HALATION_INLINE void walk_nearest_first(const WideNode* nodes, const float& far, const auto& choose,
                                        const auto& visit) {
    Waiting stack[bvh_stack_size];
    Waiting* top = stack;
    for (int32_t next = 0;;) {
        if (next >= 0) {
            const WideNode& node = nodes[next];
            float entries[bvh_width];
            if (unsigned crossed = choose(node, entries)) {
                const int first = take_lowest_bit(crossed);
                next = node.children[first];
                if (crossed == 0) continue;

                Waiting nearest = make_waiting(entries[first], next);
                for (Waiting* const siblings = top; crossed != 0; ++top) {
                    const int slot = take_lowest_bit(crossed);
                    Waiting nearer = make_waiting(entries[slot], node.children[slot]);
                    for (Waiting* place = siblings; place != top; ++place) {
                        const Waiting other = *place;
                        *place = std::max(other, nearer);
                        nearer = std::min(other, nearer);
                    }
                    *top = std::max(nearest, nearer);
                    nearest = std::min(nearest, nearer);
                }
                next = child_of(nearest);
                continue;
            }
        } else {
            visit(~next);
        }
        do {
            if (top == stack) return;
        } while (entry_of(*--top) > far);
        next = child_of(*top);
    }
}

// Whether stops(leaf) holds for any leaf that the ray crosses. Any will do, so nothing is sorted.
HALATION_INLINE bool walk_until(const WideNode* nodes, const Ray& ray, const auto& stops) {
    const Beam beam = make_beam(ray);
    int32_t stack[bvh_stack_size];
    int32_t* top = stack;
    for (int32_t next = 0;; next = *--top) {
        if (next >= 0) {
            const WideNode& node = nodes[next];
            for (int first = 0; first < bvh_width; first += lane_count) {
                const Mask crossed = cross_boxes(beam, node, SlotsFrom{first}, ray.far).exists();
                top += store_chosen(crossed, load(node.children + first), top);
            }
        } else if (stops(~next)) {
            return true;
        }
        if (top == stack) return false;
    }
}

}  // namespace halation::HALATION_TARGET
