#pragma once

#include "jobs/bake/charts.h"
#include "jobs/bake/sheet.h"
#include "jobs/bake/still_life.h"

namespace halation::baking {

inline constexpr int largest_light_map = 8192;

// Where each face lies in the light map.
struct Layout {
    int uv_set;
    Sheet sheet;
    Charts charts;
    double texels_per_unit = 0;
};

// Takes the meshes' second UV set if that is fit for a light map, and otherwise gives them a new one. Throws
// Error if they have no area, or do not fit.
[[nodiscard]] Layout lay_out(StillLife& still, const BakeOptions& options,
                             std::vector<std::string>& warnings);

// At this resolution if they fit, or else at the first of its doubles up to `most`.
[[nodiscard]] Atlas unwrap_growing(std::span<const AtlasInput> inputs, AtlasOptions& options, int most);

}  // namespace halation::baking
