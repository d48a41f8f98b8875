#pragma once

#include <span>

#include "core/lanes.h"
#include "raster/tiles.h"
#include "shade/shadow_data.h"
#include "stage/emitters.h"
#include "stage/guide.h"
#include "stage/media/data.h"
#include "stage/view.h"
#include "trace/tracer.h"

namespace halation {

// Sums over a pixel's samples. Checkpoints store them as they are.
struct PixelSums {
    Vec4f light;  // Premultiplied; w is alpha.
    Vec3f glow;   // What the camera sees glowing, which has no noise and so is kept out of `light`.
    Vec3f albedo;
    float brightness2;  // Of the mean of red, green and blue, squared.
    Vec3f normal;
    float ground_light;  // What the ground would get without the model.
    float ground_lit;    // What it does get.
    Vec4f unlit;         // What the camera sees of unlit surfaces, and their alpha. They are not developed.

    HALATION_INLINE void operator+=(const PixelSums& more) {
        light += more.light, glow += more.glow, albedo += more.albedo, brightness2 += more.brightness2;
        normal += more.normal, ground_light += more.ground_light, ground_lit += more.ground_lit;
        unlit += more.unlit;
    }
};

// Which paths count, by how many times their light was scattered: 0 is emitted, and 1 is direct.
struct Orders {
    int first, last;

    [[nodiscard]] constexpr bool include(int order) const { return order >= first && order <= last; }
};

// Tests switch one technique off, to see that the other finds the same light.
enum class Techniques : uint8_t { both, lights_only, materials_only };

struct PathSettings {
    LightData lights;
    Guide guide;
    Orders orders{0, 9};
    uint32_t seed = 0;
    bool box_filter = false;
    std::optional<Vec4f> ground;  // The plane's normal, and its height along that.
    Techniques techniques = Techniques::both;
};

// One picture for the Whitted tracer or the path tracer.
struct TraceFrame {
    const Stage& stage;
    const Tracer& tracer;
    View view;
    int bounces = 8;
    bool shadows = true;  // Whitted only.
    bool mirrors = true;
    SkyShadow sky_shadow;

    PathSettings paths;  // These two are for the path tracer.
    std::optional<StageMedia> media;
};

// Some samples of each pixel of a tile: at most `max_rays` in all.
struct TileTask {
    static constexpr int max_rays = 1024;

    Tile tile;
    int first_sample, sample_count;
    std::vector<Landing>* landings = nullptr;  // If given, it gets the paths' landings, for a guide.
};

}  // namespace halation
