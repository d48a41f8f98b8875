#include "stage/materials.h"

#include <halation/error.h>

#include <fmt/format.h>
#include <glm/exponential.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "core/parallel.h"
#include "image/codecs.h"
#include "stage/lobe_tables.h"

namespace halation {
namespace {

struct ImageUse {
    bool color = false, data = false;
    bool alpha = false;  // As data, but only if it is not opaque.
};

enum Channel : uint8_t { red, green, blue, alpha };

// A material's textures, without those that could not change the picture.
struct TextureSlots {
    std::vector<std::pair<const Texture*, ColorSlot>> colors;
    std::vector<std::tuple<const Texture*, ScalarSlot, Channel>> scalars;
    const Texture* normal = nullptr;
    const Texture* opacity = nullptr;

    explicit TextureSlots(const Material& m) {
        const auto color = [&](const std::optional<Texture>& texture, ColorSlot slot, const Vec3f& factor) {
            if (texture && factor != Vec3f(0)) colors.emplace_back(&*texture, slot);
        };
        const auto scalar = [&](const std::optional<Texture>& texture, ScalarSlot slot, Channel channel,
                                float factor) {
            if (texture && factor != 0) scalars.emplace_back(&*texture, slot, channel);
        };
        color(m.color_texture, base_color, m.color);
        if (m.alpha_texture && m.alpha_mode != AlphaMode::opaque) opacity = &*m.alpha_texture;
        if (m.unlit) return;
        if (m.normal_texture) normal = &*m.normal_texture;
        color(m.emission_texture, emission, m.emission);
        color(m.specular_color_texture, plastic_f0, m.specular_color);
        color(m.sheen_color_texture, sheen_color, m.sheen_color);
        scalar(m.roughness_texture, roughness, green, m.roughness);
        scalar(m.metallic_texture, metallic, blue, m.metallic);
        scalar(m.occlusion_texture, occlusion, red, m.occlusion_strength);
        scalar(m.transmission_texture, transmission, red, m.transmission);
        scalar(m.specular_texture, specular, alpha, m.specular);
        scalar(m.sheen_roughness_texture, sheen_roughness, alpha, m.sheen_roughness);
    }
};

void note_uses(const Material& material, std::vector<ImageUse>& uses) {
    const TextureSlots slots(material);
    for (const auto& [texture, slot] : slots.colors) uses[texture->image].color = true;
    for (const auto& [texture, slot, channel] : slots.scalars) uses[texture->image].data = true;
    if (slots.normal) uses[slots.normal->image].data = true;
    if (slots.opacity) {
        uses[slots.opacity->image].alpha = true;
        uses[slots.opacity->image].data |= material.alpha_from_grey;
    }
}

StageImage decode(const EncodedImage& encoded, ImageUse use) {
    const auto [image, stores_alpha] = decode_image(encoded.bytes);
    const auto is_grey = [](Rgba8 p) { return std::abs(p.r - p.g) < 16 && std::abs(p.b - p.g) < 16; };
    StageImage staged;
    staged.stores_alpha = stores_alpha;
    staged.opaque = !stores_alpha || std::ranges::all_of(image.pixels, [](Rgba8 p) { return p.a == 255; });
    staged.grey = use.data && std::ranges::all_of(image.pixels, is_grey);
    if (use.color) staged.color = make_mipmap(image, TexelFormat::color);
    if (use.data || (use.alpha && !staged.opaque)) staged.data = make_mipmap(image, TexelFormat::data);
    return staged;
}

std::vector<StageImage> decode_all(const Scene& scene, const std::vector<ImageUse>& uses,
                                   std::set<std::string>& warnings) {
    std::vector<size_t> largest_first(uses.size());
    std::iota(largest_first.begin(), largest_first.end(), 0);
    std::ranges::sort(largest_first, std::greater(), [&](size_t i) { return scene.images[i].bytes.size(); });

    std::vector<StageImage> images(uses.size());
    std::vector<std::string> failures(uses.size());
    parallel_for(uses.size(), [&](size_t turn) {
        const size_t i = largest_first[turn];
        try {
            if (uses[i].color || uses[i].data || uses[i].alpha) images[i] = decode(scene.images[i], uses[i]);
        } catch (const Error& error) {
            failures[i] = fmt::format("texture {} is left out: {}", scene.images[i].name, error.what());
        }
    });
    for (const std::string& failure : failures) {
        if (!failure.empty()) warnings.insert(failure);
    }
    return images;
}

bool same_placement(const Map& a, const Map& b) {
    return a.levels->width == b.levels->width && a.levels->height == b.levels->height &&
           a.uv_slot == b.uv_slot && a.to_u == b.to_u && a.to_v == b.to_v && a.wrap_u == b.wrap_u &&
           a.wrap_v == b.wrap_v && a.pixelated == b.pixelated;
}

// Turns the textures of one material, on one mesh, into maps.
struct MapMaker {
    const Material& material;
    const Mesh& mesh;
    const VertexPlan& plan;
    const std::vector<StageImage>& images;
    std::set<std::string>& warnings;
    std::vector<Map> made;

