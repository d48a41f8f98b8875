#include "scene/material_list.h"

#include <array>

#include "core/members.h"

namespace halation {
namespace material_list {
namespace {

using M = Material;
using enum MapChannel;

constexpr double unbounded = ValueRange::unbounded;
constexpr ValueRange share{0, 1}, amount, positive{.above = true}, number{-unbounded}, flag,
    angle{.low = -unbounded, .is_angle = true}, radiance{.glows = true};
constexpr bool lobe = true;

constexpr std::string_view pbr = "pbrMetallicRoughness", tint = "KHR_materials_specular",
                           glass = "KHR_materials_transmission", volume = "KHR_materials_volume",
                           sheen = "KHR_materials_sheen", coat = "KHR_materials_clearcoat",
                           grain = "KHR_materials_anisotropy", film = "KHR_materials_iridescence";

// clang-format off
constexpr auto values = std::to_array<MaterialValue>({
    {"color", &M::color, share, "White if it has a texture or is glass.",
     {pbr, "baseColorFactor"}, base_color},
    {"metallic", &M::metallic, share, "1 for a metal.", {pbr, "metallicFactor"}, metallic, lobe},
    {"roughness", &M::roughness, share, "0 is polished.", {pbr, "roughnessFactor"}, roughness, lobe},
    {"specular", &M::specular, share, "Scales a non-metal's highlight; 0 leaves it matte.",
     {tint, "specularFactor"}, specular, lobe},
    {"specular_color", &M::specular_color, amount, "Tints that highlight, seen head-on.",
     {tint, "specularColorFactor"}, plastic_f0, lobe},
    {"ior", &M::ior, {0, unbounded, 1, 100}, "The index of refraction.",
     {"KHR_materials_ior", "ior"}, {}, lobe},
    {"emission", &M::emission, radiance, "How it glows, in nits.", {"", "emissiveFactor"}, emission},
    {"unlit", &M::unlit, flag, "Show `color` as it is, whatever the light."},
    {"alpha", &M::alpha, share, "How much it covers what is behind it.", {pbr, "baseColorFactor"}},
    {"alpha_cutoff", &M::alpha_cutoff, {0, unbounded, 0, 1}, "In a mask, less alpha than this is a hole.",
     {"", "alphaCutoff"}},
    {"alpha_from_grey", &M::alpha_from_grey, flag,
     "If `alpha_texture` has no alpha channel, use its green; true if that texture is given."},
    {"double_sided", &M::double_sided, flag, "Otherwise the camera sees through back faces."},
    {"normal_scale", &M::normal_scale, number, "The strength of `normal_texture`.",
     {"", "normalTexture/scale"}},
    {"occlusion_strength", &M::occlusion_strength, share, "The strength of `occlusion_texture`.",
     {"", "occlusionTexture/strength"}},
    {"bump_height", &M::bump_height, number, "Of white over black in `bump_texture`, in scene units."},
    {"light_intensity", &M::light_intensity, amount, "The nits that 1 in `light_texture` stands for."},

    {"transmission", &M::transmission, share, "The share of a non-metal that is glass.",
     {glass, "transmissionFactor"}, transmission, lobe},
    {"solid", &M::solid, flag,
     "The glass fills a closed shape, and refracts; true if `transmission` is given. Otherwise it is a thin "
     "wall."},
    {"attenuation_color", &M::attenuation_color, share,
     "What white light becomes after `attenuation_distance` in solid glass.", {volume, "attenuationColor"}},
    {"attenuation_distance", &M::attenuation_distance, positive, "In scene units.",
     {volume, "attenuationDistance"}},
    {"thickness", &M::thickness, amount,
     "Of solid glass, in the mesh's units. Only the rasterizer needs to be told.",
     {volume, "thicknessFactor"}, thickness},
    {"dispersion", &M::dispersion, amount, "Of solid glass: 20 over its Abbe number.",
     {"KHR_materials_dispersion", "dispersion"}},

    {"sheen_color", &M::sheen_color, share, "Of a layer of fine fibres, as on velvet.",
     {sheen, "sheenColorFactor"}, sheen_color, lobe},
    {"sheen_roughness", &M::sheen_roughness, share, "Of those fibres.",
     {sheen, "sheenRoughnessFactor"}, sheen_roughness},

    {"clearcoat", &M::clearcoat, share, "The strength of a layer of varnish.",
     {coat, "clearcoatFactor"}, coat_strength, lobe},
    {"clearcoat_roughness", &M::clearcoat_roughness, share, "Of that varnish.",
     {coat, "clearcoatRoughnessFactor"}, coat_roughness},
    {"clearcoat_normal_scale", &M::clearcoat_normal_scale, number,
     "The strength of `clearcoat_normal_texture`.", {coat, "clearcoatNormalTexture/scale"}},

    {"anisotropy", &M::anisotropy, share, "How far highlights stretch along U.",
     {grain, "anisotropyStrength"}, grain_strength, lobe},
    {"anisotropy_rotation", &M::anisotropy_rotation, angle, "Turns that direction, in degrees.",
     {grain, "anisotropyRotation"}},

    {"iridescence", &M::iridescence, share, "The strength of a thin film, as on a soap bubble.",
     {film, "iridescenceFactor"}, film_strength, lobe},
    {"iridescence_ior", &M::iridescence_ior, {1, unbounded, 1, 100}, "Of that film.",
     {film, "iridescenceIor"}},
    {"iridescence_min_thickness", &M::iridescence_min_thickness, amount,
     "In nanometres, where its texture is 0.", {film, "iridescenceThicknessMinimum"}},
    {"iridescence_max_thickness", &M::iridescence_max_thickness, amount,
     "Where its texture is 1, or if there is none.", {film, "iridescenceThicknessMaximum"}, film_thickness},
});

constexpr auto without_factors = std::to_array<MaterialTexture>({
    {"color_texture", &M::color_texture, color, {pbr, "baseColorTexture"}},
    {"alpha_texture", &M::alpha_texture, alpha, {pbr, "baseColorTexture"}},
    {"roughness_texture", &M::roughness_texture, green, {pbr, "metallicRoughnessTexture"}},
    {"metallic_texture", &M::metallic_texture, blue, {pbr, "metallicRoughnessTexture"}},
    {"glossiness_texture", &M::glossiness_texture, alpha, {},
     "The alpha channel multiplies 1 - `roughness`."},
    {"normal_texture", &M::normal_texture, normals, {"", "normalTexture"}, {}, {}, &M::normal_scale},
    {"occlusion_texture", &M::occlusion_texture, red, {"", "occlusionTexture"}},
    {"emission_texture", &M::emission_texture, color, {"", "emissiveTexture"}},
    {"specular_texture", &M::specular_texture, alpha, {tint, "specularTexture"}},
    {"specular_color_texture", &M::specular_color_texture, color, {tint, "specularColorTexture"}},
    {"transmission_texture", &M::transmission_texture, red, {glass, "transmissionTexture"}},
    {"thickness_texture", &M::thickness_texture, green, {volume, "thicknessTexture"}, {}, &M::transmission},
    {"sheen_color_texture", &M::sheen_color_texture, color, {sheen, "sheenColorTexture"}},
    {"sheen_roughness_texture", &M::sheen_roughness_texture, alpha, {sheen, "sheenRoughnessTexture"}},
    {"clearcoat_texture", &M::clearcoat_texture, red, {coat, "clearcoatTexture"}},
    {"clearcoat_roughness_texture", &M::clearcoat_roughness_texture, green,
     {coat, "clearcoatRoughnessTexture"}, {}, &M::clearcoat},
    {"clearcoat_normal_texture", &M::clearcoat_normal_texture, normals,
     {coat, "clearcoatNormalTexture"}, {}, &M::clearcoat, &M::clearcoat_normal_scale},
    {"anisotropy_texture", &M::anisotropy_texture, blue, {grain, "anisotropyTexture"},
     "A direction in red and green, and the strength in blue."},
    {"iridescence_texture", &M::iridescence_texture, red, {film, "iridescenceTexture"}},
    {"iridescence_thickness_texture", &M::iridescence_thickness_texture, green,
     {film, "iridescenceThicknessTexture"}},
    {"bump_texture", &M::bump_texture, other, {}, "Heights, in a grey image."},
    {"light_texture", &M::light_texture, other, {},
     "[Baked light](textures.md#light-maps): sRGB, or linear in a file of floats."},
});
// clang-format on

constexpr auto textures = [] {
    auto all = without_factors;
    for (MaterialTexture& texture : all) {
        for (const MaterialValue& value : values) {
            if (value.name == texture.name.substr(0, texture.name.rfind('_'))) texture.factor = &value;
        }
    }
    return all;
}();

// Each has code of its own: name, classic, conductor, measured, fibre, medium, alpha_mode and patterns.
constexpr size_t unlisted = 8;
static_assert(member_count<Material>() == values.size() + textures.size() + unlisted,
              "list Material's new member");

}  // namespace
}  // namespace material_list

constinit const std::span<const MaterialValue> material_values = material_list::values;
constinit const std::span<const MaterialTexture> material_textures = material_list::textures;

bool MaterialValue::is_default(const Material& material) const {
    static const Material plain;
    return std::visit([&](auto pointer) { return material.*pointer == plain.*pointer; }, member);
}

}  // namespace halation
