#include "simulate/recording.h"

#include <halation/transform.h>

#include <glm/gtc/matrix_inverse.hpp>

#include <cmath>

namespace halation::simulate {
namespace {

State state_between(const State& from, const State& to, double share) {
    const Vec3d first_center = transform_point(affineInverse(from.motion), from.center);
    State state{.motion = motion_between(from.motion, to.motion, first_center, share), .points = from.points};
    for (size_t i = 0; i < state.points.size(); ++i)
        state.points[i] = mix(from.points[i], to.points[i], float(share));
    return state;
}

}  // namespace

Recording::Recording(const Scene& scene, uint32_t clip) : scene_(scene), clip_(clip), run_(scene, clip) {
    size_t points = 0;
    for (const State& state : run_.states()) points += state.points.size();
    ticks_per_sample_ = points > 250'000 ? 4 : points > 50'000 ? 2 : 1;
}

const std::vector<State>& Recording::sample(size_t index) {
    while (samples_.size() <= index) {
        while (run_.ticks() < int64_t(samples_.size()) * ticks_per_sample_) run_.step();
        for (State& state : samples_.emplace_back(run_.states())) state.velocities = std::vector<Vec3f>();
    }
    return samples_[index];
}

SceneState Recording::state_at(double seconds) {
    SceneState shown = halation::state_at(scene_, Moment{clip_, seconds});
    constexpr double rounding = 1e-6;
    const double place = std::max(seconds, 0.0) * ticks_per_second / ticks_per_sample_;
    const auto index = size_t(place + rounding);
    std::vector<State> states = sample(index);
    for (size_t i = 0; i < states.size() && place - double(index) > rounding; ++i)
        states[i] = state_between(states[i], sample(index + 1)[i], place - double(index));
    run_.show(states, shown);
    return shown;
}

}  // namespace halation::simulate
