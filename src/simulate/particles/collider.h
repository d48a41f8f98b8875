#pragma once

#include <functional>

#include "simulate/particles/vectors.h"
#include "simulate/strays.h"

namespace halation::simulate {

struct Substep {
    const Obstacles& obstacles;  // As they are at its start.
    const Strays& strays;
    float obstacle_speed;
    float time, h;  // Its start within the tick, and its length.
};

// Keeps a run of one body's points out of the obstacles. Asking for those is slow, so each point remembers
// how far it is free to go, and one that touches remembers the planes until it has moved half its radius.
class Collider {
public:
    Collider(const Body& body, float radius, size_t first) : body_(&body), radius_(radius), first_(first) {}

    // The next point. One that is held passes through everything.
    void add(bool is_held = false) { rooms_.push_back(is_held ? INFINITY : 0); }
    [[nodiscard]] size_t begin() const { return first_; }
    [[nodiscard]] size_t end() const { return first_ + rooms_.size(); }

    // Mends where the points have got to.
    void resolve(const Substep& substep, const Points& before, Points& after);
    // Rigid bodies take their share of those knocks. From one thread, in a fixed order.
    void push_back(Strays& strays, float h, const std::function<float(size_t)>& mass_of, Points& after);

    void transfer(Archive& archive) { archive(rooms_); }

private:
    struct Nearby {
        Touches touches;
        Vec3f anchor;  // Where the point was when it asked.
        float time, reach;
    };

    struct Knock {
        uint32_t point, obstacle;
        Vec3f where, normal;
        Vec3f change;    // In the point's velocity,
        Vec3f straying;  // given this of the body's.
    };

    struct Move;

    void resolve(Move& move);
    [[nodiscard]] const Nearby* look_around(const Move& move);
    void respond(const Nearby& nearby, Touch touch, float share, Move& move);

    const Body* body_;
    float radius_;
    size_t first_;
    std::vector<float> rooms_;  // How far each point and the obstacles may yet move before they can meet.
    std::vector<uint32_t> nearby_of_point_;
    std::vector<Nearby> nearby_;  // In this tick.
    std::vector<Knock> knocks_;
};

}  // namespace halation::simulate
