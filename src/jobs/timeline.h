#pragma once

// What the options of time mean for a scene. Each call throws std::invalid_argument for an animation that it
// lacks.
#include <halation/video.h>

#include "jobs/staged_scene.h"

namespace halation {

// Nothing if it has no animations, and does not run by itself.
[[nodiscard]] std::optional<Moment> moment_at(const Scene& scene, const RenderOptions& options,
                                              double seconds);

[[nodiscard]] Moment later(Moment moment, double seconds, const Scene& scene, const RenderOptions& options);

// Nothing, which is the rest pose, unless the options give a time.
[[nodiscard]] std::optional<Moment> moment_of_still(const Scene& scene, const RenderOptions& options);

// 0 if it has no animations.
[[nodiscard]] double animation_length(const Scene& scene, const RenderOptions& options);

// Puts a scene's time back as it was, at the end of a scope.
class TimeKeeper {
public:
    explicit TimeKeeper(StagedScene& staged) : staged_(staged), before_(staged.time()) {}
    TimeKeeper(const TimeKeeper&) = delete;
    TimeKeeper& operator=(const TimeKeeper&) = delete;
    ~TimeKeeper() { staged_.set_time(before_); }

private:
    StagedScene& staged_;
    std::optional<Moment> before_;
};

}  // namespace halation
