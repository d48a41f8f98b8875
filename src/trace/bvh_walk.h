#pragma once

// The classic way through a BVH: depth first, nearer children first. Packets and the rays in copies take it.
#include "trace/bvh_steps.h"

namespace halation::HALATION_TARGET {

// A bit for each child that the beam crosses before `far`, and the distance at which it enters each.
HALATION_INLINE unsigned cross_children(const Beam& beam, const WideNode& node, float far, float* entries) {
    unsigned crossed = 0;
    for (int first = 0; first < bvh_width; first += lane_count) {
        const Passage inside = cross_boxes(beam, node, SlotsFrom{first}, far);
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

HALATION_INLINE void walk_one_ray(const WideNodes& nodes, const Segment& ray, const float& far,
                                  const auto& visit) {
    const Beam beam = make_beam(ray);
    const auto choose = [&](const WideNode& node, float* entries) {
        return cross_children(beam, node, far, entries);
    };
    walk_nearest_first(nodes.data(), far, choose, visit);
}

}  // namespace halation::HALATION_TARGET
