#pragma once

// Splits the patches on which the picture would gain most: large ones, where the light changes or the surface
// bends.
#include "radiosity/patch_lights.h"

namespace halation {

struct Refinement {
    size_t most_leaves;
    // A patch is left alone if its size, as a share of the scene's, times its light's contrast is less.
    float tolerance;
};

// Each returns the new leaves. Before there is any light, only sizes and bends count.
std::vector<int32_t> refine_patches(const Stage& stage, PatchLights& lights, const Refinement& refinement,
                                    bool has_light);
// For the hard light alone. The new leaves need no links (Cohen et al. 1986, "An Efficient Radiosity Approach
// for Realistic Image Synthesis", calls them elements).
std::vector<int32_t> refine_elements(PatchLights& lights, const Refinement& refinement);

// As a share of the scene's, and less if no camera can see it.
[[nodiscard]] float apparent_size(const PatchTree& tree, const SurfacePatch& patch);

}  // namespace halation
