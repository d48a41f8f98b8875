#pragma once

#include <halation/math.h>

#include <span>

namespace halation {

// Where a path landed after a bounce, and how much direct light it brought to the picture from there.
struct Landing {
    Vec3f position;
    float light;

    static constexpr float escaped = -1;  // For `light`, if the path met only the sky.
};

// The brightly lit patches of a scene, such as the ceiling over a lamp, which light the rest of it. Bounces
// off matte surfaces aim at them some of the time.
struct Guide {
    static constexpr int max_spots = 16;

    struct Spot {
        Vec3f center;
        float radius;
        float weight;
    };
    Spot spots[max_spots];
    int spot_count = 0;
    float share = 0;     // Of the matte bounces.
    float openness = 0;  // The share of all bounces that end in the sky.
};

// A landing with no light stands for a path's arrival, and one with light for what a shadow ray from there
// found.
[[nodiscard]] Guide find_bright_spots(std::span<const Landing> landings);

}  // namespace halation
