#pragma once

#include "radiosity/patch_lights.h"
#include "radiosity/solution.h"

namespace halation {

// The stage's triangles, fine enough to start from and cut along walls.
[[nodiscard]] CellMesh cells_for(const Lighting& lighting, const RadiositySettings& settings);

struct RoundsOutcome {
    Guide guide;
    Buckets<int32_t> neighbours;  // From before there were elements.
    bool stopped;
};

// Finds the light, and the patches and elements that it needs. It keeps no links. Throws as Radiosity does.
[[nodiscard]] RoundsOutcome solve_in_rounds(const Lighting& lighting, const RadiositySettings& settings,
                                            PatchLights& lights);

}  // namespace halation
