#include "jobs/timeline.h"

#include <fmt/format.h>

#include <cmath>

#include "scene/bodies.h"

namespace halation {
namespace {

constexpr double default_seconds = 4;
constexpr double most_frames = 1'000'000;

// Bodies, and patterns that drift, need no animation, and so stand in for the first.
std::optional<uint32_t> animation_of(const Scene& scene, const RenderOptions& options) {
    if (scene.animations.empty() && !options.animation)
        return runs_by_itself(scene) ? std::optional(0U) : std::nullopt;
    return find_animation(scene.animations, options.animation.value_or(""));
}

bool loops(const RenderOptions& options) {
    return options.loop ? options.loop == Switch::on : options.turntable;
}

double default_duration(double length, const RenderOptions& options) {
    if (length == 0) return default_seconds;
    const double left = loops(options) ? length : length - options.time.value_or(0);
    if (left > 0) return left;
    throw std::invalid_argument(
        fmt::format("the animation ends at {:g} s, so nothing is left of it from time {:g}", length,
                    options.time.value_or(0)));
}

}  // namespace

double animation_length(const Scene& scene, const RenderOptions& options) {
    const std::optional<uint32_t> animation = animation_of(scene, options);
    return animation && !scene.animations.empty() ? duration(scene.animations[*animation]) : 0;
}

std::optional<Moment> moment_at(const Scene& scene, const RenderOptions& options, double seconds) {
    const std::optional<uint32_t> animation = animation_of(scene, options);
    return animation ? std::optional(later({*animation, 0}, seconds, scene, options)) : std::nullopt;
}

Moment later(Moment moment, double seconds, const Scene& scene, const RenderOptions& options) {
    const bool wraps = loops(options) && !scene.animations.empty() && !has_simulation(scene);
    const double period = wraps ? duration(scene.animations[moment.animation]) : 0;
    moment.seconds += seconds;
    if (period > 0) moment.seconds = std::fmod(moment.seconds, period);
    return moment;
}

std::optional<Moment> moment_of_still(const Scene& scene, const RenderOptions& options) {
    const std::optional<Moment> moment = moment_at(scene, options, options.time.value_or(0));
    return options.time ? moment : std::nullopt;
}

Timeline timeline_of(const Scene& scene, const RenderOptions& options) {
    const RenderOptions all = with_settings(scene, options);
    check(all);
    const double length = animation_length(scene, all);
    const double seconds = all.duration            ? *all.duration
                           : has_simulation(scene) ? std::max(length, default_seconds)
                                                   : default_duration(length, all);
    const double frames = std::max(1.0, std::round(seconds * all.fps));
    if (!(frames <= most_frames)) {
        throw std::invalid_argument(
            fmt::format("{:g} s at {:g} fps would be {:.0f} frames; the limit is {:.0f}", seconds, all.fps,
                        frames, most_frames));
    }
    return {size_t(frames), all.fps, all.time.value_or(0)};
}

}  // namespace halation
