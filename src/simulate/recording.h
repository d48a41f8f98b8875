#pragma once

#include "simulate/run.h"

namespace halation::simulate {

// A run that keeps its past, so that it can be asked about times in any order.
class Recording {
public:
    Recording(const Scene& scene, uint32_t clip);

    // The scene as its clip and its bodies have it. Before 0, bodies wait. Throws what Run::step does.
    [[nodiscard]] SceneState state_at(double seconds);
    [[nodiscard]] uint32_t clip() const { return clip_; }

private:
    [[nodiscard]] const std::vector<State>& sample(size_t index);

    const Scene& scene_;
    uint32_t clip_;
    Run run_;
    int ticks_per_sample_ = 1;
    std::deque<std::vector<State>> samples_;  // Without velocities.
};

}  // namespace halation::simulate
