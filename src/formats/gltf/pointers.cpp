#include "formats/gltf/pointers.h"
#include "scene/material_list.h"

#include <fmt/format.h>

namespace halation::gltf {
namespace {

std::string path_of(const GltfName& name) {
    if (name.holder.empty()) return std::string(name.key);
    return fmt::format("{}{}/{}", name.is_in_extension() ? "extensions/" : "", name.holder, name.key);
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
        {material, "extensions/KHR_materials_emissive_strength/emissiveStrength", "emission_strength"},
    };
    for (const MaterialValue& value : material_values) {
        if (value.is_animatable()) all.push_back({material, path_of(value.gltf), std::string(value.name)});
    }
    for (const MaterialTexture& texture : material_textures) {
        if (texture.gltf.key.empty()) continue;
        for (const char* part : {"offset", "rotation", "scale"}) {
            all.push_back({material,
                           fmt::format("{}/extensions/KHR_texture_transform/{}", path_of(texture.gltf), part),
                           fmt::format("{}.{}", texture.name, part)});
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
