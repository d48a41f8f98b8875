#pragma once

#include "stage/data.h"

namespace halation {

// Classic shading knows no environment, so it gets an ambient light and a few suns that stand for one.
[[nodiscard]] ClassicSky classic_sky(const StageEnvironment& environment);

}  // namespace halation
