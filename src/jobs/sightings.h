#pragma once

#include "jobs/painter.h"

namespace halation {

// From a picture's id layer, and another of each object in it alone. `instance_ids` are the stage's.
[[nodiscard]] std::vector<Sighting> find_sightings(const Scene& scene, std::span<const int32_t> instance_ids,
                                                   const int32_t* ids, const Painter& painter,
                                                   const View& view);

}  // namespace halation
