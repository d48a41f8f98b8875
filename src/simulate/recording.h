#pragma once

#include "simulate/run.h"
#include "simulate/tape.h"

namespace halation::simulate {

inline constexpr double longest_run = 3600;  // In seconds.

// It is told how many seconds are simulated so far, and returns false to stop.
using CarryOn = std::function<bool(double seconds)>;

// A run that keeps its past, so that it can be asked about times in any order. The past before the first time
// that is asked for is not kept; if that is wanted after all, the run starts again.
class Recording {
public:
    // As Run. It goes on from `earlier` if that is of the same bodies; or else from Physics::saved, and then
    // throws FileError if that is not.
    Recording(const Scene& scene, uint32_t animation, Tape earlier = {});

    // Simulates until these times can be had. Returns false if it was stopped. Throws BlowUp, and Error for a
    // time past longest_run.
    bool cover(double from, double to, const CarryOn& carry_on = {});
    // The last time that can be had without simulating; negative if there is none.
    [[nodiscard]] double end() const { return double(tape_.last_tick()) * tick; }
    void forget_before(double seconds);

    // The scene as its animation and its bodies have it. Before 0, bodies wait. Throws as `cover` does.
    [[nodiscard]] SceneState state_at(double seconds);

    // For the present, which has velocities too. This throws FileError if it cannot go on from a saved one.
    [[nodiscard]] const Run& present();
    // Takes the present on to a tick.
    bool run_to(int64_t ticks, const CarryOn& carry_on = {});

    // Of all that it has, which must begin at 0.
    void save(const std::filesystem::path& file);
    // For a later Recording. It does not look at the scene, which may have changed.
    [[nodiscard]] Tape suspend() &&;

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] uint32_t animation() const { return animation_; }
    [[nodiscard]] const World& world() const { return run_->world(); }

private:
    // Of a body at time 0.
    struct First {
        size_t point_count;
        Haze haze;  // Without its blocks.
    };

    void start_again();
    void resume();
    void note_ending();
    void keep_if_due();
    bool run_until(const std::function<bool()>& is_there, const CarryOn& carry_on);
    [[nodiscard]] std::vector<State> sample(size_t index);

    const Scene& scene_;
    uint32_t animation_;
    std::unique_ptr<Run> run_;
    std::vector<First> firsts_;
    uint64_t layout_ = 0;
    Tape tape_;
    bool must_resume_ = false;  // The run is at 0, and the tape's ending is further on.
    int64_t first_kept_ = 0;
};

// Throws Error if it is past longest_run.
void check_reachable(double seconds);

}  // namespace halation::simulate
