#pragma once

#include <halation/image.h>

#include "raster/clusters.h"
#include "stage/view.h"

namespace halation {

// How many faces cover each pixel's centre, hidden or not. Backs that are culled do not count.
[[nodiscard]] Image<int32_t> count_overdraw(const Stage& stage, const Clusters& clusters, const View& view);

}  // namespace halation
