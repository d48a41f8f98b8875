#pragma once

#include "animate/pose.h"

namespace halation {

namespace simulate {
class Recording;
}

// A scene's states, with its bodies where the simulation has them. It keeps what it has simulated, so it
// serves one scene, unchanged.
class Simulated {
public:
    // As halation::state_at. Throws Error for a body that cannot be simulated, or that blows up before then.
    [[nodiscard]] SceneState state_at(const Scene& scene, const std::optional<Moment>& moment);

private:
    std::shared_ptr<simulate::Recording> recording_;
};

// For one look.
[[nodiscard]] Pose simulated_pose(const Scene& scene, const std::optional<Moment>& moment,
                                  std::span<const uint32_t> hidden = {});

}  // namespace halation
