// The queries of the project's own BVH. bvh_build.cpp makes the tree, and wide_bvh.h lays it out.
#include <halation/transform.h>

#include "trace/bvh_walk.h"

namespace halation::HALATION_TARGET {
namespace {

// Both are for floats from 0 up.
HALATION_INLINE float greatest(Float x) { return std::bit_cast<float>(max_of_lanes(bits_of(x))); }
HALATION_INLINE float least(Float x) { return std::bit_cast<float>(-max_of_lanes(-bits_of(abs(x)))); }

HALATION_INLINE void walk_one_ray(const WideNodes& nodes, const Ray& ray, const float& far,
                                  const auto& visit) {
    const Beam beam = make_beam(ray);
    const auto choose = [&](const WideNode& node, float* entries) {
        return cross_children(beam, node, far, entries);
    };
    walk_nearest_first(nodes.data(), far, choose, visit);
}

// Replaces `hit` if the ray, which is the same in all lanes, hits anything.
HALATION_INLINE bool find_closest(const TriangleBvh& bvh, Ray ray, bool fronts_only, Hit& hit) {
    float far = in_first_lane(ray.far);
    const Soup::Source* source = nullptr;
    unsigned front = 0;
    walk_one_ray(bvh.nodes, ray, far, [&](int32_t number) {
        const WideLeaf& leaf = bvh.leaves[number];
        for (int first = 0; first < bvh_width; first += lane_count) {
            const Crossing crossing = cross_triangle(ray, read(leaf, SlotsFrom{first}));
            unsigned found = lane_bits(crossing.hit);
            if (fronts_only) found &= lane_bits(crossing.front);
            float distances[lane_count];
            store(crossing.distance, distances);
            while (found != 0) {
                const int lane = take_lowest_bit(found);
                if (distances[lane] > far) continue;
                ray.far = far = distances[lane];
                source = &leaf.sources[first + lane];
                front = lane_bits(crossing.front) >> lane & 1;
            }
        }
    });
    if (source) hit = {source->instance, source->triangle, far, int32_t(front)};
    return source != nullptr;
}

HALATION_INLINE bool find_any(const TriangleBvh& bvh, const Ray& ray) {
    return walk_until(bvh.nodes.data(), ray, [&](int32_t number) {
        for (int first = 0; first < bvh_width; first += lane_count) {
            if (any(cross_triangle(ray, read(bvh.leaves[number], SlotsFrom{first})).hit)) return true;
        }
        return false;
    });
}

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
        beam.slabs.exit_inverse.*along = sign * greatest(abs(rays.exit_inverse.*along));
    }
    return beam;
}

// Takes one ray in each lane through the tree together. Returns false, having done nothing, if they disagree
// on the sides by which they enter boxes.
HALATION_LOOP bool find_closest_together(const TriangleBvh& bvh, const Vec4f* origins,
                                         const Vec4f* directions, Hit* hits) {
    const Gather each_lane(lane_index() * 4);
    const Float4 origin = each_lane(&origins->x), direction = each_lane(&directions->x);
    Ray rays = make_ray(xyz(origin), xyz(direction), origin.w, direction.w);
    const Beam packet = make_beam(rays);
    const auto agree = [](Float x) { return all(x > 0.f) || all(x < 0.f); };
    const auto& [x, y, z] = packet.slabs.entry_inverse;
    if (!(agree(x) && agree(y) && agree(z))) return false;
    if (!all(origin.w <= direction.w && abs(dot(rays.origin, rays.direction)) <= FLT_MAX)) return false;

    const Beam beam = beam_around(packet);
    float far = greatest(abs(rays.far));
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
        for (int slot = 0; slot < leaf.count; ++slot) {
            const Crossing crossing = cross_triangle(rays, read(leaf, OneSlot{slot}));
            rays.far = select(crossing.hit, crossing.distance, rays.far);
            instance = select(crossing.hit, Int(leaf.sources[slot].instance), instance);
            triangle = select(crossing.hit, Int(leaf.sources[slot].triangle), triangle);
            front = select(crossing.hit, select(crossing.front, Int(1), Int(0)), front);
        }
        far = greatest(abs(rays.far));
    });
    const Float distance = select(instance == Hit::nothing, Float(0.f), rays.far);
    store_interleaved(
        {float_from_bits(instance), float_from_bits(triangle), distance, float_from_bits(front)},
        reinterpret_cast<float*>(hits));
    return true;
}

