#pragma once

#include <halation/texture.h>

namespace halation {

// The pattern's ramp, or else its kind's own. For marble and wood, it spans one whole period.
[[nodiscard]] std::vector<RampStop> ramp_of(const Pattern& pattern);

}  // namespace halation
