#pragma once

#include <halation/info.h>

#include "animate/pose.h"

namespace halation {

namespace simulate {
class Recording;
class Tape;
}  // namespace simulate

// A scene's states, with its bodies where the simulation has them. It keeps what it has simulated, which
// copies share. Its calls throw what simulate::Recording's do.
class Simulated {
public:
    // As halation::state_at.
    [[nodiscard]] SceneState state_at(const Scene& scene, const std::optional<Moment>& moment);

    // Does the simulating that state_at would. If it is stopped, it returns the moment that it got to.
    [[nodiscard]] std::optional<Moment> stop_on_way_to(const Scene& scene,
                                                       const std::optional<Moment>& moment,
                                                       const OnProgress& on_progress);

    // Null without a moment, or without bodies.
    [[nodiscard]] simulate::Recording* recording(const Scene& scene, const std::optional<Moment>& moment);

    // The scene changes. What was simulated stays good if the physics turns out to be the same.
    void note_change();

private:
    std::shared_ptr<simulate::Recording> recording_;
    std::shared_ptr<simulate::Tape> suspended_;
};

// For one look. These throw Error if they are stopped.
[[nodiscard]] SceneState simulated_state(const Scene& scene, const std::optional<Moment>& moment,
                                         const OnProgress& on_progress = {});
[[nodiscard]] Pose simulated_pose(const Scene& scene, const std::optional<Moment>& moment,
                                  std::span<const uint32_t> hidden = {});

// Reports on a run that is to end at `seconds`, a few times a second.
[[nodiscard]] std::function<bool(double)> on_way_to(double seconds, OnProgress on_progress);

// What `info` and `posed` make of a valid scene's state.
[[nodiscard]] SceneInfo info_in(const Scene& scene, SceneState state);
[[nodiscard]] Scene posed_in(Scene scene, SceneState state);

}  // namespace halation
