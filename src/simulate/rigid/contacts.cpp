#include "simulate/rigid/contacts.h"

#include <halation/encounter.h>
#include <halation/transform.h>

#include <glm/gtc/matrix_inverse.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>

#include "core/sorting.h"
#include "simulate/rigid/patch.h"
#include "simulate/tick.h"

namespace halation::simulate::rigid {
namespace {

// Two pieces within reach of each other.
struct Hit {
    uint32_t piece_a, piece_b;
    Facing facing;
};

// The pieces of two actors, as they lie now.
class Meeting {
public:
    Meeting(const Actor& a, const Actor& b, double tick_left)
        : a_(a),
          b_(b),
          is_fine_(meets_triangles(a, b)),
          pieces_a_(a.collider->coarse),
          pieces_b_(is_fine_ ? b.collider->fine : b.collider->coarse),
          tick_left_(tick_left) {}

    // Each is good until the next call.
    Placed piece_a(uint32_t index) { return placed(a_, pieces_a_.piece(index, scratch_)); }
    Placed piece_b(uint32_t index) {
        Placed piece = placed(b_, pieces_b_.piece(index, scratch_));
        piece.origin -= tick_left_ * pieces_b_.shift(index);
        return piece;
    }
    // Triangles and coarse pieces have different names.
    [[nodiscard]] uint32_t name_in_b(uint32_t index) const { return is_fine_ ? ~index : index; }

    // The nearest first.
    std::vector<Hit> hits(double reach) {
        std::vector<Hit> found;
        const Mat4d a_to_b = affineInverse(b_.to_space) * a_.to_space;
        const Box3d b_in_a = transform_box(affineInverse(a_to_b), pieces_b_.bounds);
        for (const uint32_t i : pieces_a_.within(grown(b_in_a, reach / length(a_.frame[0])))) {
            const Box3d box = transform_box(a_to_b, {pieces_a_.box(i).min, pieces_a_.box(i).max});
            const Placed one = piece_a(i);
            const Vec3d middle = one.place(pieces_a_.box(i).center());
            for (const uint32_t j : pieces_b_.within(grown(box, reach / length(b_.frame[0])))) {
                const Placed other = piece_b(j);
                const Vec3d apart = middle - other.place(pieces_b_.box(j).center());
                if (apart != Vec3d(0) && facing_along(one, other, normalize(apart)).gap > reach) continue;
                const std::optional<Facing> nearest = facing(one, other, apart, a_.size);
                if (nearest && nearest->gap < reach) found.push_back({i, j, *nearest});
            }
        }
        sort_stably(found, [](const Hit& hit) { return std::abs(hit.facing.gap); });
        return found;
    }

    [[nodiscard]] Contact contact(const Facing& place, const Hit& hit) {
        return {.on_a = (place.on_a - a_.center) * a_.rotation,
                .on_b = (place.on_b - b_.center) * b_.rotation,
                .normal = place.normal * b_.rotation,
                .radius_a = piece_a(hit.piece_a).radius,
                .radius_b = piece_b(hit.piece_b).radius,
                .creep = pieces_b_.shift(hit.piece_b) / tick,
                .piece_a = hit.piece_a,
                .piece_b = name_in_b(hit.piece_b)};
    }

private:
    static Placed placed(const Actor& actor, const Convex& convex) {
        return {&convex, Mat3d(actor.to_space), actor.to_space[3], convex.radius * length(actor.frame[0])};
    }

    const Actor &a_, &b_;
    bool is_fine_;
    const Compound &pieces_a_, &pieces_b_;
    double tick_left_;
    Convex scratch_;
};

// Two balls face each other as they will when they touch, or else when they pass closest.
Facing facing_ahead(const Placed& one, const Placed& other, const Actor& a, const Actor& b, const Facing& now,
                    double step) {
    const MovingSphere first{now.on_a, a.velocity, one.radius}, second{now.on_b, b.velocity, other.radius};
    const std::optional<Encounter> times = encounter(first, second);
    const double time = std::clamp(times ? times->touch : closest_approach(first, second).time, 0.0, step);
    const Vec3d apart = now.on_a - now.on_b + time * (a.velocity - b.velocity);
    return apart != Vec3d(0) ? facing_along(one, other, normalize(apart)) : now;
}

// The places that a pair's hits give.
class Gathering {
public:
    Gathering(Meeting& meeting, const Footings& footings, double reach, double size)
        : meeting_(meeting),
          of_a_(footings.of_a.begin(), footings.of_a.end()),
          of_b_(footings.of_b.begin(), footings.of_b.end()),
          reach_(reach),
          size_(size) {}

