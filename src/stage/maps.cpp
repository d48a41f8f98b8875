#include "stage/maps.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/limits.h"
#include "core/parallel.h"
#include "image/codecs.h"
#include "image/conversions.h"
#include "image/heights.h"
#include "scene/material_list.h"

namespace halation {
namespace {

struct ImageUse {
    bool color = false, data = false;
    bool alpha = false;    // As data, but only if it is not opaque.
    bool normals = false;  // As data, unless it is grey.
    bool decor = false;    // See stage/decor_images.h.
};

// The slot's value is offset + scale times the channel.
struct ScalarTexture {
    const Texture* texture;
    ScalarSlot slot;
    int channel;
    float scale, offset;
};

// A material's textures, without those that could not change the picture.
struct TextureSlots {
    std::vector<std::pair<const Texture*, ColorSlot>> colors;
    std::vector<ScalarTexture> scalars;
    const Texture *normal = nullptr, *coat_normal = nullptr, *opacity = nullptr;
    const Texture *bumps = nullptr, *light = nullptr;

    explicit TextureSlots(const Material& m) {
        using enum MapChannel;
        for (const MaterialTexture& texture : material_textures) {
            if (m.*texture.member && texture.factor) multiply(m, texture);
        }
        if (m.alpha_texture && m.alpha_mode != AlphaMode::opaque) opacity = &*m.alpha_texture;
        if (m.light_texture) light = &*m.light_texture;
        if (m.unlit) return;
        if (m.bump_texture) bumps = &*m.bump_texture;
        if (m.normal_texture) normal = &*m.normal_texture;
        if (m.clearcoat_normal_texture && m.clearcoat > 0) coat_normal = &*m.clearcoat_normal_texture;
        scalar(m.glossiness_texture, roughness, alpha, m.roughness - 1, 1);
        scalar(m.occlusion_texture, occlusion, red, m.occlusion_strength, 1 - m.occlusion_strength);
        if (m.anisotropy > 0) {
            scalar(m.anisotropy_texture, grain_x, red, 2, -1);
            scalar(m.anisotropy_texture, grain_y, green, 2, -1);
        }
        if (m.iridescence > 0) {
            scalar(m.iridescence_thickness_texture, film_thickness, green,
                   m.iridescence_max_thickness - m.iridescence_min_thickness, m.iridescence_min_thickness);
        }
    }

private:
    void multiply(const Material& m, const MaterialTexture& texture) {
        const MaterialValue& factor = *texture.factor;
        if ((m.unlit && factor.name != "color") || (texture.needs && m.*texture.needs <= 0)) return;
        if (const auto* slot = std::get_if<ColorSlot>(&factor.slot);
            slot && m.*std::get<Vec3f Material::*>(factor.member) != Vec3f(0))
            colors.emplace_back(&*(m.*texture.member), *slot);
        if (const auto* slot = std::get_if<ScalarSlot>(&factor.slot);
            slot && !(*slot == roughness && m.glossiness_texture))
            scalar(m.*texture.member, *slot, texture.channel, m.*std::get<float Material::*>(factor.member));
    }
    void scalar(const std::optional<Texture>& texture, ScalarSlot slot, MapChannel channel, float scale,
                float offset = 0) {
        if (texture && scale != 0) scalars.push_back({&*texture, slot, int(channel), scale, offset});
    }
};

void note_uses(const Material& material, std::vector<ImageUse>& uses) {
    const TextureSlots slots(material);
    for (const auto& [texture, slot] : slots.colors) uses[texture->image].color = true;
    for (const ScalarTexture& scalar : slots.scalars) uses[scalar.texture->image].data = true;
    for (const Texture* normals : {slots.normal, slots.coat_normal}) {
        if (normals) uses[normals->image].data = uses[normals->image].normals = true;
    }
    for (const Texture* texture : {slots.bumps, slots.light}) {
        if (texture) uses[texture->image].decor = true;
    }
    for (const Pattern& pattern : material.patterns) {
        if (pattern.image) uses[*pattern.image].decor = true;
    }
    if (slots.opacity) {
        uses[slots.opacity->image].alpha = true;
        uses[slots.opacity->image].data |= material.alpha_from_grey;
    }
}

bool lacks(const StageImage& image, ImageUse use) {
    const bool alpha_is_known = image.data || (image.color && image.opaque);
    return (use.color && !image.color) || (use.data && !image.data) || (use.alpha && !alpha_is_known) ||
           (use.normals && image.grey && !image.normals);
}

// What had to be mended is put in `repair`.
StageImage decode(const EncodedImage& encoded, ImageUse use, std::string& repair) {
    auto [image, stores_alpha] =
        encoded.picture ? DecodedImage{{encoded.picture->width, encoded.picture->height}}
                        : decode_image(encoded.bytes, {.is_data = !use.color, .repair = &repair});
    StageImage staged;
    staged.stores_alpha = stores_alpha;
    staged.opaque = !stores_alpha || is_opaque(image);
    staged.grey = use.data && !encoded.picture && is_grey(image);
    if (use.color) staged.color = make_mipmap(image, TexelFormat::color);
    if (use.color && use.data && holds_floats(encoded.bytes))
        image = decode_image(encoded.bytes, {.is_data = true}).image;
    if (use.data || (use.alpha && !staged.opaque)) staged.data = make_mipmap(image, TexelFormat::data);
    if (use.normals && staged.grey)
        staged.normals = make_mipmap(normals_of_heights(image), TexelFormat::data);
    return staged;
}

void check_expansion(std::span<const EncodedImage> images, std::span<const ImageUse> uses) {
    uint64_t allowed = limits::all_texture_bytes, needed = 0;
    for (size_t i = 0; i < images.size(); ++i) {
        allowed += limits::all_texture_expansion * images[i].bytes.size();
        const uint64_t mipmaps =
            (uses[i].color ? 1 : 0) + (uses[i].data || uses[i].alpha ? 1 : 0) + (uses[i].decor ? 1 : 0);
        if (mipmaps == 0) continue;
        const auto& picture = images[i].picture;
        const auto [width, height] =
            picture ? ImageSize(picture->width, picture->height) : image_size(images[i].bytes);
        needed += mipmaps * (width + 1) * (height + 1) * sizeof(uint32_t) * 4 / 3;
    }
    if (needed > allowed) {
        throw Error(
            fmt::format("the textures would expand to {} MiB; the limit for files of their size is {} MiB",
                        needed >> 20, allowed >> 20));
    }
}

bool same_placement(const Map& a, const Map& b) {
    return a.levels->width == b.levels->width && a.levels->height == b.levels->height &&
           a.uv_slot == b.uv_slot && a.to_u == b.to_u && a.to_v == b.to_v && a.wrap_u == b.wrap_u &&
           a.wrap_v == b.wrap_v && a.pixelated == b.pixelated;
}

// Turns the textures of one material, on one mesh, into maps.
struct MapMaker {
    const VertexPlan& plan;
    std::set<std::string>& warnings;
    std::vector<Map> made;

