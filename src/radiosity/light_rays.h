#pragma once

// What rays from some receptors find. render/light_rays_kernel.cpp sends them.
#include <vector>

#include "radiosity/points.h"
#include "radiosity/sun.h"
#include "shade/patch_light.h"
#include "stage/guide.h"

namespace halation {

// Some rays from one receptor. Fans with one seed and consecutive samples are spread evenly together.
struct Fan {
    Receptor from;
    uint32_t seed;
    uint32_t first_sample;
};

// The direct light that a fan found.
struct FanLight {
    Irradiance hard;      // From point, spot and directional lights, unless there are many, and the sun.
    Irradiance soft;      // From all else.
    float of_lights = 0;  // The brightness of the part of `soft` that the stage's lights give.
    float open = 0;       // The share of the hemisphere in which the sky shows.
};

// A ray that leaves a receptor to see what is around it.
struct Feeler {
    Vec3f direction;
    float share;  // Of the cosine-weighted hemisphere. A fan's add up to about 1.
};

// A surface that a feeler met. It meets several if it passes through some.
struct Glimpse {
    uint32_t feeler;
    int32_t instance, triangle;
    bool back;
    bool first;  // Of the feeler's.
    float distance;
    Vec3f position;
    Vec3f albedo;  // Times the share of light that gets from there to the receptor.
};

struct LightRays {
    static constexpr int most_rays = 1024;
    static constexpr int most_hard_lights = 16;

    enum class Find : uint8_t { hard_light, direct_light, surfaces, all };

    Find find = Find::all;
    int rays = 1;  // Of each kind, in each fan: at most `most_rays`.
    Guide guide;
    SkySun sun;
    std::vector<Fan> fans;

    std::vector<FanLight> light;  // For each fan.
    std::vector<Feeler> feelers;  // Each fan's in turn.
    std::vector<Glimpse> glimpses;
};

}  // namespace halation
