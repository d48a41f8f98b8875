#pragma once

#include <span>

#include "render/shadows/survey.h"

namespace halation {

struct MapSize {
    int longest;  // In texels.
    bool exact;   // Otherwise a map is no finer than the frame's pixels.
};

// The views from which to draw a light's maps, sharpest first. Together they hold all that it may shadow.
[[nodiscard]] std::vector<View> fit_shadow_maps(const StageLight& light, const Box3d& casters,
                                                std::span<const Receiver> receivers, MapSize size);

}  // namespace halation
