#pragma once

// From a value for each patch to light that varies smoothly over the cells.
#include "radiosity/patch_lights.h"

namespace halation {

// Evens out the soft and the indirect light between neighbouring leaves, as far as their differences are
// noise.
void smooth_noise(PatchLights& lights, const Buckets<int32_t>& neighbours);

// The arrays of a PatchLight.
struct CellLights {
    std::vector<CellLight> cells;
    std::vector<VertexLight> vertices;
};

// `neighbours` are from before there were elements.
[[nodiscard]] CellLights interpolate(const PatchLights& lights, const Buckets<int32_t>& neighbours);

// Each patch and element in its own even light, with its border.
[[nodiscard]] CellLights outline_patches(const PatchLights& lights);

}  // namespace halation
