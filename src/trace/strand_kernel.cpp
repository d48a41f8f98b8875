// Rays against fibres, in a wide BVH of their own. Only their outsides are there, so a ray leaves a fibre
// unhindered.
#include "core/cache.h"
#include "stage/round_cone.h"
#include "stage/strands.h"
#include "trace/bvh_crowd.h"
#include "trace/strand_accelerator.h"

namespace halation::HALATION_TARGET {

struct StrandLeaf {
    WideVector start, run;
    float radius[bvh_width], growth[bvh_width];  // Spare slots have neither.
};

struct StrandBvh {
    WideNodes nodes;
    Buffer<StrandLeaf> leaves;
    Buffer<Soup::Source> sources;  // For each slot of each leaf.
    int depth = 0;

    // Rays in hair go every way, so little of the tree stays in the cache. `place` is as in
    // WideNode::children.
    HALATION_INLINE void prefetch(int32_t place) const {
        const void* const arrays[]{nodes.data(), leaves.data()};
        const size_t offsets[]{sizeof(WideNode) * uint32_t(place), sizeof(StrandLeaf) * uint32_t(~place)};
        const auto which = size_t(place < 0);  // A branch could not be predicted.
        halation::prefetch(static_cast<const char*>(arrays[which]) + offsets[which], sizeof(WideNode));
    }
};

// Whether a ray comes within the wider radius of a segment's endless axis. Few do, and it is quick to tell.
HALATION_INLINE Mask passes_near(const Ray& ray, const Float4& start, const Float4& change) {
    const Float3 across = cross(ray.direction, xyz(change));
    const Float radius = start.w + max(change.w, 0.f);
    return square(dot(xyz(start) - ray.origin, across)) <= square(radius) * dot(across, across) &&
           radius > 0.f;
}

// These two are for Crowd.
template <Goal goal>
HALATION_INLINE void search_leaf(const StrandLeaf* leaves, uint32_t index, Segment& ray, Found& found) {
    const StrandLeaf& leaf = leaves[index];
    for (int first = 0; first < bvh_width; first += lane_count) {
        const SlotsFrom slots{first};
        const Float4 start = with_w(read(leaf.start, slots), slots(leaf.radius)),
                     change = with_w(read(leaf.run, slots), slots(leaf.growth));
        if (!any(passes_near({ray.origin, ray.direction}, start, change))) continue;
        const ConeEntry entry = enter_cone({ray.origin, ray.direction}, start, change);
        const Mask hit = entry.exists && entry.distance >= ray.near && entry.distance <= ray.far;
        keep_nearest<goal>(hit, hit, entry.distance, Found(index) * bvh_width + first, ray, found);
    }
}

HALATION_INLINE Hit make_hit(const StrandBvh& bvh, Found found, float distance) {
    if (found == nothing_found) return {};
    const auto [instance, segment] = bvh.sources[found / 2];
    return {instance, -1 - segment, distance, 1};
}

namespace {

StrandBvh build_strand_bvh(const Stage& stage, std::span<const int32_t> instances) {
    std::vector<PlacedStrands> placed;
    std::vector<uint32_t> firsts{0};
    for (const int32_t instance : instances)
        firsts.push_back(firsts.back() + placed.emplace_back(stage, instance).own.segment_count);
    const auto owner_of = [&](uint32_t item) {
        return std::ranges::upper_bound(firsts, item) - firsts.begin() - 1;
    };

    Buffer<BvhItem> items(firsts.back());
    parallel_ranges(items.size(), 1 << 14, [&](size_t begin, size_t end) {
        for (uint32_t i = begin; i < end; ++i) {
            const auto owner = owner_of(i);
            items[i] = {placed[owner].box(i - firsts[owner]), i};
        }
    });
    const BinaryBvh binary = build_binary_bvh(std::move(items), bvh_width, Accel::bvh);

    StrandBvh bvh;
    const std::vector<std::span<const BvhItem>> contents = make_nodes(binary, bvh);
    bvh.leaves = Buffer<StrandLeaf>(contents.size());
    bvh.sources = Buffer<Soup::Source>(contents.size() * bvh_width);
    parallel_ranges(contents.size(), 1 << 10, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            StrandLeaf& leaf = bvh.leaves[i] = {};
            for (int slot = 0; slot < std::ssize(contents[i]); ++slot) {
                const auto owner = owner_of(contents[i][slot].index);
                const auto segment = int32_t(contents[i][slot].index - firsts[owner]);
                const auto [a, b] = placed[owner].ends(segment);
                leaf.start.set(slot, a), leaf.run.set(slot, b - a);
                leaf.radius[slot] = a.w, leaf.growth[slot] = b.w - a.w;
                bvh.sources[i * bvh_width + slot] = {instances[owner],
                                                     placed[owner].own.first_segment + segment};
            }
        }
    });
    return bvh;
}

class StrandAccelerator final : public Accelerator {
public:
    explicit StrandAccelerator(StrandBvh bvh) : bvh_(std::move(bvh)) {}

    void closest(const Rays& rays, Query /*query*/, Hit* hits) const override {
        trace_in_crowds<Goal::closest>(
            bvh_, rays, [&](size_t ray, const auto& crowd, size_t i) { hits[ray] = crowd.hit(i); });
    }
    void blocked(const Rays& rays, uint8_t* blocked) const override {
        trace_in_crowds<Goal::any>(
            bvh_, rays, [&](size_t ray, const auto& crowd, size_t i) { blocked[ray] = crowd.has_hit(i); });
    }

private:
    StrandBvh bvh_;
};

}  // namespace

std::unique_ptr<Accelerator> make_strand_accelerator(const Stage& stage, std::span<const int32_t> instances) {
    return std::make_unique<StrandAccelerator>(build_strand_bvh(stage, instances));
}

}  // namespace halation::HALATION_TARGET