    Map leave_out(std::string_view cause) {
        warnings.insert(fmt::format("material '{}': a texture is left out: {}", material.name, cause));
        return {};
    }

    Map operator()(const Texture* texture, TexelFormat format) {
        const StageImage& image = images[texture->image];
        const auto& mipmap = format == TexelFormat::color ? image.color : image.data;
        if (!mipmap) return {};
        const auto slot = std::ranges::find(plan.uv_sets, texture->uv_set);
        if (slot == plan.uv_sets.end())
            return leave_out("a material can use only two sets of texture coordinates");
        if (!has_uv_set(mesh, texture->uv_set)) return leave_out("a mesh lacks its texture coordinates");

        const auto rows = transpose(texture->uv_transform);
        Map map{mipmap->texels.data(),
                mipmap->levels.data(),
                int(mipmap->levels.size()),
                int(slot - plan.uv_sets.begin()),
                rows[0],
                rows[1],
                texture->wrap_u,
                texture->wrap_v,
                texture->pixelated};
        const auto twin =
            std::ranges::find_if(made, [&](const Map& other) { return same_placement(map, other); });
        map.placement = int(twin - made.begin());
        made.push_back(map);
        return map;
    }
};

void add_scalar_map(const Map& map, ScalarSlot slot, Channel channel, StageMaterial& staged) {
    const std::span known(staged.scalar_maps, staged.scalar_map_count);
    const auto shared = std::ranges::find_if(known, [&](const ScalarMap& other) {
        return other.map.texels == map.texels && other.map.placement == map.placement &&
               other.slots[channel] == ScalarMap::unused;
    });
    ScalarMap& scalar_map = shared != known.end() ? *shared : staged.scalar_maps[staged.scalar_map_count++];
    scalar_map.map = map;
    scalar_map.slots[channel] = slot;
    staged.has_roughness_map |= slot == roughness;
}

void add_maps(MapMaker make, StageMaterial& staged) {
    const TextureSlots slots(make.material);
    for (const auto& [texture, slot] : slots.colors) {
        if (const Map map = make(texture, TexelFormat::color); map.texels) {
            staged.color_maps[staged.color_map_count++] = {map, slot};
        } else if (slot == emission) {
            staged.colors[emission] = Vec3f(0);  // Or all of it would glow.
        }
    }
    for (const auto& [texture, slot, channel] : slots.scalars) {
        if (const Map map = make(texture, TexelFormat::data); map.texels)
            add_scalar_map(map, slot, channel, staged);
    }
    if (slots.normal) {
        const bool heights = make.images[slots.normal->image].grey;
        staged.normal_map = heights ? make.leave_out("it is a grey height map, not a normal map")
                                    : make(slots.normal, TexelFormat::data);
    }
    if (slots.opacity) {
        const StageImage& image = make.images[slots.opacity->image];
        const bool from_grey =
            make.material.alpha_from_grey && (!image.stores_alpha || (image.opaque && image.grey));
        if (from_grey || !image.opaque) staged.alpha_map = make(slots.opacity, TexelFormat::data);
        staged.alpha_shift = 8 * (from_grey ? green : alpha);
    }
}

void add_glass(const Material& material, StageMaterial& staged) {
    staged.has_glass = true;
    staged.scalars[transmission] = material.transmission;
    staged.solid = material.solid;
    staged.ior = material.ior < 1 ? 1e3f : std::max(material.ior, 1.001f);  // To glTF, 0 means infinite.
    staged.absorption = -log2(clamp(material.attenuation_color, 1e-6f, 1.f)) /
                        std::max(material.attenuation_distance, 1e-20f);
    staged.see_through |=
        !material.solid && (material.roughness < clear_glass_roughness || staged.has_roughness_map);
}

void sketch_glass(const Material& material, StageMaterial& staged) {
    if (material.transmission_texture || material.metallic_texture) return;  // Perhaps little of it is glass.
    staged.alpha *= 1 - 0.75f * material.transmission * (1 - material.metallic);
    staged.alpha_mode = AlphaMode::blend;
    staged.scalars[metallic] = glm::mix(material.metallic, 1.f, material.transmission);
    staged.has_metal = true;
    if (material.solid) staged.colors[base_color] *= material.attenuation_color;
}

StageMaterial stage_material(const MapMaker& maps, Glass glass) {
    const Material& material = maps.material;
    StageMaterial staged{};
    staged.layout = maps.plan.layout;
    staged.colors[base_color] = material.color;
    staged.colors[emission] = material.emission;
    staged.colors[plastic_f0] =
        material.specular_color * std::pow((material.ior - 1) / (material.ior + 1), 2.f);
    staged.colors[sheen_color] = material.sheen_color;
    staged.scalars[metallic] = material.metallic;
    staged.scalars[roughness] = material.roughness;
    staged.scalars[occlusion] = 1;
    staged.scalars[specular] = material.specular;
    staged.scalars[sheen_roughness] = material.sheen_roughness;
    staged.has_metal = material.metallic > 0;
    staged.has_sheen = material.sheen_color != Vec3f(0);
    staged.alpha = material.alpha;
    staged.alpha_cutoff = material.alpha_cutoff;

    staged.normal_scale = material.normal_scale;
    staged.occlusion_strength = material.occlusion_strength;
    staged.double_sided = material.double_sided;
    staged.unlit = material.unlit;
    staged.uv_slot_count = int(maps.plan.uv_sets.size());
    add_maps(maps, staged);
    // Exporters mark many opaque materials as blended, and opaque ones are much quicker to draw.
    const bool alpha_varies = staged.alpha_map.texels || staged.layout.color;
    const float solid_from = material.alpha_mode == AlphaMode::mask ? material.alpha_cutoff : 1;
    staged.alpha_mode = alpha_varies || material.alpha < solid_from ? material.alpha_mode : AlphaMode::opaque;
    if (staged.alpha_mode == AlphaMode::opaque) staged.alpha = 1;
    staged.see_through = staged.alpha_mode != AlphaMode::opaque;
    if (material.transmission > 0 && !material.unlit) {
        (glass == Glass::real ? add_glass : sketch_glass)(material, staged);
        if (glass == Glass::sketched)
            maps.warnings.insert(
                "the rasterizer only sketches glass; the whitted and path renderers refract");
    }
    return staged;
}

}  // namespace

std::vector<const Texture*> textures_of(const Material& material) {
    const TextureSlots slots(material);
    std::vector<const Texture*> textures;
    textures.reserve(slots.colors.size() + slots.scalars.size() + 2);
    for (const auto& [texture, slot] : slots.colors) textures.push_back(texture);
    for (const Texture* texture : {slots.opacity, slots.normal}) {
        if (texture) textures.push_back(texture);
    }
    for (const auto& [texture, slot, channel] : slots.scalars) textures.push_back(texture);
    return textures;
}

bool has_uv_set(const Mesh& mesh, uint32_t set) {
    return set < mesh.uv_sets.size() && !mesh.uv_sets[set].empty();
}

StageMaterials stage_materials(const Scene& scene, std::span<const Mesh* const> meshes,
                               std::span<const std::optional<VertexPlan>> plans, Glass glass,
                               std::vector<std::string>& warnings) {
    std::vector<ImageUse> uses(scene.images.size());
    for (size_t i = 0; i < plans.size(); ++i) {
        if (plans[i]) note_uses(scene.materials[meshes[i]->material], uses);
    }
    std::set<std::string> distinct_warnings;
    StageMaterials staged{.of_mesh = std::vector<int32_t>(plans.size()),
                          .images = decode_all(scene, uses, distinct_warnings)};

    // Meshes share a material if they also have the same attributes for it.
    std::map<std::vector<uint32_t>, int32_t> known;
    for (size_t i = 0; i < plans.size(); ++i) {
        const auto& plan = plans[i];
        if (!plan) continue;
        const Mesh& mesh = *meshes[i];
        std::vector<uint32_t> key{mesh.material, uint32_t(plan->layout.tangent),
                                  uint32_t(plan->layout.color)};
        for (const uint32_t set : plan->uv_sets) key.push_back(has_uv_set(mesh, set) ? 1 : 0);
        const auto [entry, is_new] = known.emplace(key, int32_t(staged.materials.size()));
        if (is_new)
            staged.materials.push_back(stage_material(
                {scene.materials[mesh.material], mesh, *plan, staged.images, distinct_warnings}, glass));
        staged.of_mesh[i] = entry->second;
    }
    for (StageMaterial& material : staged.materials) {
        if (!material.has_glass) continue;
        const auto only_roughness =
            material.has_roughness_map ? std::nullopt : std::optional(material.scalars[roughness]);
        std::vector<Vec4f>& table = staged.glass_tables[{material.ior, material.solid, only_roughness}];
        if (table.empty()) table = tabulate_glass(material.ior, material.solid, only_roughness);
        material.glass_table = &table.front().x;
    }
    for (const std::string& warning : distinct_warnings) warnings.push_back(printable(warning));
    return staged;
}

}  // namespace halation
