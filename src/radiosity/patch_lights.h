#pragma once

#include "radiosity/equations.h"
#include "radiosity/light_rays.h"
#include "radiosity/patches.h"

namespace halation {

// A mean of samples.
struct Estimate {
    Irradiance value;
    float noise = 0;  // The standard deviation of its brightness.
};

// What rays have found of a patch's light. See FanLight.
struct Measurement {
    Vec3f normal{0};  // The mean of its rays' receptors'.
    Irradiance hard;
    float hard_range = 0;  // From its darkest point to its brightest.
    Estimate soft, indirect;
    float of_lights = 0;  // As a share of `soft`.
    float open = 0;
    int rays = 0;

    // All but the hard light.
    [[nodiscard]] Irradiance smooth() const { return soft.value + indirect.value; }
};

// The patches, with all that is known of their light so far. Each array has an entry for each patch.
struct PatchLights {
    explicit PatchLights(CellMesh& mesh) : tree(mesh) { grow(); }

    // After patches have been split. New ones start with their parents' light.
    void grow();
    // After `irradiance` has changed.
    void find_even_patches();

    // The patch that a glimpse stands for: the largest around it that has even light and fits in the ray's
    // footprint. So a patch has few links, to large sources far away and to small ones near by.
    [[nodiscard]] int32_t source_of(const Glimpse& glimpse, const Feeler& feeler) const;

    PatchTree tree;
    Equations equations;
    std::vector<Measurement> measurements;
    std::vector<Vec3f> irradiance;

private:
    struct Step {
        int32_t to;       // A patch.
        float footprint;  // The least that may take it.
    };

    void find_shortcuts();

    std::vector<Step> steps_up_;
    // For each side of each cell, to the smallest patch that holds all of it. Later cells have none.
    std::vector<std::array<Step, 2>> shortcuts_;
};

}  // namespace halation
