#include "formats/gltf/materials.h"

#include <fmt/format.h>

namespace halation::gltf {
namespace {

AlphaMode read_alpha_mode(const Json& json) {
    const std::string_view name = json.text_or("OPAQUE");
    if (name == "OPAQUE") return AlphaMode::opaque;
    if (name == "MASK") return AlphaMode::mask;
    if (name == "BLEND") return AlphaMode::blend;
    json.fail(fmt::format("must be OPAQUE, MASK or BLEND, not \"{:.20}\"", name));
}

// One function for each layer. An absent extension reads as its defaults, which change nothing.
class MaterialReader {
public:
    MaterialReader(const Document& document, Textures& textures) : document_(document), textures_(textures) {}

    Material read(const Json& json) && {
        const Json extensions = json["extensions"];
        read_surface(json);
        if (const Json older = extensions["KHR_materials_pbrSpecularGlossiness"]) {
            read_specular_glossiness(older);
        } else {
            read_metallic_roughness(json["pbrMetallicRoughness"]);
            read_specular(extensions["KHR_materials_specular"]);
            material_.ior = factor(extensions["KHR_materials_ior"]["ior"], 1.5, unbounded);
        }
        read_emission(json);
        read_glass(extensions);
        read_sheen(extensions["KHR_materials_sheen"]);
        read_clearcoat(extensions["KHR_materials_clearcoat"]);
        read_anisotropy(extensions["KHR_materials_anisotropy"]);
        read_iridescence(extensions["KHR_materials_iridescence"]);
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

    void read_specular(const Json& json) {
        material_.specular = factor(json["specularFactor"], 1);
        material_.specular_texture = textures_.read(json["specularTexture"]);
        material_.specular_color = document_.color(json["specularColorFactor"], Vec3d(1), unbounded);
        material_.specular_color_texture = textures_.read(json["specularColorTexture"]);
    }

    void read_emission(const Json& json) {
        // Before there was an extension for it, exporters put the strength into the factor.
        const Vec3d color = document_.color(json["emissiveFactor"], Vec3d(0), unbounded);
        const double strength =
            factor(json["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"], 1, unbounded);
        material_.emission = glm::min(color * strength, unbounded);
        material_.emission_texture = textures_.read(json["emissiveTexture"]);
    }

    void read_glass(const Json& extensions) {
        const Json transmission = extensions["KHR_materials_transmission"];
        material_.transmission = factor(transmission["transmissionFactor"], 0);
        material_.transmission_texture = textures_.read(transmission["transmissionTexture"]);

        const Json volume = extensions["KHR_materials_volume"];
        material_.thickness = factor(volume["thicknessFactor"], 0, unbounded);
        material_.thickness_texture = textures_.read(volume["thicknessTexture"]);
        material_.solid = material_.thickness > 0;
        if (const Json distance = volume["attenuationDistance"]) {
            material_.attenuation_color = document_.color(volume["attenuationColor"], Vec3d(1), 1);
            material_.attenuation_distance = factor(distance, 1, unbounded);
        }
        material_.dispersion = factor(extensions["KHR_materials_dispersion"]["dispersion"], 0, unbounded);
    }

    void read_sheen(const Json& json) {
        material_.sheen_color = document_.color(json["sheenColorFactor"], Vec3d(0), 1);
        material_.sheen_color_texture = textures_.read(json["sheenColorTexture"]);
        material_.sheen_roughness = factor(json["sheenRoughnessFactor"], 0);
        material_.sheen_roughness_texture = textures_.read(json["sheenRoughnessTexture"]);
    }

    void read_clearcoat(const Json& json) {
        material_.clearcoat = factor(json["clearcoatFactor"], 0);
        material_.clearcoat_texture = textures_.read(json["clearcoatTexture"]);
        material_.clearcoat_roughness = factor(json["clearcoatRoughnessFactor"], 0);
        material_.clearcoat_roughness_texture = textures_.read(json["clearcoatRoughnessTexture"]);
        material_.clearcoat_normal_texture = textures_.read(json["clearcoatNormalTexture"]);
        material_.clearcoat_normal_scale = float(json["clearcoatNormalTexture"]["scale"].number_or(1));
    }

    void read_anisotropy(const Json& json) {
        material_.anisotropy = factor(json["anisotropyStrength"], 0);
        material_.anisotropy_rotation = float(json["anisotropyRotation"].number_or(0));
        material_.anisotropy_texture = textures_.read(json["anisotropyTexture"]);
    }

    void read_iridescence(const Json& json) {
        const Json ior = json["iridescenceIor"];
        material_.iridescence = factor(json["iridescenceFactor"], 0);
        material_.iridescence_texture = textures_.read(json["iridescenceTexture"]);
        material_.iridescence_ior = float(document_.clamp(ior, ior.number_or(1.3), 1, unbounded));
        material_.iridescence_min_thickness = factor(json["iridescenceThicknessMinimum"], 100, unbounded);
        material_.iridescence_max_thickness = factor(json["iridescenceThicknessMaximum"], 400, unbounded);
        material_.iridescence_thickness_texture = textures_.read(json["iridescenceThicknessTexture"]);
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
