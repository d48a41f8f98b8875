#pragma once

#include <array>

#include "render/film.h"

namespace halation {

inline constexpr float no_depth = 1e30f;  // That of an empty pixel.

// Of the surface at a pixel's centre. Kernels read it as four words.
struct Motion {
    Vec2f back;  // To where it was a frame ago, in pixels. NaN if it was nowhere.
    float depth, earlier_depth;
};

struct RunningMean {
    Negative picture;
    Image<float> counts;  // Of the samples in each pixel.
};

// What temporal antialiasing hands from one frame to the next. Its images have the sizes of a sample's.
struct Afterimage {
    std::array<RunningMean, 2> means;
    Image<float> depths;  // The nearest in and around each pixel.
};

}  // namespace halation
