#pragma once

#include <halation/scene.h>

#include <array>
#include <string_view>

namespace halation {

struct TextureSlot {
    std::string_view name;
    std::optional<Texture> Material::* member;
};

// Every texture that a material can have.
inline constexpr auto texture_slots = std::to_array<TextureSlot>({
    {"color_texture", &Material::color_texture},
    {"alpha_texture", &Material::alpha_texture},
    {"metallic_texture", &Material::metallic_texture},
    {"roughness_texture", &Material::roughness_texture},
    {"occlusion_texture", &Material::occlusion_texture},
    {"normal_texture", &Material::normal_texture},
    {"emission_texture", &Material::emission_texture},
    {"transmission_texture", &Material::transmission_texture},
    {"specular_texture", &Material::specular_texture},
    {"specular_color_texture", &Material::specular_color_texture},
    {"sheen_color_texture", &Material::sheen_color_texture},
    {"sheen_roughness_texture", &Material::sheen_roughness_texture},
    {"glossiness_texture", &Material::glossiness_texture},
    {"thickness_texture", &Material::thickness_texture},
    {"clearcoat_texture", &Material::clearcoat_texture},
    {"clearcoat_roughness_texture", &Material::clearcoat_roughness_texture},
    {"clearcoat_normal_texture", &Material::clearcoat_normal_texture},
    {"anisotropy_texture", &Material::anisotropy_texture},
    {"iridescence_texture", &Material::iridescence_texture},
    {"iridescence_thickness_texture", &Material::iridescence_thickness_texture},
    {"bump_texture", &Material::bump_texture},
    {"light_texture", &Material::light_texture},
});

}  // namespace halation
