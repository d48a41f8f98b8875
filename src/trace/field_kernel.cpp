// Rays against fields. A batch of rays is sifted down the tree of boxes together (Wald et al. 2007, "SIMD Ray
// Stream Tracing"). Each ray that reaches a solid becomes a Visit, and visits to one field advance a stretch
// at a time, closing ranks as they finish, so that lanes stay full however their rays and instances differ.
#include <algorithm>

#include "trace/field_tree.h"
#include "trace/field_visit.h"
#include "trace/strand_accelerator.h"

namespace halation::HALATION_TARGET {
namespace {

constexpr int batch_size = 1024;

// Rays on their way through solids of one field.
struct Visits {
    static constexpr int capacity = 512, room = capacity + 2 * lane_count;

    int count = 0;
    int32_t ray[room], solid[room];
    int32_t side[room], shape[room];  // These and the rest are as in FieldVisit.
    float origin[3][room], direction[3][room];
    float skipped[room], unit[room], reached[room];
};

class Sweep {
public:
    // With `any_hit`, a ray stops at the first hit that is found, though it be not the nearest.
    Sweep(const StageData& stage, const FieldTree& tree, const Rays& rays, Query query, bool any_hit,
          Hit* hits)
        : stage_(stage), tree_(tree), rays_(rays), query_(query), any_hit_(any_hit), hits_(hits) {
        int32_t all[batch_size + lane_count];
        for (int i = 0; i < int(rays.count); ++i) all[i] = i, fars_[i] = rays.directions[i].w, hits[i] = {};
        sift(tree.bvh.nodes[0], all, int(rays.count));
        finish_visits();
    }

private:
    // Calls visit(first, active lanes) for each vector of a list.
    template <class Visit>
    static HALATION_INLINE void for_each_vector(int count, Visit visit) {
        for (int first = 0; first < count; first += lane_count) visit(first, lane_index() < count - first);
    }
    static HALATION_INLINE Int load_indices(const int32_t* from, Mask active) {
        return select(active, load(from), Int(*from));
    }

    // Moves the rays that meet the node's box to the front of the list, and takes them on down.
    void sift(const BinaryBvh::Node& node, int32_t* list, int count) {
        const int meeting = partition(node.box, list, count);
        if (meeting == 0) return;
        if (tree_.bvh.is_leaf(node)) {
            for_each_vector(meeting, [&](int first, Mask active) {
                begin_visits(int32_t(tree_.bvh.items[node.first].index), load_indices(list + first, active),
                             active);
            });
            return;
        }
        const BinaryBvh::Node* children = &tree_.bvh.nodes[node.first];
        const int nearer =
            dot(children[1].box.center() - children[0].box.center(), Vec3f(rays_.directions[*list])) < 0;
        sift(children[nearer], list, meeting);
        sift(children[1 - nearer], list, meeting);
    }

    HALATION_LOOP int partition(const Box3f& box, int32_t* list, int count) const {
        int32_t meeting[batch_size + lane_count], missing[batch_size + lane_count];
        int met = 0, missed = 0;
        for_each_vector(count, [&](int first, Mask active) {
            const Int ray = load_indices(list + first, active);
            const Gather quads(ray << 2);
            const Float4 origin = quads(&rays_.origins->x);
            const Interval span = box_span(box, {xyz(origin), xyz(quads(&rays_.directions->x))});
            const Mask meets = max(span.low, origin.w) <= min(span.high * (1 + 1e-6f), Gather(ray)(fars_).x);
            met += store_chosen(active && meets, ray, meeting + met);
            missed += store_chosen(active && !meets, ray, missing + missed);
        });
        if (met > 0 && missed > 0) std::copy_n(missing, missed, std::copy_n(meeting, met, list));
        return met;
    }

    HALATION_LOOP void begin_visits(int32_t solid, Int ray, Mask active) {
        const int32_t instance = tree_.instances[tree_.solids[solid].begin];
        const FieldData* field = stage_.fields + tree_.solids[solid].field;
        if (field != field_ || visits_.count >= Visits::capacity) finish_visits();
        field_ = field;

        const Gather quads(ray << 2);
        const Float4 origin = quads(&rays_.origins->x);
        const bool passes =
            stage_.materials[stage_.instances[instance].material].see_through && query_ != Query::fronts_only;
        Visit visit{{}, ray, solid};
        const Mask meets = visit.begin(*field, FieldFrame(stage_, instance),
                                       {xyz(origin), xyz(quads(&rays_.directions->x))}, origin.w, passes);
        visits_.count += put(visits_.count, active && meets, visit);
    }

    struct Visit : FieldVisit {
        Int ray, solid;
    };

