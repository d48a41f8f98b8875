#pragma once

// The sums of a ray tracer's samples, and the pictures that they make.
#include "render/denoise.h"
#include "render/trace_frame.h"

namespace halation {

inline constexpr int most_round_samples = 16;

// All that a picture has gathered so far. Its tiles are numbered row by row.
struct Accumulation {
    static constexpr int tile_side = 8;

    Accumulation(int columns, int rows);

    [[nodiscard]] Tile tile(size_t index) const;

    int width, height;
    std::vector<PixelSums, PaddedAllocator<PixelSums>> pixels;
    std::vector<int32_t> tile_samples;
    int64_t dropped = 0;  // Samples that were NaN or infinite.
};

// Whether every pixel's standard error is below about one step of an sRGB byte.
[[nodiscard]] bool has_converged(const Accumulation& accumulation, size_t tile, float exposure);

// Without what glows; `add_glow` puts that back after denoising.
[[nodiscard]] NoisyPicture mean_picture(const Accumulation& accumulation);
void add_glow(const Accumulation& accumulation, LinearImage& picture);

// With what glows, for when there is no denoising.
[[nodiscard]] LinearImage light_picture(const Accumulation& accumulation);

[[nodiscard]] LinearImage unlit_picture(const Accumulation& accumulation);

// The share of the ground's light that the model takes, as a picture of grey.
[[nodiscard]] NoisyPicture ground_shadow(const Accumulation& accumulation);

}  // namespace halation
