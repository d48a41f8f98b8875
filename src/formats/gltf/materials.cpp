#include "formats/gltf/materials.h"

#include <fmt/format.h>

#include "scene/material_list.h"

namespace halation::gltf {
namespace {

AlphaMode read_alpha_mode(const Json& json) {
    const std::string_view name = json.text_or("OPAQUE");
    if (name == "OPAQUE") return AlphaMode::opaque;
    if (name == "MASK") return AlphaMode::mask;
    if (name == "BLEND") return AlphaMode::blend;
    json.fail(fmt::format("must be OPAQUE, MASK or BLEND, not \"{:.20}\"", name));
}

class MaterialReader {
public:
    MaterialReader(const Document& document, Textures& textures) : document_(document), textures_(textures) {}

    Material read(const Json& json) && {
        const Json extensions = json["extensions"];
        read_surface(json);
        const Json older = extensions["KHR_materials_pbrSpecularGlossiness"];
        if (older) {
            read_specular_glossiness(older);
        } else {
            read_metallic_roughness(json["pbrMetallicRoughness"]);
        }
        read_emission(json);
        if (extensions) read_layers(extensions, bool(older));
        return std::move(material_);
    }

private:
    [[nodiscard]] float factor(const Json& number, double absent, double high = 1) const {
        return float(document_.clamp(number, number.number_or(absent), 0, high));
    }

    void read_surface(const Json& json) {
        material_.name = json["name"].text_or("");
        material_.alpha_mode = read_alpha_mode(json["alphaMode"]);
        material_.alpha_cutoff = factor(json["alphaCutoff"], 0.5, unbounded);
        material_.double_sided = json["doubleSided"].is_true();
        material_.unlit = bool(json["extensions"]["KHR_materials_unlit"]);
        material_.normal_texture = textures_.read(json["normalTexture"]);
        material_.normal_scale = float(json["normalTexture"]["scale"].number_or(1));
        material_.occlusion_texture = textures_.read(json["occlusionTexture"]);
        material_.occlusion_strength = factor(json["occlusionTexture"]["strength"], 1);
    }

    void read_color(const Json& factors, const Json& texture) {
        const Vec4d color = document_.color(factors, Vec4d(1), 1);
        material_.color = Vec3d(color);
        material_.alpha = float(color.a);
        material_.color_texture = textures_.read(texture);
        if (material_.alpha_mode != AlphaMode::opaque) material_.alpha_texture = material_.color_texture;
    }

    void read_metallic_roughness(const Json& json) {
        read_color(json["baseColorFactor"], json["baseColorTexture"]);
        material_.metallic = factor(json["metallicFactor"], 1);
        material_.roughness = factor(json["roughnessFactor"], 1);
        material_.metallic_texture = textures_.read(json["metallicRoughnessTexture"]);
        material_.roughness_texture = material_.metallic_texture;
    }

    // A non-metal of index 0 would reflect all light head-on, so its specular colour alone says how much it
    // does. KHR_materials_ior allows that index for this purpose.
    void read_specular_glossiness(const Json& json) {
        read_color(json["diffuseFactor"], json["diffuseTexture"]);
        material_.metallic = 0;
        material_.ior = 0;
        material_.specular_color = document_.color(json["specularFactor"], Vec3d(1), 1);
        material_.roughness = 1 - factor(json["glossinessFactor"], 1);
        material_.specular_color_texture = textures_.read(json["specularGlossinessTexture"]);
        material_.glossiness_texture = material_.specular_color_texture;
    }

    void read_emission(const Json& json) {
        // Before there was an extension for it, exporters put the strength into the factor.
        const Vec3d color = document_.color(json["emissiveFactor"], Vec3d(0), unbounded);
        const double strength =
            factor(json["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"], 1, unbounded);
        material_.emission = glm::min(color * strength, unbounded);
        material_.emission_texture = textures_.read(json["emissiveTexture"]);
    }

    template <class T>
    [[nodiscard]] auto value_of(const Json& json, const ValueRange& range) const {
        if constexpr (std::same_as<T, Vec3f>) {
            return document_.color(json, Vec3d(), range.high);
        } else {
            return document_.clamp(json, json.number(), range.low, range.high);
        }
    }

    // What an extension leaves out has Material's default, which is glTF's too.
    void read_layers(const Json& extensions, bool has_own_specular) {
        const auto find = [&](const GltfName& name) -> std::optional<Json> {
            const bool is_specular =
                name.holder == "KHR_materials_specular" || name.holder == "KHR_materials_ior";
            if (!name.is_in_extension() || (is_specular && has_own_specular)) return std::nullopt;
            const size_t slash = name.key.find('/');
            const Json outer = extensions[name.holder][name.key.substr(0, slash)];
            const Json json = slash == std::string_view::npos ? outer : outer[name.key.substr(slash + 1)];
            return json ? std::optional(json) : std::nullopt;
        };
        for (const MaterialValue& value : material_values) {
            if (const std::optional<Json> json = find(value.gltf))
                value.in(material_, [&]<class T>(T& held) { held = T(value_of<T>(*json, value.range)); });
        }
        for (const MaterialTexture& texture : material_textures) {
            if (const std::optional<Json> json = find(texture.gltf))
                material_.*texture.member = textures_.read(*json);
        }
        material_.solid = material_.thickness > 0;
        // Without a distance, light goes on for ever.
        if (!extensions["KHR_materials_volume"]["attenuationDistance"])
            material_.attenuation_color = Vec3f(1);
    }

    const Document& document_;
    Textures& textures_;
    Material material_;
};

}  // namespace

Materials::Materials(Document& document, Buffers& buffers)
    : document_(document), textures_(document, buffers), materials_(document.root()["materials"]) {}

uint32_t Materials::get(const Json& reference, bool bare_strokes) {
    if (reference) {
        return materials_.get(reference, [&](const Json& json) {
            document_.warn_of_unread_extensions(json);
            document_.spend(sizeof(Material), json);
            return add(MaterialReader(document_, textures_).read(json));
        });
    }
    // Points and lines are unlit, so in the specification's white they would vanish on a white page.
    std::optional<uint32_t>& index = bare_strokes ? grey_ : standard_;
    if (!index)
        index = add(bare_strokes
                        ? Material()
                        : Material{.color = Vec3f(1), .metallic = 1, .roughness = 1, .double_sided = false});
    return *index;
}

uint32_t Materials::add(Material material) {
    std::vector<Material>& materials = document_.source().scene.materials;
    materials.push_back(std::move(material));
    return uint32_t(materials.size() - 1);
}

}  // namespace halation::gltf
