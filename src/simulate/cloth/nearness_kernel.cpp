// Two surfaces can first meet only at a point and a triangle, or at two edges (Bridson, Fedkiw and Anderson
// 2002, "Robust Treatment of Collisions, Contact and Friction for Cloth Animation").
#include <algorithm>
#include <bit>
#include <functional>

#include "simulate/cloth/point_lanes.h"

namespace halation::HALATION_TARGET {
namespace {

using namespace simulate::cloth;

using Four = std::array<Float, 4>;

HALATION_INLINE Float3 least_of(Float3 a, Float3 b) { return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
HALATION_INLINE Float3 most_of(Float3 a, Float3 b) { return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }
HALATION_INLINE Vec3f greatest_lanes(Float3 v) {
    return {greatest_lane(v.x), greatest_lane(v.y), greatest_lane(v.z)};
}

template <int corners>
HALATION_INLINE void bound_groups(std::span<Group> groups, const Points& points, Box3f& whole) {
    for (Group& group : groups) {
        Float3 all_low = splat(INFINITY), all_high = -all_low;
        for_lanes(std::span(&group.members, 1), [&](auto members) {
            Float3 low = xyz(members.read(points.low.data(), 0)),
                   high = xyz(members.read(points.high.data(), 0));
            for (int i = 1; i < corners; ++i) {
                low = least_of(low, xyz(members.read(points.low.data(), i)));
                high = most_of(high, xyz(members.read(points.high.data(), i)));
            }
            members.set(Group::low, low), members.set(Group::high, high);
            all_low = least_of(all_low, low), all_high = most_of(all_high, high);
        });
        whole.add(group.box = {-greatest_lanes(-all_low), greatest_lanes(all_high)});
    }
}

HALATION_INLINE void find_facing(Patch& patch, const Points& points) {
    const auto for_normals = [&](const auto& visit) {
        for (Group& group : patch.triangles) {
            for_lanes(std::span(&group.members, 1), [&](auto triangles) {
                const auto corner = [&](int i) { return xyz(triangles.read(points.base.data(), i)); };
                const Float3 a = corner(0), normal = normalize(cross(corner(1) - a, corner(2) - a));
                visit(normal, lane_index() + triangles.first < triangles.batch.count);
            });
        }
    };
    Float3 sum = splat(0.f);
    for_normals([&](Float3 normal, Mask counts) { sum += select(counts, normal, splat(0.f)); });
    const Vec3f total(reduce_lanes(sum.x, std::plus()), reduce_lanes(sum.y, std::plus()),
                      reduce_lanes(sum.z, std::plus()));
    patch.facing = total / (length(total) + 1e-20f);
    Float least = 1.f;
    for_normals([&](Float3 normal, Mask) { least = min(least, dot(normal, splat(patch.facing))); });
    patch.spread = -greatest_lane(-least);
}

// These take the vectors from the first of four points to the others. They return the weights whose sum of
// the points goes from the nearest place on the second shape to that on the first.

HALATION_INLINE Four point_to_triangle(const Float3* arms) {
    const Float3 u = arms[2] - arms[1], v = arms[3] - arms[1];
    const Float uu = dot(u, u) + 1e-30f, uv = dot(u, v), vv = dot(v, v) + 1e-30f, pu = -dot(arms[1], u),
                pv = -dot(arms[1], v);
    const Float per_area = 1.f / max(uu * vv - uv * uv, 1e-6f * uu * vv);
    Float s = (vv * pu - uv * pv) * per_area, t = (uu * pv - uv * pu) * per_area;
    const auto cost = [&](Float x, Float y) {
        return x * (x * uu + 2.f * (y * uv - pu)) + y * (y * vv - 2.f * pv);
    };
    Float best = select(s >= 0.f && t >= 0.f && s + t <= 1.f, cost(s, t), Float(INFINITY));
    const auto consider = [&](Float x, Float y) {
        const Float other = cost(x, y);
        s = select(other < best, x, s), t = select(other < best, y, t), best = min(best, other);
    };
    const Float far = saturate((pv - pu + uu - uv) / (uu - 2.f * uv + vv));
    consider(saturate(pu / uu), 0.f), consider(0.f, saturate(pv / vv)), consider(1.f - far, far);
    return {1.f, s + t - 1.f, -s, -t};
}

// Ericson 2005, "Real-Time Collision Detection", 5.1.9.
HALATION_INLINE Four edge_to_edge(const Float3* arms) {
    const Float3 u = arms[1], v = arms[3] - arms[2];
    const Float uu = dot(u, u) + 1e-30f, uv = dot(u, v), vv = dot(v, v) + 1e-30f, pu = dot(arms[2], u),
                pv = dot(arms[2], v);
    const Float first = saturate((pu * vv - pv * uv) / max(uu * vv - uv * uv, 1e-6f * uu * vv));
    const Float t = saturate((first * uv - pv) / vv), s = saturate((t * uv + pu) / uu);
    return {1.f - s, s, t - 1.f, -t};
}

// Finds the pairs whose boxes overlap, and measures them a vector at a time. The first of a pair has so many
// corners, and the second the rest of four.
template <int corners>
class Pairing {
public:
    HALATION_INLINE Pairing(const Points& points, bool has_rope, std::vector<Contact>& found)
        : points_(points), has_rope_(has_rope), found_(found) {}

    HALATION_INLINE void pair(std::span<const Group> firsts, std::span<const Group> seconds) {
        for (const Group& one : firsts) {
            const bool is_same = firsts.data() == seconds.data();
            for (const Group& other : seconds.subspan(is_same ? &one - firsts.data() : 0)) {
                if (all(lessThanEqual(max(one.box.min, other.box.min), min(one.box.max, other.box.max))))
                    pair(one, other);
            }
        }
    }

    HALATION_INLINE void finish() {
        for (int first = 0; first < count_; first += lane_count) measure(first);
        count_ = 0;
    }

private:
    static constexpr int capacity = 64;
    using Members = BatchLanes<const Group::Member::Batch>;

    HALATION_INLINE static Mask overlap(const Members& members, Float3 low, Float3 high) {
        const Float3 gap = most_of(members.vector(Group::low) - high, low - members.vector(Group::high));
        return largest(gap) <= 0.f && lane_index() + members.first < members.batch.count;
    }

    HALATION_INLINE void pair(const Group& one, const Group& other) {
        unsigned near = 0;
        for_lanes(std::span(&one.members, 1), [&](auto members) {
            near |= lane_bits(overlap(members, splat(other.box.min), splat(other.box.max))) << members.first;
        });
        for (; near != 0; near &= near - 1) {
            const int lane = std::countr_zero(near);
            const auto bound = [&](int value) {
                const auto& values = one.members.values;
                return Float3{values[value][lane], values[value + 1][lane], values[value + 2][lane]};
            };
            for_lanes(std::span(&other.members, 1), [&](auto members) {
                Mask chosen = overlap(members, bound(Group::low), bound(Group::high));
                if (&one == &other) chosen = chosen && lane_index() + members.first > lane;
                for (int i = 0; i < corners; ++i) {
                    for (int j = 0; j < 4 - corners; ++j)
                        chosen = chosen && members.words(j) != one.members.words[i][lane];
                }
                for (int i = 0; i < corners; ++i) store(Int(one.members.words[i][lane]), words_[i] + count_);
                for (int j = 0; j < 4 - corners; ++j)
                    store_chosen(chosen, members.words(j), words_[corners + j] + count_);
                count_ += count_of(chosen);
            });
            if (count_ >= capacity) finish();
        }
    }

    [[gnu::noinline, gnu::flatten]] void measure(int first) {
        const Mask is_pair = lane_index() + first < count_;
        Gather corner[4];
        for (int i = 0; i < 4; ++i) corner[i].aim(select(is_pair, load(words_[i] + first), Int(0)));
        Float4 bases[4];
        Float3 arms[4];
        for (int i = 0; i < 4; ++i)
            bases[i] = corner[i](&points_.base.data()->x), arms[i] = xyz(bases[i]) - xyz(bases[0]);
        const Four weights = corners == 1 ? point_to_triangle(arms) : edge_to_edge(arms);
        // Where an edge's end is nearest, that point's contact with a triangle says the same.
        Mask keep = is_pair;
        if (corners == 2 && !has_rope_)
            keep = keep && weights[0] * weights[1] * weights[2] * weights[3] > 0.f;
        if (!any(keep)) return;
        // The difference between the two places, and the sum of their fourth values.
        const auto between = [&](const std::vector<Vec4f>& values) {
            Float4 sum{0.f, 0.f, 0.f, 0.f};
            for (int i = 0; i < 4; ++i) {
                const Float4 value = corner[i](&values.data()->x);
                sum = sum + with_w(xyz(value) * weights[i], value.w * abs(weights[i]));
            }
            return sum;
        };
        const Float3 apart = arms[1] * weights[1] + arms[2] * weights[2] + arms[3] * weights[3],
                     normal = normalize(apart);
        const Float4 travel = between(points_.travel);
        const Float distance = dot(apart, normal),
                    nearest = distance + min(dot(xyz(travel), normal), 0.f) - travel.w;
        Float gap = 0.f;
        for (int i = 0; i < 4; ++i) gap += bases[i].w * abs(weights[i]);
        if (!any(keep && nearest < gap)) return;
        // What lay closer than that at first, as neighbours may, can stay so.
        const Float4 rest = between(points_.rest);
        gap = min(gap, 0.7f * sqrt(dot(xyz(rest), xyz(rest))));
        const Float friction = corner[0](&points_.rest.data()->x).w * corner[3](&points_.rest.data()->x).w;
        add(first, keep && nearest < gap,
            {max(distance - gap, 0.f), max(gap - distance, 0.f) * Stride::recovery, friction, normal.x,
             normal.y, normal.z, weights[0], weights[1], weights[2], weights[3]});
    }

    HALATION_INLINE void add(int first, Mask chosen, const std::array<Float, contact::size>& values) {
        float lanes[contact::size][lane_count];
        for (int i = 0; i < contact::size; ++i) store(values[i], lanes[i]);
        for (unsigned bits = lane_bits(chosen); bits != 0; bits &= bits - 1) {
            const int lane = std::countr_zero(bits);
            Contact& contact = found_.emplace_back();
            for (int i = 0; i < 4; ++i) contact.points[i] = words_[i][first + lane] / 4;
            for (int i = 0; i < contact::size; ++i) contact.values[i] = lanes[i][lane];
        }
    }

    const Points& points_;
    bool has_rope_;
    std::vector<Contact>& found_;
    int32_t words_[4][capacity + 2 * batch_size];
    int count_ = 0;
};

}  // namespace

[[gnu::flatten]] void bound_patch(Patch& patch, const Points& points) {
    patch.box = {};
    bound_groups<1>(patch.points, points, patch.box);
    bound_groups<2>(patch.edges, points, patch.box);
    bound_groups<3>(patch.triangles, points, patch.box);
    if (patch.is_one_sheet) find_facing(patch, points);
}

void find_contacts(const Patch& one, const Patch& other, const Points& points, std::vector<Contact>& found) {
    const bool has_rope = one.triangles.empty() || other.triangles.empty();
    Pairing<1> corners(points, has_rope, found);
    corners.pair(one.points, other.triangles);
    if (&one != &other) corners.pair(other.points, one.triangles);
    corners.finish();
    Pairing<2> edges(points, has_rope, found);
    edges.pair(one.edges, other.edges);
    edges.finish();
}

}  // namespace halation::HALATION_TARGET