    Map operator()(const Texture* texture, const std::optional<Mipmap>& mipmap) {
        Map map = mipmap ? make_map(plan, *texture, *mipmap, warnings) : Map();
        if (!map.texels) return map;
        const auto twin =
            std::ranges::find_if(made, [&](const Map& other) { return same_placement(map, other); });
        map.placement = int(twin - made.begin());
        made.push_back(map);
        return map;
    }
};

void add_scalar_map(const Map& map, const ScalarTexture& scalar, StageMaterial& staged) {
    const std::span known(staged.scalar_maps, staged.scalar_map_count);
    const auto shared = std::ranges::find_if(known, [&](const ScalarMap& other) {
        return other.map.texels == map.texels && other.map.placement == map.placement &&
               other.slots[scalar.channel] == ScalarMap::unused;
    });
    ScalarMap& scalar_map = shared != known.end() ? *shared : staged.scalar_maps[staged.scalar_map_count++];
    scalar_map.map = map;
    scalar_map.slots[scalar.channel] = scalar.slot;
    scalar_map.scales[scalar.channel] = scalar.scale, scalar_map.offsets[scalar.channel] = scalar.offset;
    staged.has_roughness_map |= scalar.slot == roughness;
    if (scalar.slot == grain_x) staged.tangent_map = map;
}

}  // namespace

std::vector<StageImage> decode_images(const Scene& scene, std::span<const VertexPlan> plans,
                                      std::vector<StageImage> images, std::set<std::string>& warnings) {
    std::vector<ImageUse> uses(scene.images.size());
    for (const VertexPlan& plan : plans) note_uses(*plan.material, uses);
    for (const Decal& decal : scene.decals) uses[decal.image].decor = true;
    std::vector<size_t> largest_first(uses.size());
    std::iota(largest_first.begin(), largest_first.end(), 0);
    std::ranges::sort(largest_first, std::greater(), [&](size_t i) { return scene.images[i].bytes.size(); });

    images.resize(uses.size());
    check_expansion(scene.images, uses);
    std::vector<std::string> faults(uses.size());
    parallel_for(uses.size(), [&](size_t turn) {
        const size_t i = largest_first[turn];
        try {
            std::string repair;
            if (lacks(images[i], uses[i])) images[i] = decode(scene.images[i], uses[i], repair);
            if (!repair.empty()) faults[i] = fmt::format("texture {}: {}", scene.images[i].name, repair);
        } catch (const Error& error) {
            faults[i] = fmt::format("texture {} is left out: {}", scene.images[i].name, error.what());
        }
    });
    for (const std::string& fault : faults) {
        if (!fault.empty()) warnings.insert(fault);
    }
    return images;
}

Map make_map(const VertexPlan& plan, const Texture& texture, const Mipmap& mipmap,
             std::set<std::string>& warnings) {
    const auto leave_out = [&](std::string_view cause) {
        warnings.insert(fmt::format("material '{}': a texture is left out: {}", plan.material->name, cause));
        return Map();
    };
    const auto slot = std::ranges::find(plan.uv_sets, texture.uv_set);
    if (slot == plan.uv_sets.end())
        return leave_out(fmt::format("a material can use only {} sets of texture coordinates", max_uv_slots));
    if (!has_uv_set(*plan.mesh, texture.uv_set)) return leave_out("a mesh lacks its texture coordinates");

    const auto rows = transpose(texture.uv_transform);
    return {mipmap.texels.data(),
            mipmap.levels.data(),
            int(mipmap.levels.size()),
            int(slot - plan.uv_sets.begin()),
            rows[0],
            rows[1],
            texture.wrap_u,
            texture.wrap_v,
            texture.pixelated};
}

void add_maps(const VertexPlan& plan, const std::vector<StageImage>& images, StageMaterial& staged,
              std::set<std::string>& warnings) {
    const Material& material = *plan.material;
    MapMaker make{plan, warnings};
    const TextureSlots slots(material);
    for (const auto& [texture, slot] : slots.colors) {
        if (const Map map = make(texture, images[texture->image].color); map.texels) {
            staged.color_maps[staged.color_map_count++] = {map, slot};
        } else if (slot == emission) {
            staged.colors[emission] = Vec3f(0);  // Or all of it would glow.
        }
    }
    for (const ScalarTexture& scalar : slots.scalars) {
        if (const Map map = make(scalar.texture, images[scalar.texture->image].data); map.texels)
            add_scalar_map(map, scalar, staged);
    }
    const auto add_normals = [&](const Texture* texture, Map& map) {
        if (!texture) return;
        const StageImage& image = images[texture->image];
        map = make(texture, image.grey ? image.normals : image.data);
        if (map.texels) staged.tangent_map = map;
    };
    add_normals(slots.coat_normal, staged.coat_normal_map);
    add_normals(slots.normal, staged.normal_map);
    if (slots.opacity) {
        const StageImage& image = images[slots.opacity->image];
        const bool from_grey =
            material.alpha_from_grey && (!image.stores_alpha || (image.opaque && image.grey));
        if (from_grey || !image.opaque) staged.alpha_map = make(slots.opacity, image.data);
        staged.alpha_shift = 8 * int(from_grey ? MapChannel::green : MapChannel::alpha);
    }
}

std::vector<const Texture*> textures_of(const Material& material) {
    const TextureSlots slots(material);
    std::vector<const Texture*> textures;
    textures.reserve(slots.colors.size() + slots.scalars.size() + 5);
    for (const auto& [texture, slot] : slots.colors) textures.push_back(texture);
    for (const Texture* texture :
         {slots.opacity, slots.normal, slots.coat_normal, slots.bumps, slots.light}) {
        if (texture) textures.push_back(texture);
    }
    for (const ScalarTexture& scalar : slots.scalars) textures.push_back(scalar.texture);
    return textures;
}

bool has_uv_set(const Mesh& mesh, uint32_t set) {
    return set < mesh.uv_sets.size() && !mesh.uv_sets[set].empty();
}

void lay_grain_along_u(const VertexPlan& plan, StageMaterial& staged) {
    const auto slot = std::ranges::find(plan.uv_sets, 0U);
    if (staged.tangent_map.texels || slot == plan.uv_sets.end() || !has_uv_set(*plan.mesh, 0)) return;
    staged.tangent_map = {nullptr, nullptr, 0, int(slot - plan.uv_sets.begin()), {1, 0, 0}, {0, 1, 0}};
    staged.has_tangent = true;
}

const Texture* oriented_texture(const Material& material) {
    const TextureSlots slots(material);
    if (slots.normal || slots.coat_normal) return slots.normal ? slots.normal : slots.coat_normal;
    const auto grain = std::ranges::find(slots.scalars, grain_x, &ScalarTexture::slot);
    return grain == slots.scalars.end() ? nullptr : grain->texture;
}

}  // namespace halation
