#pragma once

#include "jobs/camera_pictures.h"
#include "jobs/probe.h"

namespace halation {

// What a StagedScene keeps while its pose stays the same.
struct OffscreenPictures {
    std::string conditions;  // All else that they depend on, but for the sky.
    Environment sky;
    CameraPictures cameras;
    std::optional<Probe> probe;
};

// The pictures of a stage that are drawn before any of its frames, because those show them: what its cameras
// see, for textures, and what its probe sees, for reflections. The stage has them while this object lasts.
class Offscreen {
public:
    // The textures start out grey, which is how metering sees them. Throws Error if the probe names nothing.
    Offscreen(const Commission& commission, StagedScene& staged, bool traced);

    [[nodiscard]] bool is_needed() const { return probe_site_ || !screens_.empty(); }

    // For frames of this exposure and size. The stage's strokes, levels of detail and painters do not
    // survive.
    void draw(double exposure, Size size);

private:
    [[nodiscard]] OffscreenPictures draw_anew(const RenderOptions& options, double exposure, int probe_side);

    const Commission& commission_;
    StagedScene& staged_;
    const bool traced_;
    const Screens screens_;
    const std::optional<ProbeSite> probe_site_;
    std::optional<Reflectors> reflectors_;
};

}  // namespace halation
