#pragma once

#include <cstdint>

namespace halation {

// The values of a material that textures can multiply, as indices into the arrays that kernels read.
// material_list.cpp says which value goes into which.
enum ColorSlot : uint8_t { base_color, emission, plastic_f0, sheen_color, baked_light, color_slot_count };
enum ScalarSlot : uint8_t {
    metallic,
    roughness,
    occlusion,
    specular,
    sheen_roughness,
    transmission,
    thickness,
    coat_strength,
    coat_roughness,
    grain_strength,
    grain_x,
    grain_y,
    film_strength,
    film_thickness,
    scalar_slot_count
};

}  // namespace halation
