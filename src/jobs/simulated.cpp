#include "jobs/simulated.h"

#include "scene/bodies.h"
#include "simulate/recording.h"

namespace halation {

SceneState Simulated::state_at(const Scene& scene, const std::optional<Moment>& moment) {
    if (!moment || !has_simulation(scene)) return halation::state_at(scene, moment);
    if (!recording_ || recording_->clip() != moment->clip)
        recording_ = std::make_shared<simulate::Recording>(scene, moment->clip);
    return recording_->state_at(moment->seconds);
}

Pose simulated_pose(const Scene& scene, const std::optional<Moment>& moment,
                    std::span<const uint32_t> hidden) {
    return pose_of(scene, Simulated().state_at(scene, moment), hidden);
}

}  // namespace halation