// The direction is not normalised again, so distances keep their meaning.
HALATION_INLINE Ray ray_in_original(const Copy& copy, const Vec4f& origin, const Vec4f& direction,
                                    float far) {
    return make_ray({copy.to_original * Vec4f(Vec3f(origin), 1), origin.w},
                    {copy.to_original * Vec4f(Vec3f(direction), 0), far});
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
        const bool fronts_only = query == Query::fronts_only;
        for (size_t first = 0; first < rays.count; first += lane_count) {
            const Rays few{rays.origins + first, rays.directions + first,
                           std::min<size_t>(lane_count, rays.count - first)};
            const bool is_packet = query == Query::coherent && lane_count > 1 && few.count == lane_count;
            if (is_packet && find_closest_together(flat_, few.origins, few.directions, hits + first))
                continue;
            closest_in_flat(few, fronts_only, hits + first);
        }
        if (copies_.empty()) return;
        for (size_t i = 0; i < rays.count; ++i)
            closer_in_copies(rays.origins[i], rays.directions[i], fronts_only, hits[i]);
    }

    [[gnu::flatten]] void blocked(const Rays& rays, uint8_t* blocked) const override {
        for (size_t i = 0; i < rays.count; ++i) {
            const Vec4f &origin = rays.origins[i], &direction = rays.directions[i];
            blocked[i] =
                can_hit(origin, direction) && (find_any(flat_, make_ray(origin, direction)) ||
                                               (!copies_.empty() && any_in_copies(origin, direction)));
        }
    }

private:
    void build_copy_nodes(const Stage& stage, Accel split) {
        Buffer<BvhItem> items(copies_.size());
        for (uint32_t i = 0; i < copies_.size(); ++i) {
            const Box3f& own = originals_[copies_[i].original].bounds;
            const Box3d box =
                transform_box(to_stage(stage.instances[copies_[i].instance]), {own.min, own.max});
            const double rounding = 8 * FLT_EPSILON * length(max(-box.min, box.max));
            items[i] = {{box.min - rounding, box.max + rounding}, i};
        }
        const BinaryBvh binary = build_binary_bvh(std::move(items), 1, split);
        widen(binary, binary.nodes[0], copy_nodes_,
              [](std::span<const BvhItem> one) { return int32_t(one[0].index); });
    }

    HALATION_LOOP void closest_in_flat(const Rays& rays, bool fronts_only, Hit* hits) const {
        for (size_t i = 0; i < rays.count; ++i) {
            const Vec4f &origin = rays.origins[i], &direction = rays.directions[i];
            hits[i] = {};
            if (can_hit(origin, direction))
                find_closest(flat_, make_ray(origin, direction), fronts_only, hits[i]);
        }
    }

    HALATION_LOOP void closer_in_copies(const Vec4f& origin, const Vec4f& direction, bool fronts_only,
                                        Hit& hit) const {
        if (!can_hit(origin, direction)) return;
        float far = hit.instance == Hit::nothing ? direction.w : hit.distance;
        walk_one_ray(copy_nodes_, make_ray(origin, direction), far, [&](int32_t number) {
            const Copy& copy = copies_[number];
            if (find_closest(originals_[copy.original], ray_in_original(copy, origin, direction, far),
                             fronts_only, hit)) {
                hit.instance = copy.instance;
                far = hit.distance;
            }
        });
    }

    [[nodiscard]] HALATION_LOOP bool any_in_copies(const Vec4f& origin, const Vec4f& direction) const {
        return walk_until(copy_nodes_.data(), make_ray(origin, direction), [&](int32_t number) {
            const Copy& copy = copies_[number];
            return find_any(originals_[copy.original], ray_in_original(copy, origin, direction, direction.w));
        });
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