    void add(const Hit& hit, bool bears_weight) {
        const Placed a = meeting_.piece_a(hit.piece_a), b = meeting_.piece_b(hit.piece_b);
        const std::optional<Facing> shelter = bears_weight ? std::nullopt : sheltered(hit, a, b);
        const Facing& nearest = shelter ? *shelter : hit.facing;
        const size_t first = places_.size();
        if (a.convex->points.size() != 1 && b.convex->points.size() != 1)
            add_patch(a, b, nearest, reach_, size_, places_);
        const auto is_as_near = [&](const Facing& place) {
            return place.gap < nearest.gap + resting_gap * size_;
        };
        if (!shelter && std::ranges::none_of(std::span(places_).subspan(first), is_as_near))
            places_.push_back(nearest);
        hit_of_place_.resize(places_.size(), &hit);
        if (shelter || ++planes_ > 16) return;
        of_a_.push_back({hit.piece_a, nearest.normal, nearest.gap});
        of_b_.push_back({meeting_.name_in_b(hit.piece_b), -nearest.normal, nearest.gap});
    }

    // A few for each normal.
    [[nodiscard]] std::vector<Contact> contacts() const {
        std::vector<std::vector<uint32_t>> groups;
        for (uint32_t i = 0; i < places_.size(); ++i) {
            const auto group = std::ranges::find_if(groups, [&](const std::vector<uint32_t>& members) {
                return dot(places_[members[0]].normal, places_[i].normal) > 0.99;
            });
            (group != groups.end() ? *group : groups.emplace_back()).push_back(i);
        }
        std::vector<Contact> found;
        for (const std::vector<uint32_t>& group : groups) {
            for (const uint32_t i : thin_out(places_, group, size_))
                found.push_back(meeting_.contact(places_[i], *hit_of_place_[i]));
        }
        return found;
    }

private:
    // How they face each other across a footing's plane, if one of another direction lies between them.
    [[nodiscard]] std::optional<Facing> sheltered(const Hit& hit, const Placed& a, const Placed& b) const {
        for (const double sign : {1, -1}) {
            for (const Footing& footing : sign > 0 ? of_a_ : of_b_) {
                if (footing.piece != (sign > 0 ? hit.piece_a : meeting_.name_in_b(hit.piece_b)) ||
                    sign * dot(footing.normal, hit.facing.normal) > 1 - 1e-10)
                    continue;
                const Facing across = facing_along(a, b, sign * footing.normal);
                if (across.gap > footing.gap - 1e-3 * size_) return across;
            }
        }
        return std::nullopt;
    }

    Meeting& meeting_;
    std::vector<Footing> of_a_, of_b_;
    double reach_, size_;
    int planes_ = 0;
    std::vector<Facing> places_;
    std::vector<const Hit*> hit_of_place_;
};

// Each old contact's forces go to the nearest new one that faces its way, as the solver's first guess.
void inherit(std::span<const Contact> old, std::span<Contact> fresh) {
    for (const Contact& before : old) {
        if (before.force == 0 || fresh.empty()) continue;
        const auto agrees = [&](const Contact& now) { return dot(now.normal, before.normal) > 0.95; };
        Contact& heir = *std::ranges::min_element(fresh, {}, [&](const Contact& now) {
            return std::pair(!agrees(now), distance(now.on_a, before.on_a) +
                                               distance(now.normal, before.normal) * now.radius_a);
        });
        if (!agrees(heir)) continue;
        heir.force += before.force, heir.friction += before.friction, heir.rolling += before.rolling;
    }
}

}  // namespace

void update_contacts(Pair& pair, const Actor& a, const Actor& b, const Footings& footings, double step,
                     double tick_left) {
    const Vec3d place = (a.center - b.center) * b.rotation;
    const Quat turn = conjugate(b.turn) * a.turn;
    const double moved = distance(place, pair.survey.place) +
                         a.radius * length(turn_vector(turn * conjugate(pair.survey.turn)));
    const double needed = a.travel(step) + b.travel(step);
    if (!b.bends && moved <= pair.survey.leeway && moved + needed <= pair.survey.reach) return;
    pair.survey = {place, turn, needed + 0.015 * a.size, 0.01 * a.size};

    Meeting meeting(a, b, tick_left);
    std::vector<Hit> hits = meeting.hits(pair.survey.reach);
    Gathering gathering(meeting, footings, pair.survey.reach, a.size);
    for (Hit& hit : hits) {
        const Placed one = meeting.piece_a(hit.piece_a), other = meeting.piece_b(hit.piece_b);
        if (one.convex->rolls() || other.convex->rolls()) pair.survey.leeway = 1e-7 * a.size;
        if (a.lever == 0 && b.lever == 0 && b.is_body())
            hit.facing = facing_ahead(one, other, a, b, hit.facing, step);
        gathering.add(hit, std::ranges::any_of(pair.contacts, [&](const Contact& contact) {
                          return contact.force > 0 && contact.piece_a == hit.piece_a &&
                                 contact.piece_b == meeting.name_in_b(hit.piece_b);
                      }));
    }
    std::vector<Contact> fresh = gathering.contacts();
    inherit(pair.contacts, fresh);
    pair.contacts = std::move(fresh);
}

double overlap_of(const Actor& a, const Actor& b) {
    double deepest = 0;
    for (const Hit& hit : Meeting(a, b, 0).hits(0)) deepest = std::max(deepest, -hit.facing.gap);
    return deepest;
}

}  // namespace halation::simulate::rigid
