#pragma once

#include "raster/clusters.h"
#include "render/film.h"
#include "shade/shadow_data.h"
#include "stage/view.h"

namespace halation {

struct PatchLight;

// One picture for the rasterizer to draw.
struct RasterFrame {
    const Stage& stage;
    const Clusters& clusters;
    View view;
    int sample_count;                   // 1, 2, 4 or 8.
    Film film;                          // Its images have the view's size.
    Scenery scenery;                    // What its glass shows.
    std::span<const uint8_t> left_out;  // Empty, or whether each instance is.
    ShadowData shadows;
    const PatchLight* patch_light = nullptr;  // If given, it lights the surfaces.
};

}  // namespace halation
