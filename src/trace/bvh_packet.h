#pragma once

// Rays that are alike, as a camera's are, taken through a wide BVH as one.
#include "trace/bvh_walk.h"

namespace halation::HALATION_TARGET {

// The earliest that any ray of a packet can enter a slab, and the latest that any can leave it (Wald, Boulos
// and Shirley 2007, "Ray Tracing Deformable Scenes Using Dynamic Bounding Volume Hierarchies").
HALATION_INLINE Beam beam_around(const Beam& packet) {
    const auto highest = [](Float x) {
        float lanes[lane_count];
        store(x, lanes);
        return std::ranges::max(lanes);
    };
    Beam beam = packet;
    beam.near = 0.f;
    int axis = 0;
    for (const auto along : {&Float3::x, &Float3::y, &Float3::z}) {
        const float sign = packet.entry_side[axis++] ? -1 : 1;
        const SlabRay& rays = packet.slabs;
        beam.slabs.entry_origin.*along = sign * highest(sign * rays.entry_origin.*along);
        beam.slabs.exit_origin.*along = -sign * highest(-sign * rays.exit_origin.*along);
        beam.slabs.entry_inverse.*along = sign * least(rays.entry_inverse.*along);
        beam.slabs.exit_inverse.*along = sign * greatest(rays.exit_inverse.*along);
    }
    return beam;
}

HALATION_INLINE Passage cross_box(const Beam& beam, const Box3f& box, Float far) {
    const auto [x, y, z] = beam.entry_side;
    const Vec3f sides[2] = {box.min, box.max};
    return cross_slabs(beam.slabs, {sides[x].x, sides[y].y, sides[z].z},
                       {sides[1 - x].x, sides[1 - y].y, sides[1 - z].z}, {beam.near, far});
}

// Takes one ray in each lane through the tree together. Returns false, having done nothing, if they disagree
// on the sides by which they enter boxes.
HALATION_LOOP bool trace_packet(const TriangleBvh& bvh, const Rays& given, Hit* hits) {
    const auto loaded = load_rays(given, lane_index());
    Segment rays = loaded.first;
    const Beam packet = make_beam(rays);
    const auto agree = [](Float x) { return all(x > 0.f) || all(x < 0.f); };
    const auto& [x, y, z] = packet.slabs.entry_inverse;
    if (!(agree(x) && agree(y) && agree(z) && all(loaded.second))) return false;

    const Beam beam = beam_around(packet);
    float far = greatest(rays.far);
    Int instance = Hit::nothing, triangle = 0, front = 0;
    const auto choose = [&](const WideNode& node, float* entries) {
        unsigned crossed = 0;
        for (unsigned likely = cross_children(beam, node, far, entries); likely != 0;) {
            const int slot = take_lowest_bit(likely);
            crossed |= unsigned(any(cross_boxes(packet, node, OneSlot{slot}, rays.far).exists())) << slot;
        }
        return crossed;
    };
    walk_nearest_first(bvh.nodes.data(), far, choose, [&](int32_t number) {
        const WideLeaf& leaf = bvh.leaves[number];
        // A triangle's test errs further towards a hit than a box's. A ray must get no hit from that which it
        // would not get alone.
        const Mask inside = cross_box(packet, leaf.box, rays.far).exists();
        for (int slot = 0; slot < leaf.count; ++slot) {
            Crossing crossing = cross_triangle(rays, read(leaf, OneSlot{slot}));
            crossing.hit = crossing.hit && inside;
            rays.far = select(crossing.hit, crossing.distance, rays.far);
            instance = select(crossing.hit, Int(leaf.sources[slot].instance), instance);
            triangle = select(crossing.hit, Int(leaf.sources[slot].triangle), triangle);
            front = select(crossing.hit, select(crossing.front, Int(1), Int(0)), front);
        }
        far = greatest(rays.far);
    });
    const Float distance = select(instance == Hit::nothing, Float(0.f), rays.far);
    store_interleaved(
        {float_from_bits(instance), float_from_bits(triangle), distance, float_from_bits(front)},
        reinterpret_cast<float*>(hits));
    return true;
}

}  // namespace halation::HALATION_TARGET
