#pragma once

#include "geometry/atlas/patch.h"

namespace halation::atlas {

// Labels the facets, for split(), so that they form few regions that are connected, compact and nearly flat.
// None has over `most_facets`. Regions below `speck_area` may bend more, as their padding outweighs them.
[[nodiscard]] std::vector<uint32_t> cluster(const Patch& patch, size_t most_facets, double speck_area);

}  // namespace halation::atlas
