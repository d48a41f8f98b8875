#pragma once

#include "animate/pose.h"
#include "simulate/obstacles.h"
#include "simulate/tick.h"

namespace halation::simulate {

// A point that a pin holds, and the node that it follows.
struct Held {
    uint32_t point, node;
};

// What solvers share: the bodies as they were at first, the forces, and the scenery as its animation moves
// it.
class World {
public:
    // The scene must be valid, and outlive it unchanged.
    World(const Scene& scene, uint32_t animation);
    World(const World&) = delete;
    World& operator=(const World&) = delete;

    // Moves the scenery on to the end of a tick, which begins at `time` then.
    void begin_tick(int64_t number);
    // For the rigid solver, once in each tick: the map from time 0 to the tick's end.
    void move_rigid(const Matter& body, const Mat4d& motion);

    // The map from time 0 to this share of the tick, of what is attached to a node.
    [[nodiscard]] Mat4d motion_of(uint32_t node, double share) const;
    // Whether the animation leaves a piece of scenery as it is.
    [[nodiscard]] bool is_still(uint32_t node) const;
    // Null if it has no faces, or is no obstacle. A body's is that of its own node.
    [[nodiscard]] Obstacle* obstacle_of(uint32_t node);
    // These refuse the body if there is no such object, or if a pin holds nothing.
    [[nodiscard]] uint32_t node_named(std::string_view name, const Matter& body) const;
    [[nodiscard]] std::vector<Held> pinned(const Matter& body, std::span<const Vec3f> points) const;
    // The points that meet one pin's conditions. There may be none.
    [[nodiscard]] std::vector<uint32_t> chosen_by(const Pin& pin, const Matter& body,
                                                  std::span<const Vec3f> points) const;

    // For each node, the index of the body that it is part of.
    std::vector<std::optional<uint32_t>> body_of_node;
    std::vector<Matter> bodies, scenery, drains;
    Obstacles obstacles;  // The scenery's in its order, and then the rigid bodies'.
    Vec3d origin{0};      // Of the simulation's space, in the world.
    Vec3d gravity{0}, wind{0};
    double time = 0;

private:
    struct Stride {
        Mat4d from{1}, to{1};
    };

    void gather();
    void recenter();
    void follow_animation(double seconds);

    const Scene& scene_;
    uint32_t animation_;
    Pose first_, latest_;
    std::vector<std::vector<uint32_t>> instances_of_scenery_;  // In the poses.
    std::vector<Stride> strides_;                              // For each node.
    std::vector<std::optional<uint32_t>> obstacle_of_node_;
};

}  // namespace halation::simulate
