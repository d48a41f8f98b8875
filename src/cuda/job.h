#pragma once

#include "cuda/packed_bvh.h"
#include "render/trace_frame.h"

namespace halation {

// A TraceFrame whose pointers all lead into a device's memory.
struct DeviceFrame {
    StageData stage;
    PathSettings settings;
    RayGrid camera;
    float footprint;  // See View::footprint_width.
    const PackedNode* nodes;
    const PackedItem* items;
    int32_t root;
    bool has_fields, has_see_through;
};

// What the threads of one step count between them.
struct DeviceTally {
    uint32_t going_on, rays;  // The lengths of the two lists that they fill.
    uint32_t rays_taken;
    uint32_t dropped_samples, too_deep;  // The second counts paths that passed more than limits::layers.
};

// Some samples of some pixels, and the room to trace them in. Each pixel has a slot, which holds its path.
struct DeviceJob {
    static constexpr int rays_per_slot = 5;  // The path's own, and its shadow rays.

    DeviceFrame frame;
    int first_sample, sample_count;
    int pixel_count;
    int32_t* pixels;  // y << 16 | x.
    PixelSums* sums;

    void* slots;
    int32_t *live, *going_on;  // Slots that this step advances, and those for the next.
    int32_t* rays;             // Each is a slot times rays_per_slot, plus which of its rays.
    int ray_count;
    DeviceTally* tally;
};

}  // namespace halation
