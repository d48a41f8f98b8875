#pragma once

// The rasterizer's shadows, as kernels see them. render/shadows/ makes them.
#include <halation/math.h>

#include <cstdint>

namespace halation {

// From the stage to a picture: the rows of stage_to_clip, and the width of a pixel where w is 1.
struct Projector {
    Vec4f to_x, to_y, to_depth, to_w;
    float pixel_size;
    int width, height;
};

// What a light sees in some of its directions. Larger depths are nearer.
struct ShadowMap {
    Projector projector;
    Vec3f across, down;  // A texel's sides, in the depth's units,
    float texel;         // and their length.
    Vec4f eye;           // A point, or the direction to one that is infinitely far away.
    const float* depths;
    int row_length;
};

// How much of the sky's light reaches what the camera sees, in a picture of its own.
struct SkyShadow {
    struct Texel {
        float distance;  // 0 for nothing. Its last bits hold the normal's tag.
        // The square roots of the shares of red, green and blue, and of a reflection, in a byte each.
        uint32_t shares;
    };

    Projector projector;
    Vec4f to_distance;
    const Texel* texels = nullptr;  // Null if all of it does.
    int row_length;
    int first_stroke;  // Instances from here on are lines and points, which the picture leaves out.
};

struct ShadowData {
    const ShadowMap* maps = nullptr;  // Null if there are none.
    // Where each light's maps begin, and where the last one's end. The sharpest come first.
    const int32_t* first_maps = nullptr;
    SkyShadow sky;
};

}  // namespace halation
