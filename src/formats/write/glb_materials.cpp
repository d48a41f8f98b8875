// Writes materials as glTF's, with the KHR_materials extensions for the layers that they use.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/write/glb_file.h"
#include "scene/material_list.h"
#include "scene/properties.h"

namespace halation::writing {
namespace {

using Map = std::optional<Texture>;

float largest(const Vec3f& color) { return std::max({color.r, color.g, color.b}); }

// OpenGL's constants.
JsonObject sampler_of(const Texture& texture, bool has_mipmaps) {
    constexpr std::array wraps{10497, 33071, 33648};
    constexpr int nearest = 9728, linear = 9729, trilinear = 9987;
    JsonObject sampler;
    sampler.set("magFilter", texture.pixelated ? nearest : linear)
        .set("minFilter", has_mipmaps ? trilinear : linear);
    return sampler.set("wrapS", wraps[size_t(texture.wrap_u)]).set("wrapT", wraps[size_t(texture.wrap_v)]);
}

// An array in which equal objects are one.
struct JsonSet {
    size_t add(const JsonObject& item) {
        const auto [entry, is_new] = indices.try_emplace(item.members(), items.size());
        if (is_new) items.push_back(item);
        return entry->second;
    }

    std::vector<JsonObject> items;
    std::map<std::string, size_t> indices;
};

class MaterialWriter {
public:
    MaterialWriter(const AnimatedPaths& animated, Pictures& pictures, GlbFile& file, Warnings& warnings)
        : animated_(animated), pictures_(pictures), file_(file), warnings_(warnings) {}

    JsonObject write(const Material& m, size_t index) {
        index_ = index;
        JsonObject json, pbr, extensions;
        json.set_if_any("name", m.name).set_unless("doubleSided", m.double_sided, false);
        if (m.alpha_mode == AlphaMode::blend) json.set("alphaMode", "BLEND");
        if (m.alpha_mode == AlphaMode::mask) json.set("alphaMode", "MASK").set("alphaCutoff", m.alpha_cutoff);
        set_base_color(m, pbr);
        set_metal_and_roughness(m, pbr);
        json.set("pbrMetallicRoughness", pbr);
        json.set_if_any("normalTexture", normal_map(m.normal_texture, m.normal_scale));
        if (JsonObject occlusion = info(m.occlusion_texture); !occlusion.empty())
            json.set("occlusionTexture", occlusion.set_unless("strength", m.occlusion_strength, 1));
        set_emission(m, json, extensions);
        add_layers(m, extensions);
        if (m.unlit) file_.extend(extensions, "KHR_materials_unlit", {});
        return json.set_if_any("extensions", extensions);
    }

    JsonSet textures, samplers;

private:
    [[nodiscard]] bool is_animated(std::string_view key) const {
        return animated_.pass(Subject::material, index_, key);
    }

    void extend(JsonObject& extensions, std::string_view name, const JsonObject& extension) {
        if (!extension.empty() || is_animated(name)) file_.extend(extensions, name, extension);
    }

    JsonObject transform_of(const glm::mat3x2& map) {
        const UvTransformParts parts = take_apart(map);
        if (distance(map[1], put_together(parts)[1]) > 1e-4f * length(map[1]))
            warnings_.emplace("glTF cannot shear a texture; the shear is left out");
        JsonObject json;
        json.set_unless("offset", map[2], Vec2f(0)).set_unless("rotation", float(parts.rotation), 0);
        return json.set_unless("scale", Vec2f(parts.scale), Vec2f(1));
    }

    // Empty if there is no picture.
    JsonObject info(const Texture& texture, std::optional<size_t> picture) {
        if (!picture) return {};
        JsonObject json, extensions;
        const size_t sampler = samplers.add(sampler_of(texture, texture.image != pictures_.unmipped));
        json.set("index", textures.add(JsonObject().set("source", *picture).set("sampler", sampler)));
        extend(extensions, "KHR_texture_transform", transform_of(texture.uv_transform));
        return json.set_unless("texCoord", texture.uv_set, 0).set_if_any("extensions", extensions);
    }

    JsonObject info(const Map& map) {
        return map ? info(*map, pictures_.add(recipe_of(map->image))) : JsonObject();
    }

    JsonObject normal_map(const Map& map, float scale) {
        JsonObject json = map ? info(*map, pictures_.add_normal_map(map->image)) : JsonObject();
        return json.empty() ? json : json.set_unless("scale", scale, 1);
    }

    // For two maps that glTF wants in one picture.
    JsonObject packed_info(const Material& m, const Map& first, const Map& second, const Recipe& recipe) {
        if (!first && !second) return {};
        if (first && second && !same_placement(*first, *second)) {
            warnings_.insert(fmt::format(
                "material '{}': glTF packs two of its textures into one, so both now lie as the first does",
                m.name));
        }
        return info(first ? *first : *second, pictures_.add(recipe));
    }

