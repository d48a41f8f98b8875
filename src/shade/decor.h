#pragma once

#include "shade/surface.h"

namespace halation::HALATION_TARGET {

// The values that decor changes, each with an element for every vector of surfaces.
struct DecorValues {
    Float3 *color, *emission, *baked_light;
    Float *roughness, *metallic, *transmission;
};

// Applies a material's patterns, then the scene's decals, its bumps and its light map. It is seldom needed
// and slow to compile, so it has a file of its own.
HALATION_SHARED void decorate(const StageMaterial& material, TextureFilter filter, Surface* surfaces,
                              int count, const DecorValues& values);

}  // namespace halation::HALATION_TARGET