    // Calls pair(lanes, array) for each of a visit's values.
    template <class Pair>
    HALATION_INLINE void for_each_member(Visit& visit, Pair pair) {
        Visits& all = visits_;
        pair(visit.ray, all.ray), pair(visit.solid, all.solid), pair(visit.side, all.side),
            pair(visit.shape, all.shape);
        Float3 &origin = visit.local.origin, &direction = visit.local.direction;
        pair(origin.x, all.origin[0]), pair(origin.y, all.origin[1]), pair(origin.z, all.origin[2]);
        pair(direction.x, all.direction[0]), pair(direction.y, all.direction[1]),
            pair(direction.z, all.direction[2]);
        pair(visit.skipped, all.skipped), pair(visit.unit, all.unit), pair(visit.reached, all.reached);
    }

    HALATION_INLINE int put(int at, Mask chosen, Visit visit) {
        for_each_member(visit, [&](auto lanes, auto* array) { store_chosen(chosen, lanes, array + at); });
        return count_of(chosen);
    }

    [[gnu::noinline]] void finish_visits() {
        while (visits_.count > 0) {
            int left = 0;
            for_each_vector(visits_.count, [&](int first, Mask active) {
                Visit visit;
                for_each_member(visit, [&](auto& lanes, const auto* array) {
                    lanes = select(active, load(array + first), decltype(load(array))(array[first]));
                });
                if (const Mask going = advance(visit, active); any(going)) left += put(left, going, visit);
            });
            visits_.count = left;
        }
    }

    // Takes visits one stretch further. Returns those that must go on.
    HALATION_INLINE Mask advance(Visit& visit, Mask active) {
        return visit.advance(*field_, Gather(visit.ray)(fars_).x, active,
                             [&](Mask crossing, Mask enters) { return record(crossing, visit, enters); });
    }

    // Notes that the `crossing` lanes enter or leave the solid where they have reached. Returns those for
    // which that is a hit.
    HALATION_INLINE Mask record(Mask crossing, const Visit& visit, Mask enters) {
        if (query_ == Query::fronts_only) crossing = crossing && enters;
        if (!any(crossing)) return crossing;
        int32_t rays[lane_count], solids[lane_count], shapes[lane_count], is_hit[lane_count] = {};
        float distances[lane_count];
        store(visit.ray, rays), store(visit.solid, solids), store(visit.shape, shapes);
        store(visit.distance(), distances);
        const unsigned fronts = lane_bits(enters);
        for_each_lane(crossing, [&](int i) {
            const int ray = rays[i];
            const int32_t instance =
                tree_.instance_of(tree_.solids[solids[i]], field_->nodes[shapes[i]].part);
            if (instance == Hit::nothing) return;
            is_hit[i] = 1;
            if (!(distances[i] <= fars_[ray])) return;
            hits_[ray] = Hit::on_field(instance, shapes[i], distances[i], (fronts >> i & 1) != 0);
            fars_[ray] = any_hit_ ? -1 : distances[i];
        });
        return load(is_hit) == 1;
    }

    const StageData& stage_;
    const FieldTree& tree_;
    const Rays rays_;
    const Query query_;
    const bool any_hit_;
    Hit* const hits_;
    float fars_[batch_size + 3];
    const FieldData* field_ = nullptr;
    Visits visits_;
};

class FieldAccelerator final : public Accelerator {
public:
    FieldAccelerator(const Stage& stage, std::span<const int32_t> instances)
        : stage_(stage), tree_(stage, instances) {}

    void closest(const Rays& rays, Query query, Hit* hits) const override {
        for (size_t first = 0; first < rays.count; first += batch_size)
            sweep(rays, first, query, false, hits + first);
    }

    void blocked(const Rays& rays, uint8_t* blocked) const override {
        Hit hits[batch_size];
        for (size_t i = 0; i < rays.count; ++i) {
            if (i % batch_size == 0) sweep(rays, i, Query::scattered, true, hits);
            blocked[i] = hits[i % batch_size].instance != Hit::nothing;
        }
    }

private:
    void sweep(const Rays& rays, size_t first, Query query, bool any_hit, Hit* hits) const {
        const Rays some{rays.origins + first, rays.directions + first,
                        std::min<size_t>(batch_size, rays.count - first)};
        const StageData data = stage_.data();
        const Sweep sweep(data, tree_, some, query, any_hit, hits);
    }

    const Stage& stage_;
    const FieldTree tree_;
};

}  // namespace

std::unique_ptr<Accelerator> make_field_accelerator(const Stage& stage, std::span<const int32_t> instances) {
    if (stage.material_of(instances[0]).on_strands) return make_strand_accelerator(stage, instances);
    return std::make_unique<FieldAccelerator>(stage, instances);
}

}  // namespace halation::HALATION_TARGET