    void set_base_color(const Material& m, JsonObject& pbr) {
        const bool opaque = m.alpha_mode == AlphaMode::opaque;
        Recipe recipe = m.color_texture ? recipe_of(m.color_texture->image) : Recipe();
        // glTF would take any alpha in the colour's image for the material's.
        const DecodedImage* colors = m.color_texture && !opaque && !m.alpha_texture
                                         ? pictures_.decoded(m.color_texture->image)
                                         : nullptr;
        if ((m.alpha_texture && !opaque) || (colors != nullptr && colors->has_alpha))
            recipe[alpha] = pictures_.alpha_of(m);
        pbr.set("baseColorFactor", clamp(Vec4f(m.color, m.alpha), 0.f, 1.f));
        pbr.set_if_any("baseColorTexture",
                       packed_info(m, m.color_texture, opaque ? Map() : m.alpha_texture, recipe));
    }

    void set_metal_and_roughness(const Material& m, JsonObject& pbr) {
        const Map metal = m.metallic > 0 ? m.metallic_texture : Map();
        const Map& rough = m.glossiness_texture ? m.glossiness_texture : m.roughness_texture;
        Recipe recipe;
        if (rough) recipe[green] = {rough->image, green};
        if (metal) recipe[blue] = {metal->image, blue};
        if (rough && (metal ? metal->image == rough->image : m.metallic == 0))
            recipe = recipe_of(rough->image);
        if (m.glossiness_texture) recipe[green] = {rough->image, alpha, m.roughness - 1, 1};
        const JsonObject texture = packed_info(m, rough, metal, recipe);
        const bool baked = m.glossiness_texture && !texture.empty();
        pbr.set("metallicFactor", m.metallic).set("roughnessFactor", baked ? 1 : m.roughness);
        pbr.set_if_any("metallicRoughnessTexture", texture);
    }

    void set_emission(const Material& m, JsonObject& json, JsonObject& extensions) {
        const JsonObject texture = info(m.emission_texture);
        if (m.emission_texture && texture.empty()) return;  // Or all of it would glow.
        const float strength = std::max(largest(m.emission), 1.f);
        json.set_unless("emissiveFactor", m.emission / strength, Vec3f(0))
            .set_if_any("emissiveTexture", texture);
        if (strength != 1 || is_animated("emissiveFactor") || is_animated("emissiveStrength"))
            file_.extend(extensions, "KHR_materials_emissive_strength",
                         JsonObject().set("emissiveStrength", strength));
    }

    // A file must spell out a volume: glTF's thickness says whether it is one, and its distance is infinite.
    void set_volume(const Material& m, JsonObject& volume) {
        constexpr float token_thickness = 1e-9f;
        volume.set("thicknessFactor", m.solid ? std::max(m.thickness, token_thickness) : 0);
        if (m.attenuation_color != Vec3f(1) || is_animated("attenuation"))
            volume.set("attenuationColor", m.attenuation_color)
                .set("attenuationDistance", m.attenuation_distance);
    }

    void add_layers(const Material& m, JsonObject& extensions) {
        constexpr std::string_view volume = "KHR_materials_volume";
        std::map<std::string_view, JsonObject> layers;
        for (const MaterialValue& value : material_values) {
            const auto& [holder, key] = value.gltf;
            if (!value.gltf.is_in_extension()) continue;
            JsonObject& layer = layers[holder];
            if (holder != volume && key.find('/') == std::string_view::npos && !value.is_default(m))
                value.in(m, [&](const auto& held) { layer.set(value.gltf.key, held); });
        }
        set_volume(m, layers[volume]);
        if (!m.solid && !is_animated(volume)) layers.erase(volume), layers.erase("KHR_materials_dispersion");
        for (const MaterialTexture& texture : material_textures) {
            const auto layer = layers.find(texture.gltf.holder);
            if (layer == layers.end()) continue;
            const Map& map = m.*texture.member;
            layer->second.set_if_any(texture.gltf.key,
                                     texture.strength ? normal_map(map, m.*texture.strength) : info(map));
        }
        for (const auto& [name, layer] : layers) extend(extensions, name, layer);
    }

    const AnimatedPaths& animated_;
    size_t index_ = 0;  // Of the material being written.
    Pictures& pictures_;
    GlbFile& file_;
    Warnings& warnings_;
};

}  // namespace

void add_materials(const Scene& scene, const AnimatedPaths& animated, Pictures& pictures, GlbFile& file,
                   JsonObject& root, Warnings& warnings) {
    MaterialWriter writer(animated, pictures, file, warnings);
    std::vector<JsonObject> materials, images;
    materials.reserve(scene.materials.size());
    for (const Material& material : scene.materials)
        materials.push_back(writer.write(material, materials.size()));
    for (const Picture& picture : pictures.all()) {
        JsonObject& image = images.emplace_back();
        image.set("bufferView", file.add_view(picture.bytes));
        image.set("mimeType", picture.jpeg ? "image/jpeg" : "image/png");
    }
    root.set_if_any("materials", materials).set_if_any("textures", writer.textures.items);
    root.set_if_any("samplers", writer.samplers.items).set_if_any("images", images);
}

}  // namespace halation::writing
