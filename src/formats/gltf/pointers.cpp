#include "formats/gltf/pointers.h"

#include <fmt/format.h>

namespace halation::gltf {
namespace {

struct Name {
    std::string_view holder, key,
        property;  // A holder in lower case is the end of a KHR_materials extension's name.
};

constexpr std::string_view pbr = "pbrMetallicRoughness";

constexpr auto factors = std::to_array<Name>({
    {"", "alphaCutoff", "alpha_cutoff"},
    {"", "emissiveFactor", "emission"},
    {"", "normalTexture/scale", "normal_scale"},
    {"", "occlusionTexture/strength", "occlusion_strength"},
    {pbr, "baseColorFactor", "color"},
    {pbr, "baseColorFactor", "alpha"},
    {pbr, "metallicFactor", "metallic"},
    {pbr, "roughnessFactor", "roughness"},
    {"anisotropy", "anisotropyStrength", "anisotropy"},
    {"anisotropy", "anisotropyRotation", "anisotropy_rotation"},
    {"clearcoat", "clearcoatFactor", "clearcoat"},
    {"clearcoat", "clearcoatRoughnessFactor", "clearcoat_roughness"},
    {"clearcoat", "clearcoatNormalTexture/scale", "clearcoat_normal_scale"},
    {"dispersion", "dispersion", "dispersion"},
    {"emissive_strength", "emissiveStrength", "emission_strength"},
    {"ior", "ior", "ior"},
    {"iridescence", "iridescenceFactor", "iridescence"},
    {"iridescence", "iridescenceIor", "iridescence_ior"},
    {"iridescence", "iridescenceThicknessMinimum", "iridescence_min_thickness"},
    {"iridescence", "iridescenceThicknessMaximum", "iridescence_max_thickness"},
    {"sheen", "sheenColorFactor", "sheen_color"},
    {"sheen", "sheenRoughnessFactor", "sheen_roughness"},
    {"specular", "specularFactor", "specular"},
    {"specular", "specularColorFactor", "specular_color"},
    {"transmission", "transmissionFactor", "transmission"},
    {"volume", "thicknessFactor", "thickness"},
    {"volume", "attenuationDistance", "attenuation_distance"},
    {"volume", "attenuationColor", "attenuation_color"},
});

constexpr auto textures = std::to_array<Name>({
    {"", "emissiveTexture", "emission_texture"},
    {"", "normalTexture", "normal_texture"},
    {"", "occlusionTexture", "occlusion_texture"},
    {pbr, "baseColorTexture", "color_texture"},
    {pbr, "baseColorTexture", "alpha_texture"},
    {pbr, "metallicRoughnessTexture", "roughness_texture"},
    {pbr, "metallicRoughnessTexture", "metallic_texture"},
    {"anisotropy", "anisotropyTexture", "anisotropy_texture"},
    {"clearcoat", "clearcoatTexture", "clearcoat_texture"},
    {"clearcoat", "clearcoatRoughnessTexture", "clearcoat_roughness_texture"},
    {"clearcoat", "clearcoatNormalTexture", "clearcoat_normal_texture"},
    {"iridescence", "iridescenceTexture", "iridescence_texture"},
    {"iridescence", "iridescenceThicknessTexture", "iridescence_thickness_texture"},
    {"sheen", "sheenColorTexture", "sheen_color_texture"},
    {"sheen", "sheenRoughnessTexture", "sheen_roughness_texture"},
    {"specular", "specularTexture", "specular_texture"},
    {"specular", "specularColorTexture", "specular_color_texture"},
    {"transmission", "transmissionTexture", "transmission_texture"},
    {"volume", "thicknessTexture", "thickness_texture"},
});

std::string path_of(const Name& name) {
    if (name.holder.empty()) return std::string(name.key);
    return fmt::format("{}{}/{}", name.holder == pbr ? "" : "extensions/KHR_materials_", name.holder,
                       name.key);
}

std::vector<Pointer> list_pointers() {
    using enum Subject;
    std::vector<Pointer> all{
        {node, "translation", "translation"},
        {node, "rotation", "rotation"},
        {node, "scale", "scale"},
        {node, "weights", "morph_weights"},
        {node, "extensions/KHR_node_visibility/visible", "visible"},
        {camera, "perspective/yfov", "fov", 180 / std::numbers::pi},
        {camera, "perspective/aspectRatio", "aspect"},
        {camera, "perspective/znear", "near"},
        {camera, "perspective/zfar", "far"},
        {camera, "orthographic/ymag", "height", 2},
        {camera, "orthographic/znear", "near"},
        {camera, "orthographic/zfar", "far"},
        {light, "color", "color"},
        {light, "intensity", "intensity"},
        {light, "range", "range"},
        {light, "spot/innerConeAngle", "inner_angle"},
        {light, "spot/outerConeAngle", "outer_angle"},
    };
    for (const Name& name : factors) all.push_back({material, path_of(name), std::string(name.property)});
    for (const Name& name : textures) {
        for (const char* part : {"offset", "rotation", "scale"}) {
            all.push_back({material,
                           fmt::format("{}/extensions/KHR_texture_transform/{}", path_of(name), part),
                           fmt::format("{}.{}", name.property, part)});
        }
    }
    return all;
}

}  // namespace

std::span<const Pointer> all_pointers() {
    static const std::vector<Pointer> all = list_pointers();
    return all;
}

std::string_view array_of(Subject subject) {
    constexpr std::array arrays{"/nodes/", "/cameras/", "/extensions/KHR_lights_punctual/lights/",
                                "/materials/"};
    return arrays[size_t(subject)];
}

}  // namespace halation::gltf
