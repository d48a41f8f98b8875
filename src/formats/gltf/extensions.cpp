#include "formats/gltf/extensions.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/material_list.h"

namespace halation::gltf {
namespace {

// With those that material_values name.
constexpr auto supported = std::to_array<std::string_view>({
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_transform",
});

// The names of extensions for metadata, physics, sound and interaction start with these.
constexpr auto unseen = std::to_array<std::string_view>({
    "EXT_instance_features",
    "EXT_mesh_features",
    "EXT_mesh_manifold",
    "EXT_structural_metadata",
    "KHR_audio",
    "KHR_implicit_shapes",
    "KHR_interactivity",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_physics_",
    "KHR_xmp",
    "MSFT_audio_emitter",
});

struct Omission {
    std::string_view prefix;  // Of the extension's name.
    std::string_view effect;
};

// Compression and image formats are not here: unless they are required, the file has a fallback for them.
constexpr auto omissions = std::to_array<Omission>({
    {"KHR_materials_", "materials are drawn without it"},
    {"EXT_materials_", "materials are drawn without it"},
    {"KHR_technique", "the file's own shaders are left out"},
    {"KHR_gaussian_splatting", "splats are read as plain points"},
    {"EXT_lights_", "its lights are left out"},
    {"CESIUM_RTC", "the model's offset from the origin is left out"},
});

bool is_handled(std::string_view extension) {
    return std::ranges::count(supported, extension) > 0 ||
           std::ranges::any_of(material_values,
                               [&](const MaterialValue& value) {
                                   return value.gltf.is_in_extension() && value.gltf.holder == extension;
                               }) ||
           std::ranges::any_of(unseen,
                               [&](std::string_view prefix) { return extension.starts_with(prefix); });
}

}  // namespace

void check_required_extensions(const Json& required) {
    std::vector<std::string_view> lacking;
    for (const Json& name : required.items()) {
        if (!is_handled(name.text())) lacking.push_back(name.text());
    }
    if (!lacking.empty()) {
        required.fail(
            fmt::format("the file needs {}, which halation does not support", fmt::join(lacking, " and ")));
    }
}

std::optional<std::string_view> loss_without(std::string_view extension) {
    if (is_handled(extension)) return std::nullopt;
    for (const Omission& omission : omissions) {
        if (extension.starts_with(omission.prefix)) return omission.effect;
    }
    return std::nullopt;
}

}  // namespace halation::gltf
