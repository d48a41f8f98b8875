#pragma once

#include "animate/state.h"
#include "simulate/world.h"

namespace halation {

// Turns a simulation's frames into an animation that needs no simulation, and only glTF's core.
class Replay {
public:
    // `frames` is how many are to come.
    Replay(const Scene& scene, const simulate::World& world, size_t frames);

    // In order of time. Throws Error as soon as it is clear that their GLB file would be too large.
    void add(const SceneState& state);
    [[nodiscard]] bool empty() const { return times_.empty(); }

    // It has no bodies, and only this animation.
    [[nodiscard]] Scene finish(uint32_t animation, std::vector<std::string>& warnings) &&;

private:
    // Of one body, in each frame.
    struct Take {
        uint32_t node;
        std::vector<Mat4d> transforms;                      // If it is rigid.
        std::vector<std::shared_ptr<const Standin>> drawn;  // Otherwise.
        bool as_points = false;
    };

    void add_standins(const SceneState& state);

    const Scene& scene_;
    std::vector<std::optional<uint32_t>> body_of_node_;
    size_t frames_;
    std::vector<double> times_;
    std::vector<Take> takes_;
    double bytes_ = 0;
};

}  // namespace halation
