#pragma once

#include "jobs/history.h"
#include "jobs/picture.h"
#include "jobs/simulation/fallen.h"
#include "jobs/timeline.h"

namespace halation {

// The frames of an animation or a turntable. What they share is settled first, from all of them. After that a
// frame depends on its number alone, so any may be left out, or drawn by another process, with the same bits.
class Sequence {
public:
    // The scene is not to be touched while this lasts. `options` have its settings, and have been checked.
    Sequence(LiveScene& scene, RenderOptions options, Pixels pixels);
    Sequence(const Sequence&) = delete;
    Sequence& operator=(const Sequence&) = delete;
    ~Sequence();

    [[nodiscard]] const Timeline& timeline() const { return timeline_; }
    [[nodiscard]] bool moves() const;

    // Simulates, chooses the framing, the ground and the exposure, and must come first. Returns false if it
    // was stopped.
    [[nodiscard]] bool settle(const OnProgress& on_progress);

    [[nodiscard]] Camera camera_of(size_t number);

    // In the order given. Returns false if it was stopped, and then drops the frame under way.
    // Throws simulate::BlowUp on coming to a frame that the simulation never reached.
    bool render(std::span<const size_t> numbers, const OnFrame& on_frame, const OnProgress& on_progress);

private:
    [[nodiscard]] std::optional<Moment> moment_of(size_t number) const;
    [[nodiscard]] bool simulate_all(const OnProgress& on_progress);
    const Stage& stage_at(size_t number);
    [[nodiscard]] bool has_subject();
    [[nodiscard]] double degrees_at(size_t number) const;
    [[nodiscard]] Mat4d turn_at(size_t number) const;
    [[nodiscard]] RenderOptions options_at(size_t number) const;
    [[nodiscard]] std::vector<size_t> some_frames() const;
    [[nodiscard]] Box3d rough_box();
    [[nodiscard]] bool frame_all(const OnProgress& on_progress);
    [[nodiscard]] double meter_all();
    [[nodiscard]] Shot go_to(size_t number);
    [[nodiscard]] Frame draw(size_t number, const OnProgress& on_progress);
    [[nodiscard]] Frame draw_with_history(size_t number, const OnProgress& on_progress);

    LiveScene& live_;
    const Scene& scene_;
    StagedScene& staged_;
    const TimeKeeper time_keeper_;
    const RenderOptions options_;
    const Pixels pixels_;
    const Timeline timeline_;
    const Environment environment_;
    const Vec3d up_;

    size_t reached_ = timeline_.frames;  // The frames that come before any blow-up.
    std::optional<Fallen> fallen_;
    std::optional<Camera> framing_;  // Before any turn. Without it, the camera is one of the file's.
    Continuity continuity_;
    std::optional<double> metered_exposure_;
    std::unique_ptr<History> history_;  // For temporal antialiasing.
};

}  // namespace halation
