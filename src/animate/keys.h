#pragma once

#include <halation/animation.h>

namespace halation {

// The time of one part of an animation, when the animation's is `seconds`.
[[nodiscard]] double own_time(const Timing& timing, double seconds);

// How much of the way has been covered after this fraction of the time. Not for cubics, which need slopes.
[[nodiscard]] double progress(Interpolation interpolation, double fraction);

// Replaces `value` with the track's at this time of its animation. A rotation comes out of unit length.
void sample(const Track& track, double seconds, std::vector<double>& value);

}  // namespace halation
