#pragma once

#include "jobs/antialiasing.h"
#include "render/reprojection.h"

namespace halation {

// What temporal antialiasing keeps of a sequence's earlier frames. The usual history never quite forgets, so
// a frame would depend on all those before it. Here there are two, which start afresh in turns, one every
// `period` frames. The older is shown, so a frame is made of itself and `period` to 2 * `period` - 1 others.
//
// It goes in steps. The first `period` of them stand still at frame 0, which so has a history too.
class History {
public:
    // `period` is the number of sample positions.
    explicit History(int period) : period_(period) {}

    // Returns how many steps lead from here to a frame, its own included, after starting anew if need be.
    [[nodiscard]] size_t seek(size_t frame);

    [[nodiscard]] size_t next_frame() const { return std::max(step_, period_) - period_; }
    [[nodiscard]] int next_sample() const { return int(step_ % period_); }

    // Takes that sample of that frame, and returns the picture to show. A repeat changes nothing.
    [[nodiscard]] const Negative& add(const Negative& sample, const Sitting& sitting);

    // Ends the step, with where everything was in it.
    void advance(std::shared_ptr<const Snapshot> pose, const Camera& camera);

private:
    [[nodiscard]] Image<Motion> find_motion(const Sitting& sitting) const;

    const size_t period_;
    size_t first_step_ = 0, step_ = 0;
    bool added_ = false;
    Afterimage latest_, spare_;  // The younger mean comes first.

    // Of the step before.
    std::shared_ptr<const Snapshot> pose_;
    Camera camera_;
};

}  // namespace halation
