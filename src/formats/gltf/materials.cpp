#include "formats/gltf/materials.h"

#include <fmt/format.h>

#include <cmath>

#include "formats/gltf/uri.h"

namespace halation::gltf {
namespace {

// OpenGL's constants.
constexpr uint64_t gl_nearest = 9728;
constexpr uint64_t gl_repeat = 10497;
constexpr uint64_t gl_clamp_to_edge = 33071;
constexpr uint64_t gl_mirrored_repeat = 33648;

Wrap read_wrap(const Json& json, const Document& document) {
    const uint64_t code = json.integer_or(gl_repeat);
    if (code == gl_clamp_to_edge) return Wrap::clamp;
    if (code == gl_mirrored_repeat) return Wrap::mirror;
    if (code != gl_repeat)
        document.warn(json, fmt::format("{} is not a wrap mode; the texture repeats", code));
    return Wrap::repeat;
}

AlphaMode read_alpha_mode(const Json& json) {
    const std::string_view name = json.text_or("OPAQUE");
    if (name == "OPAQUE") return AlphaMode::opaque;
    if (name == "MASK") return AlphaMode::mask;
    if (name == "BLEND") return AlphaMode::blend;
    json.fail(fmt::format("must be OPAQUE, MASK or BLEND, not \"{:.20}\"", name));
}

// KHR_texture_transform: scale, rotate, then offset. The turn is counter-clockwise with v pointing down.
glm::mat3x2 read_uv_transform(const Json& json) {
    const Vec2d scale = json["scale"].numbers_or(Vec2d(1));
    const double angle = json["rotation"].number_or(0);
    return glm::dmat3x2(scale.x * Vec2d(std::cos(angle), -std::sin(angle)),
                        scale.y * Vec2d(std::sin(angle), std::cos(angle)),
                        json["offset"].numbers_or(Vec2d(0)));
}

uint32_t read_uv_set(const Json& json) {
    const uint64_t set = json.integer_or(0);
    if (set >= max_uv_sets) json.fail(fmt::format("must be below {}, not {}", max_uv_sets, set));
    return uint32_t(set);
}

void read_factors(const Json& json, const Document& document, Material& material) {
    const auto factor = [&](const Json& number, double absent, double high) {
        return float(document.clamp(number, number.number_or(absent), 0, high));
    };
    const Json pbr = json["pbrMetallicRoughness"];
    const Vec4d base_color = document.color(pbr["baseColorFactor"], Vec4d(1), 1);
    material.color = Vec3d(base_color);
    material.alpha = float(base_color.a);
    material.metallic = factor(pbr["metallicFactor"], 1, 1);
    material.roughness = factor(pbr["roughnessFactor"], 1, 1);
    material.normal_scale = float(json["normalTexture"]["scale"].number_or(1));
    material.occlusion_strength = factor(json["occlusionTexture"]["strength"], 1, 1);
    material.alpha_cutoff = factor(json["alphaCutoff"], 0.5, unbounded);

    const Json specular = json["extensions"]["KHR_materials_specular"];
    material.specular = factor(specular["specularFactor"], 1, 1);
    material.specular_color = document.color(specular["specularColorFactor"], Vec3d(1), unbounded);
    material.ior = factor(json["extensions"]["KHR_materials_ior"]["ior"], 1.5, unbounded);
    const Json sheen = json["extensions"]["KHR_materials_sheen"];
    material.sheen_color = document.color(sheen["sheenColorFactor"], Vec3d(0), 1);
    material.sheen_roughness = factor(sheen["sheenRoughnessFactor"], 0, 1);

    material.transmission =
        factor(json["extensions"]["KHR_materials_transmission"]["transmissionFactor"], 0, 1);
    // Ray tracers find the thickness from the mesh, so all that matters is whether there is any.
    const Json volume = json["extensions"]["KHR_materials_volume"];
    material.solid = factor(volume["thicknessFactor"], 0, unbounded) > 0;
    if (const Json distance = volume["attenuationDistance"]) {
        material.attenuation_color = document.color(volume["attenuationColor"], Vec3d(1), 1);
        material.attenuation_distance = factor(distance, 1, unbounded);
    }

    // Before there was an extension for it, exporters put the strength into the factor.
    const Vec3d emission = document.color(json["emissiveFactor"], Vec3d(0), unbounded);
    const double strength =
        factor(json["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"], 1, unbounded);
    material.emission = glm::min(emission * strength, unbounded);
}

}  // namespace

Materials::Materials(Document& document, Buffers& buffers)
    : document_(document),
      buffers_(buffers),
      materials_(document.root()["materials"]),
      images_(document.root()["images"]),
      textures_(document.root()["textures"]),
      samplers_(document.root()["samplers"]) {}

uint32_t Materials::get(const Json& reference, bool has_vertex_colors) {
    if (reference)
        return materials_.get(reference, [&](const Json& json) { return add(read_material(json)); });
    std::optional<uint32_t>& index = has_vertex_colors ? white_ : grey_;
    if (!index) {
        Material plastic;
        if (has_vertex_colors) plastic.color = Vec3f(1);
        index = add(std::move(plastic));
    }
    return *index;
}

uint32_t Materials::add(Material material) {
    std::vector<Material>& materials = document_.source().scene.materials;
    materials.push_back(std::move(material));
    return uint32_t(materials.size() - 1);
}

Material Materials::read_material(const Json& json) {
    document_.warn_of_unread_extensions(json);
    Material material;
    material.name = json["name"].text_or("");
    material.alpha_mode = read_alpha_mode(json["alphaMode"]);
    material.double_sided = json["doubleSided"].is_true();
    material.unlit = bool(json["extensions"]["KHR_materials_unlit"]);
    read_factors(json, document_, material);
    read_textures(json, material);
    return material;
}

void Materials::read_textures(const Json& json, Material& material) {
    const Json pbr = json["pbrMetallicRoughness"];
    material.color_texture = read_texture(pbr["baseColorTexture"]);
    if (material.alpha_mode != AlphaMode::opaque) material.alpha_texture = material.color_texture;
    material.metallic_texture = read_texture(pbr["metallicRoughnessTexture"]);
    material.roughness_texture = material.metallic_texture;
    material.occlusion_texture = read_texture(json["occlusionTexture"]);
    material.normal_texture = read_texture(json["normalTexture"]);
    material.emission_texture = read_texture(json["emissiveTexture"]);
    const Json specular = json["extensions"]["KHR_materials_specular"];
    material.transmission_texture =
        read_texture(json["extensions"]["KHR_materials_transmission"]["transmissionTexture"]);
    material.specular_texture = read_texture(specular["specularTexture"]);
    material.specular_color_texture = read_texture(specular["specularColorTexture"]);
    const Json sheen = json["extensions"]["KHR_materials_sheen"];
    material.sheen_color_texture = read_texture(sheen["sheenColorTexture"]);
    material.sheen_roughness_texture = read_texture(sheen["sheenRoughnessTexture"]);
}

std::optional<Texture> Materials::read_texture(const Json& info) {
    if (!info) return std::nullopt;
    const Json& json = textures_[info["index"]];
    if (!json["source"]) {
        const auto extensions = json["extensions"].keys();
        document_.warn(json, extensions.empty() ? "has no image, and is left out"
                                                : fmt::format("is left out, as its only image needs {}",
                                                              extensions.front()));
        return std::nullopt;
    }
    const auto image = images_.get(json["source"], [&](const Json& item) { return read_image(item); });
    if (!image) return std::nullopt;

    const Json transform = info["extensions"]["KHR_texture_transform"];
    Texture texture{.image = *image,
                    .uv_set = read_uv_set(transform["texCoord"] ? transform["texCoord"] : info["texCoord"]),
                    .uv_transform = read_uv_transform(transform)};
    if (const Json reference = json["sampler"]) {
        const Json& sampler = samplers_[reference];
        texture.wrap_u = read_wrap(sampler["wrapS"], document_);
        texture.wrap_v = read_wrap(sampler["wrapT"], document_);
        texture.pixelated = sampler["magFilter"].integer_or(0) == gl_nearest;
    }
    return texture;
}

std::optional<uint32_t> Materials::read_image(const Json& image) {
    Source& source = document_.source();
    const Json uri = image["uri"];
    std::vector<std::byte> bytes;
    if (const Json view = image["bufferView"]) {
        const Bytes stored = buffers_.view(view).bytes;
        document_.spend(stored.size(), image);
        bytes.assign(stored.begin(), stored.end());
    } else if (!uri) {
        document_.warn(image, "has neither a uri nor a bufferView, and is left out");
        return std::nullopt;
    } else if (is_data_uri(uri)) {
        bytes = read_data_uri(uri);
    } else {
        return source.add_image(percent_decoded(uri.text()), source.file().parent_path());
    }
    source.scene.images.push_back({image.place(), std::move(bytes)});
    return uint32_t(source.scene.images.size() - 1);
}

}  // namespace halation::gltf
