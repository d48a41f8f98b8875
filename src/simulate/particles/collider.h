#pragma once

#include "simulate/archive.h"
#include "simulate/obstacles.h"
#include "simulate/particles/vectors.h"

namespace halation::simulate {

struct Substep {
    const Obstacles& obstacles;  // As they are at its start.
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
    // Gives rigid bodies what the points have done to them. From one thread, in a fixed order.
    void push_back(Obstacles& obstacles, const auto& mass_of) {
        for (const auto& [point, obstacle, where, change] : knocks_)
            obstacles.push(obstacle, where, Vec3d(change) * -double(mass_of(point)));
        knocks_.clear();
    }

    void transfer(Archive& archive) { archive(rooms_); }

private:
    struct Nearby {
        Touches touches;
        Vec3f anchor;  // Where the point was when it asked.
        float time, reach;
    };

    struct Knock {
        uint32_t point, obstacle;
        Vec3f where, change;  // In the point's velocity.
    };

    struct Move;

    void resolve(Move& move);
    [[nodiscard]] const Nearby* look_around(const Move& move);
    void respond(const Nearby& nearby, const Touch& touch, float share, Move& move);

    const Body* body_;
    float radius_;
    size_t first_;
    std::vector<float> rooms_;  // How far each point and the obstacles may yet move before they can meet.
    std::vector<uint32_t> nearby_of_point_;
    std::vector<Nearby> nearby_;  // In this tick.
    std::vector<Knock> knocks_;
};

}  // namespace halation::simulate
