#pragma once

#include "jobs/painter.h"

namespace halation {

// For each of the pose's lights, whether it stands beside a turntable rather than on it: a sun, or a lamp
// that is clear of the model's box. The others are part of the model, as a lantern's bulb is.
[[nodiscard]] std::vector<bool> lights_beside(const Pose& pose, const Box3d& model);

// Takes those round with the camera, for as long as it lasts.
class TurnedLights {
public:
    TurnedLights(StagedScene& staged, const Continuity& continuity);
    TurnedLights(const TurnedLights&) = delete;
    TurnedLights& operator=(const TurnedLights&) = delete;
    ~TurnedLights() { stage_.lights = std::move(before_); }

private:
    Stage& stage_;
    std::vector<StageLight> before_;
};

}  // namespace halation
