#pragma once

// What rays do at one node or leaf of a wide BVH, whichever way they are led there.
#include <bit>

#include "trace/wide_bvh.h"

namespace halation::HALATION_TARGET {

HALATION_INLINE float in_first_lane(Float x) { return std::bit_cast<float>(first_lane(bits_of(x))); }
// Both ignore signs.
HALATION_INLINE float greatest(Float x) { return std::bit_cast<float>(max_of_lanes(bits_of(abs(x)))); }
HALATION_INLINE float least(Float x) { return std::bit_cast<float>(-max_of_lanes(-bits_of(abs(x)))); }

// A different ray in each lane, and which of them pass can_hit().
HALATION_INLINE std::pair<Segment, Mask> load_rays(const Rays& rays, Int index) {
    const Gather gather(index * 4);
    const Float4 origin = gather(&rays.origins->x), direction = gather(&rays.directions->x);
    const Float3 sum = xyz(origin) + xyz(direction);
    return {make_ray(xyz(origin), xyz(direction), origin.w, direction.w),
            origin.w <= direction.w && abs(sum.x + sum.y + sum.z) <= FLT_MAX};
}

// One ray in every lane, or bounds on a packet of rays whose directions agree in sign.
struct Beam {
    SlabRay slabs;
    Float near;
    int entry_side[3];  // For each axis, 1 if it runs backwards, and so enters boxes by their high side.
};

HALATION_INLINE int side_for(float inverse) { return int(std::bit_cast<uint32_t>(inverse) >> 31); }

HALATION_INLINE Beam make_beam(const Segment& ray) {
    const SlabRay slabs = make_slab_ray(ray);
    const auto side = [](Float inverse) { return side_for(in_first_lane(inverse)); };
    const auto& [x, y, z] = slabs.entry_inverse;
    return {slabs, ray.near, {side(x), side(y), side(z)}};
}

HALATION_INLINE Passage cross_boxes(const Beam& beam, const WideNode& node, auto slots, Float far) {
    const auto [x, y, z] = beam.entry_side;
    const auto& sides = node.sides;
    return cross_slabs(beam.slabs, {slots(sides[x].x), slots(sides[y].y), slots(sides[z].z)},
                       {slots(sides[1 - x].x), slots(sides[1 - y].y), slots(sides[1 - z].z)},
                       {beam.near, far});
}

// A triangle's leaf and slot, and the side that was hit, packed so that a branchless choice can keep or
// replace it.
using Found = uint64_t;
inline constexpr Found nothing_found = ~Found(0);

HALATION_INLINE Hit make_hit(const TriangleBvh& bvh, Found found, float distance) {
    if (found == nothing_found) return {};
    const auto [instance, triangle] = bvh.leaves[found / 2 / bvh_width].sources[found / 2 % bvh_width];
    return {instance, triangle, distance, int32_t(found % 2)};
}

// Without a branch, a hit in any lane lowers the ray's far end and replaces `found`. `first_slot` is the
// first lane's, counted over all leaves.
template <Goal goal>
HALATION_INLINE void keep_nearest(Mask hit, Mask front, Float distances, Found first_slot, Segment& ray,
                                  Found& found) {
    Found nearest = 0;
    if constexpr (goal != Goal::any) {
        ray.far = least(select(hit, distances, ray.far));
        const int lane = std::countr_zero(lane_bits(hit && distances == ray.far) | 1u << lane_count);
        nearest = 2 * (first_slot + lane) + (lane_bits(front) >> lane & 1);
    }
    found += (nearest - found) * Found(any(hit));
}

// Tests a leaf's triangles against one ray.
template <Goal goal>
HALATION_INLINE void search_leaf(const WideLeaf* leaves, uint32_t leaf, Segment& ray, Found& found) {
    for (int first = 0; first < bvh_width; first += lane_count) {
        const auto [crossed, front, distances] = cross_triangle(ray, read(leaves[leaf], SlotsFrom{first}));
        const Mask hit = goal == Goal::closest_front ? crossed && front : crossed;
        keep_nearest<goal>(hit, front, distances, Found(leaf) * bvh_width + first, ray, found);
    }
}

}  // namespace halation::HALATION_TARGET
