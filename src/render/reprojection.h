#pragma once

// Temporal antialiasing, pixel by pixel (Karis 2014, "High Quality Temporal Supersampling"): the mean of
// earlier frames is moved to where its surfaces are now, and takes in one new sample.
#include "render/film.h"

namespace halation {

inline constexpr float no_depth = 1e30f;  // That of an empty pixel.

// Of the surface at a pixel's centre.
struct Motion {
    Vec2f back;  // To where it was a frame ago, in pixels. NaN if it was nowhere.
    float depth, earlier_depth;
};

struct RunningMean {
    Negative picture;
    Image<float> counts;  // Of the samples in each pixel. Empty if there are none yet.
};

// For each pixel, the way to its history, or NaN if another surface was there. `nearest_depths` comes from
// the call for the frame before, or is empty, and is replaced.
[[nodiscard]] Image<Vec2f> find_sources(const Image<Motion>& motions, Image<float>& nearest_depths);

// `result` may bring memory to use again.
void reproject(const RunningMean& earlier, const Image<Vec2f>& sources, const Negative& sample,
               RunningMean& result);

}  // namespace halation
