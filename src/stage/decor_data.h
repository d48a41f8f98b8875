#pragma once

// Patterns, bumps, light maps and decals, as kernels see them. See shade/decor.h.
#include "stage/data.h"

namespace halation {

// The rows of an affine map.
struct Rows {
    Vec4f x, y, z;
};

// Each level holds its slices one after another, as shared-exponent texels.
struct Volume {
    const uint32_t* texels = nullptr;
    const Level* levels = nullptr;
    int level_count = 0;
    float slices = 1;  // In the finest level.
    float peak = 1;    // What a texel of 1 stands for.
};

struct StagePattern {
    PatternKind kind;
    PatternTarget target;
    PatternSpace space;
    int uv_slot;
    float turbulence;
    int octaves;
    uint32_t seed;
    const RampStop* stops;  // None if a volume shows its own values.
    int stop_count;
    Volume volume;
    Rows to_pattern;  // From its space, at this moment, to one where its size is 1 and its axis is Y.
};

struct StageDecal {
    Map map;      // Of the square roots of premultiplied colours, and alpha.
    Rows to_box;  // From the stage. The box reaches 0.5 each way.
    Vec3f backward;
    Vec3f color;
    float alpha;
};

// What all materials share.
struct DecorPlaces {
    const Rows* to_object = nullptr;  // From the stage, for each instance, if any pattern needs that.
    const StageDecal* decals = nullptr;
    int decal_count = 0;
};

struct Decor {
    const DecorPlaces* places = nullptr;
    const StagePattern* patterns = nullptr;
    int pattern_count = 0;
    Map bump_map;  // Of the height's slopes along u and v, in 16 bits each.
    float bump_map_scale = 0, bump_height = 0;
    Map light_map;  // Of shared-exponent texels.
};

}  // namespace halation
