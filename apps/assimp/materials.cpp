// Turns assimp's materials, which are mostly Phong's, into metallic-roughness ones.
#include <assimp/commonMetaData.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/files.h"
#include "formats/mesh_builder.h"
#include "formats/phong.h"
#include "image/file_types.h"
#include "import.h"
#include "parent.h"

namespace halation::assimp {
namespace {

// The last three parameters are what an AI_MATKEY macro expands to.
std::optional<float> number(const aiMaterial& from, const char* key, unsigned type, unsigned index) {
    float value = 0;
    if (from.Get(key, type, index, value) != AI_SUCCESS || !std::isfinite(value)) return std::nullopt;
    return value;
}

std::optional<Vec3f> color(const aiMaterial& from, const char* key, unsigned type, unsigned index) {
    aiColor3D value;
    if (from.Get(key, type, index, value) != AI_SUCCESS || !std::isfinite(value.r + value.g + value.b))
        return std::nullopt;
    return max(Vec3f(value.r, value.g, value.b), 0.f);
}

using phong::saturate;

Wrap wrap_of(aiTextureMapMode mode) {
    if (mode == aiTextureMapMode_Mirror) return Wrap::mirror;
    return mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal ? Wrap::clamp : Wrap::repeat;
}

// assimp turns, scales and then shifts coordinates whose v runs up the image.
glm::mat3x2 uv_transform_of(const aiUVTransform& from) {
    const float c = std::cos(from.mRotation), s = std::sin(from.mRotation);
    const Vec2f scale(from.mScaling.x, from.mScaling.y), shift(from.mTranslation.x, from.mTranslation.y);
    if (!std::isfinite(c + scale.x + scale.y + shift.x + shift.y) || scale == Vec2f(0)) return glm::mat3x2(1);
    const glm::mat3 upward(Vec3f(scale.x * Vec2f(c, s), 0), Vec3f(scale.y * Vec2f(-s, c), 0),
                           Vec3f(shift, 1));
    const glm::mat3 flip(1, 0, 0, 0, -1, 0, 0, 1, 1);
    return glm::mat3x2(flip * upward * flip);
}

std::vector<std::byte> bytes_of(const aiTexture& embedded) {
    const auto copy = [](std::span<const std::byte> bytes) {
        return std::vector(bytes.begin(), bytes.end());
    };
    const bool is_file = embedded.mHeight == 0;
    if (is_file) return copy({reinterpret_cast<const std::byte*>(embedded.pcData), embedded.mWidth});
    ColorImage image(int(embedded.mWidth), int(embedded.mHeight));
    std::ranges::transform(std::span(embedded.pcData, image.pixels.size()), image.pixels.begin(),
                           [](const aiTexel& t) { return Rgba8{t.r, t.g, t.b, t.a}; });
    const std::string png = encode_png(image);
    return copy(std::as_bytes(std::span(png)));
}

// The file that one of assimp's names for a texture stands for.
std::string file_of(std::string name, std::string_view extension) {
    if (extension == ".blend" && name.starts_with("//")) return name.substr(2);  // The model's own folder.
    if (extension == ".x3d") return name.substr(0, name.find('"'));  // The first of several to choose from.
    return name;
}

void set_colors(const aiMaterial& from, Material& material) {
    // In these formats a texture takes the colour's place, even one that is lost.
    const auto base = color(from, AI_MATKEY_BASE_COLOR);
    const auto diffuse = base ? base : color(from, AI_MATKEY_COLOR_DIFFUSE);
    const bool black_for_lost_map = diffuse == Vec3f(0) && from.GetTextureCount(aiTextureType_DIFFUSE) > 0;
    if (material.color_texture) {
        material.color = Vec3f(1);
    } else if (diffuse && !black_for_lost_map) {
        material.color = min(*diffuse, 1.f);
    }
    const bool lost_map = from.GetTextureCount(aiTextureType_EMISSIVE) > 0 && !material.emission_texture;
    if (!lost_map) material.emission = color(from, AI_MATKEY_COLOR_EMISSIVE).value_or(Vec3f(0));
    if (material.emission_texture && material.emission == Vec3f(0)) material.emission = Vec3f(1);
}

void set_highlight(const aiMaterial& from, Material& material) {
    if (const auto exponent = number(from, AI_MATKEY_SHININESS); exponent > 0)
        material.roughness = phong::roughness_for(*exponent);
    if (const auto tint = color(from, AI_MATKEY_COLOR_SPECULAR)) {
        const float strength = number(from, AI_MATKEY_SHININESS_STRENGTH).value_or(1);
        material.specular = phong::specular_for(strength * *tint);
    }
    const auto roughness = number(from, AI_MATKEY_ROUGHNESS_FACTOR),
               metallic = number(from, AI_MATKEY_METALLIC_FACTOR);
    // Without metalness beside it, a roughness is only assimp's own guess from the exponent.
    if (roughness && metallic) material.roughness = saturate(*roughness);
    if (material.roughness_texture) material.roughness = 1;
    material.metallic = material.metallic_texture ? 1 : saturate(metallic.value_or(0));
}

bool is_fbx_from_blender(const aiScene& scene) {
    aiString program;
    return scene.mMetaData != nullptr && scene.mMetaData->Get(AI_METADATA_SOURCE_GENERATOR, program) &&
           text_of(program).starts_with("Blender (stable FBX IO)");
}

// Blender keeps metalness in FBX's reflection factor, and writes an exponent of 100 (1 - roughness)^2.
void set_blenders_highlight(const aiMaterial& from, Material& material) {
    if (const auto exponent = number(from, AI_MATKEY_SHININESS); exponent >= 0)
        material.roughness = saturate(1 - std::sqrt(*exponent) / 10);
    if (material.roughness_texture) material.roughness = 1;
    material.metallic =
        material.metallic_texture ? 1 : saturate(number(from, AI_MATKEY_REFLECTIVITY).value_or(0));
}

void set_alpha(const aiMaterial& from, Material& material) {
    material.alpha = saturate(number(from, AI_MATKEY_OPACITY).value_or(1));
    int flags = 0;
    from.Get(AI_MATKEY_TEXFLAGS_DIFFUSE(0), flags);
    if (!material.alpha_texture && (flags & aiTextureFlags_UseAlpha) != 0)
        material.alpha_texture = material.color_texture;
    if (material.alpha_texture) {
        material.alpha_from_grey =
            !material.color_texture || material.color_texture->image != material.alpha_texture->image;
        if (material.alpha == 0) material.alpha = 1;
    }
    if (material.alpha < 1 || material.alpha_texture) material.alpha_mode = AlphaMode::blend;
}

}  // namespace

std::optional<uint32_t> Materials::add_image(const std::string& reference) {
    const auto [entry, is_new] = images_.try_emplace(reference);
    if (!is_new) return entry->second;
    std::vector<EncodedImage>& images = source_.scene.images;
    if (const aiTexture* embedded = from_.GetEmbeddedTexture(reference.c_str())) {
        images.push_back({reference, bytes_of(*embedded)});
    } else if (reference.starts_with("Procedural,") || reference.starts_with("$texture_dummy")) {
        source_.warn("a texture is left out: the model names no image for it");
        return std::nullopt;
    } else if (const Message answer =
                   ask(Topic::want_image, file_of(reference, extension_of(source_.file())));
               answer.topic == Topic::content) {
        images.push_back({reference, {answer.bytes.begin(), answer.bytes.end()}});
    } else {
        source_.warn(fmt::format("a texture is left out: {}", answer.text()));
        return std::nullopt;
    }
    return entry->second = uint32_t(images.size() - 1);
}

// The first that the material has of these types.
std::optional<Texture> Materials::texture(const aiMaterial& from, std::initializer_list<aiTextureType> types,
                                          const Mesh& mesh) {
    const auto* type =
        std::ranges::find_if(types, [&](aiTextureType t) { return from.GetTextureCount(t) > 0; });
    aiString reference;
    unsigned uv_set = 0;
    std::array<aiTextureMapMode, 3> modes{};
    if (type == types.end() ||
        from.GetTexture(*type, 0, &reference, nullptr, &uv_set, nullptr, nullptr, modes.data()) !=
            AI_SUCCESS ||
        reference.length == 0)
        return std::nullopt;
    const std::optional<uint32_t> image = add_image(text_of(reference));
    if (!image) return std::nullopt;
    if (mesh.uv_sets.empty()) {
        source_.warn(
            fmt::format("texture {} is left out: a mesh has no texture coordinates", text_of(reference)));
        return std::nullopt;
    }
    if (from.GetTextureCount(*type) > 1) source_.warn("where textures are layered, only the first is drawn");
    aiUVTransform transform;
    from.Get(AI_MATKEY_UVTRANSFORM(*type, 0), transform);
    return Texture{.image = *image,
                   .uv_set = uv_set < mesh.uv_sets.size() ? uv_set : 0,
                   .uv_transform = uv_transform_of(transform),
                   .wrap_u = wrap_of(modes[0]),
                   .wrap_v = wrap_of(modes[1])};
}

Material Materials::convert(const aiMaterial& from, const Mesh& mesh) {
    Material material = default_material(mesh);
    material.color_texture = texture(from, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}, mesh);
    const std::string name = text_of(from.GetName());
    if (name == AI_DEFAULT_MATERIAL_NAME && !material.color_texture) return material;
    material.name = name;
    material.alpha_mode = AlphaMode::opaque;
    material.alpha_texture = texture(from, {aiTextureType_OPACITY}, mesh);
    material.emission_texture = texture(from, {aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE}, mesh);
    material.metallic_texture = texture(from, {aiTextureType_METALNESS}, mesh);
    const bool from_blender = is_fbx_from_blender(from_);
    material.roughness_texture =
        texture(from, {from_blender ? aiTextureType_SHININESS : aiTextureType_DIFFUSE_ROUGHNESS}, mesh);
    material.occlusion_texture = texture(from, {aiTextureType_AMBIENT_OCCLUSION}, mesh);
    // Many a "bump map" is a normal map. The writer turns those that are not into one.
    material.normal_texture =
        texture(from, {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT}, mesh);
    if (from.GetTextureCount(aiTextureType_SPECULAR) > 0) source_.warn("specular maps are left out");
    if (from.GetTextureCount(aiTextureType_DISPLACEMENT) > 0) source_.warn("displacement maps are left out");
    set_colors(from, material);
    // The older formats were made for OpenGL's fixed lighting, where the texture multiplies the glow too.
    const bool adds_glow = is_one_of(extension_of(source_.file()), {".dae", ".fbx", ".zae"});
    if (!adds_glow && !material.emission_texture && material.emission != Vec3f(0))
        material.emission_texture = material.color_texture;
    (from_blender ? set_blenders_highlight : set_highlight)(from, material);
    set_alpha(from, material);
    return material;
}

uint32_t Materials::index_of(unsigned original, const Mesh& mesh) {
    std::vector<Material>& materials = source_.scene.materials;
    const auto [entry, is_new] = indices_.try_emplace({original, mesh.uv_sets.size(), mesh.colors.empty()},
                                                      uint32_t(materials.size()));
    if (is_new)
        materials.push_back(original < from_.mNumMaterials ? convert(*from_.mMaterials[original], mesh)
                                                           : default_material(mesh));
    return entry->second;
}

}  // namespace halation::assimp
