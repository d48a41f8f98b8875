// Two surfaces can first meet only at a point and a triangle, or at two edges (Bridson, Fedkiw and Anderson
// 2002, "Robust Treatment of Collisions, Contact and Friction for Cloth Animation").
#include <algorithm>
#include <functional>
#include <utility>

#include "simulate/cloth/point_lanes.h"

namespace halation::HALATION_TARGET {
namespace {

using namespace simulate::cloth;

using Four = std::array<Float, 4>;

HALATION_INLINE Float3 least_of(Float3 a, Float3 b) { return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
HALATION_INLINE Float3 most_of(Float3 a, Float3 b) { return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }
HALATION_INLINE Vec3f greatest_lanes(Float3 v) {
    return {most_of_lanes(v.x), most_of_lanes(v.y), most_of_lanes(v.z)};
}

template <int corners>
HALATION_INLINE void bound_groups(std::span<Group> groups, const Points& points, Float3& all_low,
                                  Float3& all_high) {
    for_lanes(groups, [&](auto members) {
        Float3 low = xyz(members.read(points.low.data(), 0)), high = xyz(members.read(points.high.data(), 0));
        for (int i = 1; i < corners; ++i) {
            low = least_of(low, xyz(members.read(points.low.data(), i)));
            high = most_of(high, xyz(members.read(points.high.data(), i)));
        }
        members.set(member::low, low), members.set(member::high, high);
        all_low = least_of(all_low, low), all_high = most_of(all_high, high);
    });
}

HALATION_INLINE void find_facing(Patch& patch, const Points& points) {
    Float3 normals[most_groups_in_sheet * batch_size / lane_count], sum = splat(0.f);
    int count = 0;
    for_lanes(patch.triangles, [&](auto triangles) {
        const auto corner = [&](int i) { return xyz(triangles.read(points.base.data(), i)); };
        const Float3 a = corner(0),
                     normal = normals[count++] = normalize(cross(corner(1) - a, corner(2) - a));
        sum += select(lane_index() + triangles.first < triangles.batch.count, normal, splat(0.f));
    });
    const Vec3f total(sum_of_lanes(sum.x), sum_of_lanes(sum.y), sum_of_lanes(sum.z));
    patch.facing = total / (length(total) + 1e-20f);
    Float least = 1.f;
    for (int i = 0; i < count; ++i) least = min(least, dot(normals[i], splat(patch.facing)));
    patch.spread = -most_of_lanes(-least);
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

HALATION_INLINE Mask boxes_overlap(Float3 low, Float3 high, Float3 other_low, Float3 other_high) {
    return largest(most_of(low - other_high, other_low - high)) <= 0.f;
}

// The members of some groups that reach into a box, without gaps.
template <int corners>
struct Shortlist {
    static constexpr size_t most_groups = 6;

    HALATION_INLINE Shortlist(std::span<const Group> groups, const Box3f& box) {
        for_lanes(groups.first(std::min(groups.size(), most_groups)), [&](auto members) {
            const Mask chosen = boxes_overlap(members.vector(member::low), members.vector(member::high),
                                              splat(box.min), splat(box.max)) &&
                                lane_index() + members.first < members.batch.count;
            for (int i = 0; i < member::size; ++i) store_chosen(chosen, members[i], bounds[i] + count);
            for (int i = 0; i < corners; ++i) store_chosen(chosen, members.words(i), words[i] + count);
            count += count_of(chosen);
        });
    }

    [[nodiscard]] HALATION_INLINE Float3 one(int bound, int i) const {
        return {bounds[bound][i], bounds[bound + 1][i], bounds[bound + 2][i]};
    }
    [[nodiscard]] HALATION_INLINE Float3 from(int bound, int i) const {
        return {load(bounds[bound] + i), load(bounds[bound + 1] + i), load(bounds[bound + 2] + i)};
    }

    float bounds[member::size][(most_groups + 1) * batch_size];
    int32_t words[corners][(most_groups + 1) * batch_size];
    int count = 0;
};

// Finds the pairs whose boxes overlap, and measures them a vector at a time. The first of a pair has so many
// corners, and the second the rest of four.
template <int corners>
class Pairing {
public:
    HALATION_INLINE Pairing(const Points& points, std::vector<Contact>& found)
        : points_(points), found_(found) {}

    // Of those within `box`.
    HALATION_INLINE void pair(std::span<const Group> firsts, std::span<const Group> seconds,
                              const Box3f& box) {
        const bool is_same = firsts.data() == seconds.data() && corners == 2;
        for (size_t i = 0; i < firsts.size(); i += Firsts::most_groups) {
            const Firsts some(firsts.subspan(i), box);
            for (size_t j = is_same ? i : 0; some.count > 0 && j < seconds.size(); j += Seconds::most_groups)
                pair(some, Seconds(seconds.subspan(j), box), is_same && i == j);
        }
    }

    HALATION_INLINE void finish() {
        for (int first = 0; first < count_; first += lane_count) measure(first);
        count_ = 0;
    }

    bool has_rope = false;

private:
    using Firsts = Shortlist<corners>;
    using Seconds = Shortlist<4 - corners>;
    static constexpr int capacity = 256;

    HALATION_INLINE void pair(const Firsts& firsts, const Seconds& seconds, bool is_same) {
        for (int j = 0; j < seconds.count; j += lane_count) {
            const Float3 low = seconds.from(member::low, j), high = seconds.from(member::high, j);
            const Int index = lane_index() + j;
            int count = count_;
            for (int i = 0; i < (is_same ? std::min(j + lane_count, firsts.count) : firsts.count); ++i) {
                Mask chosen =
                    boxes_overlap(low, high, firsts.one(member::low, i), firsts.one(member::high, i)) &&
                    index < seconds.count && index > (is_same ? i : -1);
                for (int other = 0; other < 4 - corners; ++other) {
                    for (int own = 0; own < corners; ++own)
                        chosen = chosen && load(seconds.words[other] + j) != firsts.words[own][i];
                }
                for (int own = 0; own < corners; ++own) store(Int(firsts.words[own][i]), words_[own] + count);
                for (int other = 0; other < 4 - corners; ++other)
                    store_chosen(chosen, load(seconds.words[other] + j), words_[corners + other] + count);
                count += count_of(chosen);
                if (count >= capacity) count_ = std::exchange(count, 0), finish();
            }
            count_ = count;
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
        if (corners == 2 && !has_rope) keep = keep && weights[0] * weights[1] * weights[2] * weights[3] > 0.f;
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
        const Float distance = dot(apart, normal), approach = max(-dot(xyz(travel), normal), 0.f),
                    nearest = distance - approach - travel.w;
        Float gap = 0.f;
        for (int i = 0; i < 4; ++i) gap += bases[i].w * abs(weights[i]);
        if (!any(keep && nearest < gap)) return;
        // What lay closer than that at first, as neighbours may, can stay so.
        const Float4 rest = between(points_.rest);
        gap = min(gap, 0.7f * sqrt(dot(xyz(rest), xyz(rest))));
        const Float friction = corner[0](&points_.rest.data()->x).w * corner[3](&points_.rest.data()->x).w;
        add(first, keep && nearest < gap,
            {max(distance - gap, 0.f), approach, max(gap - distance, 0.f) * Stride::recovery, friction,
             normal.x, normal.y, normal.z, weights[0], weights[1], weights[2], weights[3]});
    }

    HALATION_INLINE void add(int first, Mask chosen, const std::array<Float, contact::size>& values) {
        float lanes[contact::size][lane_count];
        for (int i = 0; i < contact::size; ++i) store(values[i], lanes[i]);
        for_each_lane(chosen, [&](int lane) {
            Contact& contact = found_.emplace_back();
            for (int i = 0; i < 4; ++i) contact.points[i] = words_[i][first + lane] / 4;
            for (int i = 0; i < contact::size; ++i) contact.values[i] = lanes[i][lane];
        });
    }

    const Points& points_;
    std::vector<Contact>& found_;
    int32_t words_[4][capacity + 2 * batch_size];
    int count_ = 0;
};

}  // namespace

[[gnu::flatten]] void bound_patch(Patch& patch, const Points& points) {
    Float3 low = splat(INFINITY), high = -low;
    bound_groups<1>(patch.points, points, low, high);
    bound_groups<2>(patch.edges, points, low, high);
    bound_groups<3>(patch.triangles, points, low, high);
    patch.box = {-greatest_lanes(-low), greatest_lanes(high)};
    if (patch.is_one_sheet) find_facing(patch, points);
}

void find_contacts(std::span<const PatchPair> pairs, const Points& points, std::vector<Contact>& found) {
    Pairing<1> corners(points, found);
    Pairing<2> edges(points, found), ropes(points, found);
    ropes.has_rope = true;
    for (const auto& [one, other] : pairs) {
        const Box3f both{max(one->box.min, other->box.min), min(one->box.max, other->box.max)};
        corners.pair(one->points, other->triangles, both);
        if (one != other) corners.pair(other->points, one->triangles, both);
        (one->triangles.empty() || other->triangles.empty() ? ropes : edges)
            .pair(one->edges, other->edges, both);
    }
    corners.finish(), edges.finish(), ropes.finish();
}

}  // namespace halation::HALATION_TARGET
