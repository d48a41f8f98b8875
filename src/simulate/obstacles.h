#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "simulate/shell.h"

namespace halation::simulate {

// Something that points cannot pass: scenery, or a rigid body.
class Obstacle {
public:
    explicit Obstacle(const Matter& source);

    // Its surface at time 0; but if it `bends`, at the end of this tick. It is made when it is first needed.
    [[nodiscard]] const Shell& shell() const;
    // Each starts a tick, which is to end with it so.
    void move(const Mat4d& rigid_motion);
    void bend(std::vector<Vec3f> points);

    // The rigid map from time 0 to this share of the tick.
    [[nodiscard]] Mat4d motion(double share) const;
    [[nodiscard]] bool bends() const { return !shifts_.empty(); }
    [[nodiscard]] std::span<const Vec3f> shifts() const { return shifts_; }
    [[nodiscard]] bool moves() const { return bends() || from_ != to_; }

    const Matter& matter;
    // What points have done to it since a rigid body last took this: in N s, and N m s about the origin.
    Vec3d impulse{0}, angular_impulse{0};
    // A rigid body's, at time 0. It feels those impulses as a steady force throughout the next tick.
    struct Heft {
        double mass;
        Vec3d center;
        Mat3d inertia;
    };
    std::optional<Heft> heft;
    Vec3d support{0};  // The force with which scenery and far heavier bodies press on a rigid body.

private:
    friend class Obstacles;

    [[nodiscard]] Box3f swept_bounds() const;

    Box3d bounds_;               // Of the shell.
    std::optional<Vec4f> ball_;  // Its centre and radius, if it is one.
    Mat4d from_{1}, to_{1};
    std::vector<Vec3f> shifts_;  // Of its points, in this tick.
    mutable std::once_flag shell_is_made_;
    mutable std::optional<Shell> shell_;
};

// A plane that a point must stay in front of.
struct Touch {
    static constexpr uint32_t wall = UINT32_MAX;

    Vec3f normal;
    float distance;  // From the plane to the point. Negative inside a closed obstacle, or beyond a wall.
    Vec3f velocity;  // The obstacle's, there.
    uint32_t obstacle;
};

struct Touches {
    std::array<Touch, 4> all;  // The nearest first.
    size_t count = 0;

    void add(const Touch& touch);
    [[nodiscard]] const Touch* begin() const { return all.data(); }
    [[nodiscard]] const Touch* end() const { return all.data() + count; }
};

// The obstacles and the walls, as they are at one instant of a tick.
class Obstacles {
public:
    // After any has moved or bent.
    void begin_tick();
    void seek(double share_of_tick);

    // The planes within `reach`. An open surface is solid from both sides, so a point must ask before it gets
    // there. Many threads may ask at once. In a hollow, one obstacle gives up to three.
    [[nodiscard]] Touches near(const Vec3f& point, float reach, size_t most_of_each = 3) const;
    // To the nearest, or `reach` if that is less. It is negative inside one, however deep.
    [[nodiscard]] float distance(const Vec3f& point, float reach) const;
    // Of all the places where one is in this tick.
    [[nodiscard]] const Box3f& bounds_of(size_t obstacle) const { return boxes_[obstacle]; }
    // Whether any may be in this box during the tick: a cheap way to spare many points the question.
    [[nodiscard]] bool may_touch(const Box3f& box) const;
    // No part of those that may be in this box moves faster in this tick.
    [[nodiscard]] float top_speed(const Box3f& box) const;

    [[nodiscard]] const Body* body_of(const Touch& touch) const {
        return touch.obstacle == Touch::wall ? nullptr : all[touch.obstacle].matter.body;
    }
    [[nodiscard]] bool is_rigid(const Touch& touch) const {
        return touch.obstacle != Touch::wall && all[touch.obstacle].heft;
    }
    // From one thread, in a fixed order.
    void push(uint32_t obstacle, const Vec3d& where, const Vec3d& impulse);

    // Refuses the body if one of its points is deeper than `tolerance` in an obstacle, or beyond the walls.
    void check_outside(const Matter& body, std::span<const Vec3f> points, float tolerance) const;

    std::deque<Obstacle> all;
    std::optional<Box3d> walls;

private:
    struct Placement {
        glm::mat4x3 to_shell;
        glm::mat3 turn;
        glm::mat4x3 velocity;  // From a point of the shell to its velocity.
    };

    void add_touches(uint32_t index, const Vec3f& point, float reach, size_t most, Touches& touches) const;

    std::vector<Box3f> boxes_;
    BoxTree tree_;
    std::vector<Placement> placements_;
    float share_ = 0;
};

}  // namespace halation::simulate
