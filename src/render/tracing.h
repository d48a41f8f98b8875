#pragma once

// Whole pictures from the Whitted tracer and the path tracer.
#include <functional>

#include "render/accumulation.h"
#include "render/kernels.h"

namespace halation {

// `sample_count` is 1, 2, 4 or 8. `carry_on` is called every so often with the share done; returning false
// stops.
[[nodiscard]] Accumulation trace_whitted(const Kernels& kernels, const TraceFrame& frame, int sample_count,
                                         const std::function<bool(double)>& carry_on = {});

// Takes the path tracer's tasks in place of Kernels::trace_paths.
class PathDevice {
public:
    virtual ~PathDevice() = default;

    // For the tasks that follow. Throws Error if the frame has something that the device lacks.
    virtual void load(const TraceFrame& frame) = 0;
    // The tasks all have the same samples.
    [[nodiscard]] virtual int64_t trace_paths(std::span<const TileTask> tasks, PixelSums* picture) = 0;
};

struct Sampling {
    int spp = 64;
    // If set, a tile stops early once its noise is faint at this exposure.
    std::optional<float> adapt_to_exposure;
    // Called every so often with the share done, and whether all tiles are level. Returning false stops.
    std::function<bool(double done, bool between_rounds)> carry_on;
    bool report_often = false;  // At some cost in speed.
    int round_samples = most_round_samples;
    // If set, it gives each round a frame of its own.
    std::function<TraceFrame(int round)> frame_in;
    PathDevice* device = nullptr;
};

// Adds rounds of samples to the whole picture. Wherever it is stopped, going on later gives the same bits.
void trace_paths(const Kernels& kernels, TraceFrame frame, const Sampling& sampling,
                 Accumulation& accumulation);

}  // namespace halation
