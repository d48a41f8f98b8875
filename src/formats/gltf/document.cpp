#include "formats/gltf/document.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/gltf/uri.h"

namespace halation::gltf {
namespace {

constexpr uint64_t free_allowance = 512 << 20;
constexpr uint64_t allowance_per_input_byte = 32;

constexpr auto supported_extensions = std::to_array<std::string_view>(
    {"EXT_texture_webp", "KHR_lights_punctual", "KHR_materials_anisotropy", "KHR_materials_clearcoat",
     "KHR_materials_dispersion", "KHR_materials_emissive_strength", "KHR_materials_ior",
     "KHR_materials_iridescence", "KHR_materials_pbrSpecularGlossiness", "KHR_materials_sheen",
     "KHR_materials_specular", "KHR_materials_transmission", "KHR_materials_unlit", "KHR_materials_volume",
     "KHR_mesh_quantization", "KHR_texture_transform"});

struct Omission {
    std::string_view prefix;  // Of the extension's name.
    std::string_view effect;
};

// Compression and image formats are not here: unless they are required, the file has a fallback for them.
constexpr auto omissions = std::to_array<Omission>({
    {"KHR_materials_", "materials are drawn without it"},
    {"EXT_materials_", "materials are drawn without it"},
    {"KHR_technique", "the file's own shaders are left out"},
    {"KHR_node_visibility", "hidden nodes are shown"},
    {"KHR_gaussian_splatting", "splats are read as plain points"},
    {"EXT_mesh_gpu_instancing", "each instanced mesh is drawn only once"},
    {"EXT_lights_", "its lights are left out"},
    {"CESIUM_RTC", "the model's offset from the origin is left out"},
});

bool is_supported(std::string_view extension) {
    return std::ranges::find(supported_extensions, extension) != supported_extensions.end();
}

void check_version(const Json& asset) {
    const std::string_view version = asset["version"].text();
    if (version != "2" && !version.starts_with("2.")) {
        asset["version"].fail(fmt::format("this is glTF {:.20}, and only glTF 2 is supported", version));
    }
    if (const std::string_view least = asset["minVersion"].text_or("2.0"); least > "2.0") {
        asset["minVersion"].fail(fmt::format("the file needs glTF {:.20}, and only 2.0 is supported", least));
    }
}

void check_required_extensions(const Json& required) {
    std::vector<std::string_view> lacking;
    for (const Json& name : required.items()) {
        if (!is_supported(name.text())) lacking.push_back(name.text());
    }
    if (!lacking.empty()) {
        required.fail(
            fmt::format("the file needs {}, which halation does not support", fmt::join(lacking, " and ")));
    }
}

}  // namespace

size_t Table::index(const Json& reference) const {
    const uint64_t index = reference.integer();
    if (index >= items_.size()) {
        reference.fail(
            fmt::format("refers to {}[{}], but the file has {} of them", name_, index, items_.size()));
    }
    return index;
}

const Json& Table::operator[](const Json& reference) const { return items_[index(reference)]; }

Document::Document(Source& source)
    : source_(source),
      container_(open_container(source)),
      json_(source.file(), container_.json, container_.json_offset),
      allowance_(free_allowance) {
    check_version(root()["asset"]);
    for (const Json& image : root()["images"].items()) {
        const Json uri = image["uri"];
        if (uri && !is_data_uri(uri))
            source.mention(percent_decoded(uri.text()), source.file().parent_path());
    }
    check_required_extensions(root()["extensionsRequired"]);
    warn_of_unread_extensions(root());
    earn(source.bytes().size());
}

void Document::earn(size_t input_bytes) { allowance_ += allowance_per_input_byte * input_bytes; }

void Document::spend(uint64_t bytes, const Json& spender) {
    spent_ += bytes;
    if (spent_ > allowance_) {
        spender.fail(fmt::format(
            "the model would expand beyond {} MiB; the limit is {} MiB plus {} times its own size",
            allowance_ >> 20, free_allowance >> 20, allowance_per_input_byte));
    }
}

void Document::warn(const Json& place, std::string_view message) const {
    source_.warn(fmt::format("{}: {}", place.place(), message));
}

void Document::warn_of_unread_extensions(const Json& object) const {
    for (const std::string_view name : object["extensions"].keys()) {
        // Without its variants a model shows its default materials, which is a right picture.
        if (is_supported(name) || name == "KHR_materials_variants") continue;
        const auto* omission =
            std::ranges::find_if(omissions, [&](const Omission& o) { return name.starts_with(o.prefix); });
        if (omission != omissions.end())
            source_.warn(fmt::format("{} is not supported: {}", name, omission->effect));
    }
}

double Document::clamp(const Json& place, double value, double low, double high) const {
    constexpr double rounding = 1e-4;
    const double clamped = std::clamp(value, low, high);
    if (std::abs(clamped - value) > rounding)
        warn(place, fmt::format("{:g} is out of range; using {:g}", value, clamped));
    return clamped;
}

}  // namespace halation::gltf
