#pragma once

#include <halation/simulation.h>

#include "simulate/recording.h"

namespace halation {

// An `ending` is one .npz file.
enum class MotionFormat : uint8_t { saved, animation, numbered, ending };

// Throws std::invalid_argument for a name that fits none.
[[nodiscard]] MotionFormat motion_format(const std::filesystem::path& output);

// Throws Error if the scene has none.
void require_bodies(const Scene& scene);

// Warnings of the render options that a simulation has no use for.
[[nodiscard]] std::vector<std::string> unheeded_in_motion(const Scene& scene, const RenderOptions& given);

// What a Simulation's `save` shares with a SimulateJob.
struct MotionOrder {
    std::filesystem::path output;
    Timeline timeline;
    std::filesystem::path checkpoint;  // It may be the output.
    bool needs_past = true;            // Otherwise frames are forgotten once they are written.
    bool strict = false, skip_existing = false;
};

// `done` is kept up to date, even if this throws.
void write_motion(simulate::Recording& recording, const MotionOrder& order, const OnProgress& on_progress,
                  SimulateReport& done);

}  // namespace halation
