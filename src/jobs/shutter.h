#pragma once

#include "jobs/turned_lights.h"

namespace halation {

// Motion blur. The scene is posed afresh for each round of samples, so whatever an animation can change is
// blurred, and along its true path: a wheel's spokes sweep arcs.
class Shutter {
public:
    // `opening` is the picture's own stage, which stays as it is.
    Shutter(const Commission& commission, const StagedScene& opening, const Camera& camera,
            std::shared_ptr<const StageOptics> optics);

    // Whether the picture would change while it is open.
    [[nodiscard]] static bool blurs(const Commission& commission, const StagedScene& opening);

    [[nodiscard]] int samples_per_round() const { return samples_per_round_; }

    // Brings `staged` to this round's instant, and returns the camera then.
    [[nodiscard]] View go_to(int round);

    StagedScene staged;

private:
    [[nodiscard]] double seconds_in(int round) const;

    const Commission& commission_;
    const StagedScene& opening_;
    const Continuity continuity_;
    const Camera camera_;
    const std::shared_ptr<const StageOptics> optics_;
    const int samples_per_round_;
    bool follows_camera_ = false;
    double zoom_ = 1;  // By which focusing has narrowed that camera's view.

    std::optional<TurnedLights> turned_lights_;
};

}  // namespace halation
