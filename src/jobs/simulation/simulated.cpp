#include "jobs/simulated.h"

#include "jobs/stopwatch.h"
#include "scene/bodies.h"
#include "simulate/recording.h"

namespace halation {

simulate::Recording* Simulated::recording(const Scene& scene, const std::optional<Moment>& moment) {
    if (!moment || !has_simulation(scene)) return nullptr;
    if (recording_ && recording_->animation() == moment->animation) return recording_.get();
    check_moment(scene, *moment);
    simulate::check_reachable(moment->seconds);
    recording_ = std::make_shared<simulate::Recording>(
        scene, moment->animation, suspended_ ? std::exchange(*suspended_, {}) : simulate::Tape());
    return recording_.get();
}

void Simulated::note_change() {
    if (const auto last = std::exchange(recording_, nullptr); last.use_count() == 1)
        suspended_ = std::make_shared<simulate::Tape>(std::move(*last).suspend());
}

SceneState Simulated::state_at(const Scene& scene, const std::optional<Moment>& moment) {
    simulate::Recording* bodies = recording(scene, moment);
    return moment && bodies != nullptr ? bodies->state_at(moment->seconds)
                                       : halation::state_at(scene, moment);
}

std::optional<Moment> Simulated::stop_on_way_to(const Scene& scene, const std::optional<Moment>& moment,
                                                const OnProgress& on_progress) {
    simulate::Recording* bodies = recording(scene, moment);
    if (!moment || bodies == nullptr ||
        bodies->cover(moment->seconds, moment->seconds, on_way_to(moment->seconds, on_progress)))
        return std::nullopt;
    return Moment{moment->animation, double(bodies->present().ticks()) * simulate::tick};
}

SceneState simulated_state(const Scene& scene, const std::optional<Moment>& moment,
                           const OnProgress& on_progress) {
    Simulated simulated;
    if (simulated.stop_on_way_to(scene, moment, on_progress)) throw Error("the simulation was stopped");
    return simulated.state_at(scene, moment);
}

Pose simulated_pose(const Scene& scene, const std::optional<Moment>& moment,
                    std::span<const uint32_t> hidden) {
    return pose_of(scene, simulated_state(scene, moment), hidden);
}

std::function<bool(double)> on_way_to(double seconds, OnProgress on_progress) {
    if (!on_progress) return {};
    return [seconds, report = std::move(on_progress), start = std::optional<double>(),
            countdown = Countdown(), stopwatch = Stopwatch(), silent_ms = 0.0,
            told = -1.0](double now) mutable {
        if (!start) start = now;
        silent_ms += stopwatch.lap();
        const double done = seconds > *start ? std::clamp((now - *start) / (seconds - *start), 0.0, 1.0) : 0;
        if (done < told + 0.05 && silent_ms < 100) return true;
        told = done, silent_ms = 0;
        return report(countdown.at(done));
    };
}

}  // namespace halation
