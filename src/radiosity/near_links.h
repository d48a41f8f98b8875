#pragma once

#include "radiosity/patch_lights.h"

namespace halation {

// The fans of one patch.
struct PatchRays {
    const LightRays& rays;
    size_t first_fan, fan_count;
};

struct FoundLink {
    PatchLink link;
    float form_factor;  // By the rays that met nothing else before the source.
};

// Where a flat patch has a large form factor to another, takes that from the closed form, and leaves to its
// rays only the share that is in sight. The other links make up the difference.
void use_closed_forms(const PatchTree& tree, int32_t patch, const PatchRays& own,
                      std::span<const uint32_t> glimpses, std::span<FoundLink> links);

}  // namespace halation
