#pragma once

#include <halation/render.h>

#include "jobs/stopwatch.h"

namespace halation::baking {

// Reports a bake's progress, a part at a time. Only the caller's thread may use it.
class Pace {
public:
    // Thrown where a bake is stopped before there is anything to keep.
    struct Abandoned {};

    explicit Pace(const OnProgress& on_progress) : on_progress_(on_progress) {}

    // The next part ends at this share of the whole.
    void begin_part(double end) { begin_ = std::exchange(end_, end); }

    // Takes the share of the part that is done, and returns whether to go on.
    bool carry_on(double done) {
        if (stopped_ || !on_progress_) return !stopped_;
        stopped_ = !on_progress_(countdown_.at(begin_ + done * (end_ - begin_)));
        return !stopped_;
    }

    void carry_on_or_abandon(double done) {
        if (!carry_on(done)) throw Abandoned();
    }

    [[nodiscard]] bool stopped() const { return stopped_; }

private:
    const OnProgress& on_progress_;
    Countdown countdown_;
    double begin_ = 0, end_ = 0;
    bool stopped_ = false;
};

}  // namespace halation::baking
