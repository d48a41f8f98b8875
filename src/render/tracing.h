#pragma once

// Whole pictures from the Whitted tracer and the path tracer.
#include <functional>

#include "render/denoise.h"
#include "render/kernels.h"
#include "render/trace_frame.h"

namespace halation {

// All that a picture has gathered so far. Its tiles are 8 x 8 pixels, row by row.
struct Accumulation {
    Accumulation(int columns, int rows);

    [[nodiscard]] Tile tile(size_t index) const;

    int width, height;
    std::vector<PixelSums, PaddedAllocator<PixelSums>> pixels;
    std::vector<int32_t> tile_samples;
    int64_t dropped = 0;  // Samples that were NaN or infinite.
};

// `sample_count` is 1, 2, 4 or 8. `carry_on` is called every so often with the share done; returning false
// stops.
[[nodiscard]] Accumulation trace_whitted(const Kernels& kernels, const TraceFrame& frame, int sample_count,
                                         const std::function<bool(double)>& carry_on = {});

inline constexpr int most_round_samples = 16;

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

// Without what glows; `add_glow` puts that back after denoising.
[[nodiscard]] NoisyPicture mean_picture(const Accumulation& accumulation);
void add_glow(const Accumulation& accumulation, LinearImage& picture);

// With what glows, for when there is no denoising.
[[nodiscard]] LinearImage light_picture(const Accumulation& accumulation);

[[nodiscard]] LinearImage unlit_picture(const Accumulation& accumulation);

// The share of the ground's light that the model takes, as a picture of grey.
[[nodiscard]] NoisyPicture ground_shadow(const Accumulation& accumulation);

}  // namespace halation
