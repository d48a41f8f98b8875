#include "simulate/particles/collider.h"

#include <algorithm>

namespace halation::simulate {
namespace {

constexpr uint32_t not_asked = UINT32_MAX;

// What friction takes from a motion along a plane, given how much the plane has taken from that into it.
Vec3f rubbed_off(const Vec3f& motion, const Vec3f& normal, float most) {
    const Vec3f along = motion - normal * dot(motion, normal);
    const float size = length(along);
    return size > most ? along * (most / size) : along;
}

bool is_still(const Touch& touch) { return touch.velocity == Vec3f(0); }

}  // namespace

// What is left of one point's substep.
struct Collider::Move : Substep {
    size_t point;
    Vec3f from, to, first_velocity, velocity;
};

void Collider::resolve(const Substep& substep, const Points& before, Points& after) {
    if (substep.time == 0) nearby_.clear(), nearby_of_point_.assign(rooms_.size(), not_asked);
    const float drift = substep.obstacle_speed * substep.h;
    for (size_t i = begin(); i < end(); ++i) {
        Vec4f &position = after.position.all[i], &velocity = after.velocity.all[i];
        const float travel = distance(Vec3f(before.position.all[i]), Vec3f(position)) + drift;
        rooms_[i - first_] -= travel;
        if (rooms_[i - first_] > 0 || !(travel < 1e6f)) continue;  // It is free, or has blown up.
        Move move{substep, i, before.position.all[i], position, before.velocity.all[i], velocity};
        resolve(move);
        position = Vec4f(move.to, position.w), velocity = Vec4f(move.velocity, velocity.w);
    }
}

// Planes stand for a surface only near where they were found, so a fast point goes in several legs.
void Collider::resolve(Move& move) {
    for (int legs = 32; legs > 0; --legs) {
        const Nearby* nearby = look_around(move);
        if (nearby == nullptr) return;
        const Touches& touches = nearby->touches;
        const float leg = std::max(touches.all[0].distance, radius_) + radius_,
                    left = distance(move.from, move.to);
        const bool is_last = left <= leg || !std::ranges::all_of(touches, is_still);
        const float share = is_last ? 1 : std::max(leg / left, 1.f / float(legs));
        for (const Touch& touch : touches) respond(*nearby, touch, share, move);
        // In a corner, one plane pushes it into another. What is still has the last word.
        for (int pass = 0; pass < 3 && touches.count > 1; ++pass) {
            for (const Touch& touch : touches) {
                if (pass == 0 || is_still(touch)) respond(*nearby, touch, share, move);
            }
        }
        if (is_last) return;
        move.from = mix(move.from, move.to, share);
    }
}

// Null if the move is free.
const Collider::Nearby* Collider::look_around(const Move& move) {
    const float speed = move.obstacle_speed, travel = distance(move.from, move.to) + speed * move.h;
    uint32_t& index = nearby_of_point_[move.point - first_];
    if (index != not_asked) {
        const Nearby& known = nearby_[index];
        const float strayed = distance(move.from, known.anchor) + speed * (move.time - known.time);
        if (strayed < radius_ / 2 && strayed + travel + radius_ < known.reach) return &known;
    }
    const float reach = radius_ + travel + std::max(radius_, 6 * travel);
    const Nearby found{move.obstacles.near(move.from, reach), move.from, move.time, reach};
    const float room = (found.touches.count > 0 ? found.touches.all[0].distance : reach) - radius_ - travel;
    rooms_[move.point - first_] = room;
    if (room > 0) return nullptr;
    if (index == not_asked) index = nearby_.size(), nearby_.emplace_back();
    return &(nearby_[index] = found);
}

// If the point crosses the plane in this share of its move, the rest of the move is along it.
void Collider::respond(const Nearby& nearby, Touch touch, float share, Move& move) {
    const auto [strayed, straying] = move.strays.at(touch.obstacle, move.from - touch.normal * radius_);
    const Vec3f normal = touch.normal, anchor = nearby.anchor +
                                                touch.velocity * (move.time + move.h - nearby.time) +
                                                strayed + straying * move.h;
    touch.velocity += straying;
    const auto depth_of = [&](const Vec3f& point) {
        return radius_ - touch.distance - dot(point - anchor, normal);
    };
    const float depth = depth_of(move.to);
    if (depth <= 0 || depth_of(mix(move.from, move.to, share)) <= 0) return;
    const Body* other = move.obstacles.body_of(touch);
    const auto friction = float(combined_friction(*body_, other));
    move.to +=
        normal * depth - rubbed_off(move.to - move.from - touch.velocity * move.h, normal, friction * depth);

    const Vec3f relative = move.velocity - touch.velocity;
    const float closing = -dot(relative, normal);
    if (closing <= 0) return;
    // It bounces with the speed that it had at the plane, less what it gained beyond. So one at rest stays
    // so.
    const float gained = std::max(dot(move.first_velocity - move.velocity, normal), 0.f);
    const float arriving = std::sqrt(std::max(closing * closing - 2 * gained / move.h * depth, 0.f));
    const auto bounce = float(std::max(body_->bounce, other != nullptr ? other->bounce : 0));
    const float stop = closing + (arriving > gained ? bounce * arriving : 0);
    const Vec3f change = normal * stop - rubbed_off(relative, normal, friction * stop);
    move.velocity += change;
    if (other != nullptr && std::holds_alternative<body::Rigid>(other->kind))
        knocks_.push_back(
            {uint32_t(move.point), touch.obstacle, move.to - normal * radius_, normal, change, straying});
}

// A knock has stopped a point as a wall would. But the body gives way, to this knock and to those before it.
void Collider::push_back(Strays& strays, float h, const std::function<float(size_t)>& mass_of,
                         Points& after) {
    for (const auto& [point, obstacle, where, normal, change, straying] : knocks_) {
        const float mass = mass_of(point), size = length(change);
        Vec3f felt = change;
        if (size > 0 && strays.yields(obstacle, normal)) {
            const Vec3f way = change / size;
            const float left = std::max(size + dot(strays.at(obstacle, where).velocity - straying, way), 0.f);
            felt = way * (left / (1 + mass * strays.mobility(obstacle, where, way)));
            after.velocity.all[point] += Vec4f(felt - change, 0);
            after.position.all[point] += Vec4f(felt - change, 0) * h;
        }
        strays.push(obstacle, normal, where, Vec3d(felt) * -double(mass));
    }
    knocks_.clear();
}

}  // namespace halation::simulate
