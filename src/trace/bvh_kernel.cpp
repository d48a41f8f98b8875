// The queries of the project's own BVH. bvh_build.cpp makes the tree, and wide_bvh.h lays it out.
#include "trace/bvh_crowd.h"
#include "trace/bvh_packet.h"

namespace halation::HALATION_TARGET {
namespace {

template <Goal goal>
void closest_in_crowds(const TriangleBvh& bvh, const Rays& rays, Hit* hits) {
    trace_in_crowds<goal>(bvh, rays,
                          [&](size_t ray, const Crowd<goal>& crowd, size_t i) { hits[ray] = crowd.hit(i); });
}

// The rays that do not make a packet go in crowds.
void closest_in_packets(const TriangleBvh& bvh, const Rays& rays, Hit* hits) {
    size_t done = 0;
    for (size_t first = 0; first + lane_count <= rays.count; first += lane_count) {
        if (!trace_packet(bvh, part_of(rays, first, lane_count), hits + first)) continue;
        closest_in_crowds<Goal::closest>(bvh, part_of(rays, done, first - done), hits + done);
        done = first + lane_count;
    }
    closest_in_crowds<Goal::closest>(bvh, part_of(rays, done, rays.count), hits + done);
}

// Takes one ray through a copy. On a hit it lowers `far`; if any hit will do, below where the ray starts.
template <Goal goal>
HALATION_INLINE void search_copy(const Copy& copy, const TriangleBvh& original, const Vec4f& origin,
                                 const Vec4f& direction, float& far, Hit& hit) {
    // The direction is not normalised again, so distances keep their meaning.
    Segment ray = make_ray({copy.to_original * Vec4f(Vec3f(origin), 1), origin.w},
                           {copy.to_original * Vec4f(Vec3f(direction), 0), far});
    Found found = nothing_found;
    walk_one_ray(original.nodes, ray, far, [&](int32_t leaf) {
        search_leaf<goal>(original.leaves.data(), leaf, ray, found);
        if (found != nothing_found) far = goal == Goal::any ? -1 : in_first_lane(ray.far);
    });
    if (found == nothing_found) return;
    hit = make_hit(original, found, far);
    hit.instance = copy.instance;
}

class Bvh final : public Accelerator {
public:
    Bvh(const Stage& stage, Assembly assembly, Accel split)
        : flat_(build_triangle_bvh(assembly.flat, split)),
          originals_(assembly.originals.size()),
          copies_(std::move(assembly.copies)) {
        parallel_for(originals_.size(),
                     [&](size_t i) { originals_[i] = build_triangle_bvh(assembly.originals[i], split); });
        if (!copies_.empty()) build_copy_nodes(stage, split);
    }

    void closest(const Rays& rays, Query query, Hit* hits) const override {
        if (query == Query::coherent) closest_in_packets(flat_, rays, hits);
        if (query == Query::scattered) closest_in_crowds<Goal::closest>(flat_, rays, hits);
        if (query == Query::fronts_only) closest_in_crowds<Goal::closest_front>(flat_, rays, hits);
        if (copies_.empty()) return;
        const auto search = query == Query::fronts_only ? &Bvh::search_copies<Goal::closest_front>
                                                        : &Bvh::search_copies<Goal::closest>;
        for (size_t i = 0; i < rays.count; ++i)
            hits[i] = (this->*search)(rays.origins[i], rays.directions[i], hits[i]);
    }

    void blocked(const Rays& rays, uint8_t* blocked) const override {
        trace_in_crowds<Goal::any>(
            flat_, rays, [&](size_t ray, const auto& crowd, size_t i) { blocked[ray] = crowd.has_hit(i); });
        if (copies_.empty()) return;
        for (size_t i = 0; i < rays.count; ++i) {
            blocked[i] =
                blocked[i] ||
                search_copies<Goal::any>(rays.origins[i], rays.directions[i], {}).instance != Hit::nothing;
        }
    }

private:
    void build_copy_nodes(const Stage& stage, Accel split) {
        Buffer<BvhItem> items(copies_.size());
        for (uint32_t i = 0; i < copies_.size(); ++i) {
            items[i] = {box_around(stage, copies_[i], originals_[copies_[i].original].bounds), i};
        }
        const BinaryBvh binary = build_binary_bvh(std::move(items), 1, split);
        widen(binary, binary.nodes[0], copy_nodes_,
              [](std::span<const BvhItem> one) { return int32_t(one[0].index); });
    }

    // Returns `hit` unless a copy has a nearer one.
    template <Goal goal>
    [[nodiscard]] HALATION_LOOP Hit search_copies(const Vec4f& origin, const Vec4f& direction,
                                                  Hit hit) const {
        if (!can_hit(origin, direction)) return hit;
        float far = hit.instance == Hit::nothing ? direction.w : hit.distance;
        walk_one_ray(copy_nodes_, make_ray(origin, direction), far, [&](int32_t leaf) {
            const Copy& copy = copies_[leaf];
            search_copy<goal>(copy, originals_[copy.original], origin, direction, far, hit);
        });
        return hit;
    }

    TriangleBvh flat_;
    std::vector<TriangleBvh> originals_;
    std::vector<Copy> copies_;
    WideNodes copy_nodes_;  // Each leaf is one copy.
};

}  // namespace

std::unique_ptr<Accelerator> make_bvh(const Stage& stage, std::span<const int32_t> instances, Accel split) {
    return std::make_unique<Bvh>(stage, assemble(stage, instances), split);
}

}  // namespace halation::HALATION_TARGET
