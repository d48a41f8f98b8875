#pragma once

// A material's values and textures, each declared once. Validation, tracks, scene files and their reference,
// glTF, checkpoints, Python and the stage all go through these two lists.
#include <halation/scene.h>

#include <limits>
#include <span>
#include <string_view>
#include <variant>

#include "scene/material_slots.h"

namespace halation {

struct ValueRange {
    static constexpr double unbounded = std::numeric_limits<float>::max();

    double low = 0, high = unbounded;
    // What a scene file may give, where the rest of that range can only be a mistake there.
    double usual_low = low, usual_high = high;
    bool above = false;     // Not `usual_low` itself.
    bool is_angle = false;  // In radians, which a scene file gives in degrees.
    bool glows = false;     // A colour of light, and not of paint.
};

// Where glTF keeps it in a material. It is empty if glTF has no word for it.
struct GltfName {
    std::string_view holder;  // An extension, "pbrMetallicRoughness", or nothing for the material itself.
    std::string_view key;     // It may go one level down, as "normalTexture/scale" does.

    [[nodiscard]] bool is_in_extension() const { return holder.starts_with("KHR_"); }
};

struct MaterialValue {
    std::string_view name;
    std::variant<float Material::*, Vec3f Material::*, bool Material::*> member;
    ValueRange range;
    std::string_view help;
    GltfName gltf = {};
    std::variant<std::monostate, ScalarSlot, ColorSlot> slot = {};
    bool is_lobe = false;  // A measured BRDF takes its place, and its texture's.

    // Tracks change what KHR_animation_pointer can.
    [[nodiscard]] bool is_animatable() const { return !gltf.key.empty(); }
    [[nodiscard]] bool is_default(const Material& material) const;
    // Calls visit(material.*member).
    decltype(auto) in(auto& material, const auto& visit) const {
        return std::visit([&](auto pointer) { return visit(material.*pointer); }, member);
    }
};

// What is read of a texture's image.
enum class MapChannel : uint8_t { red, green, blue, alpha, color, normals, other };

struct MaterialTexture {
    std::string_view name;
    std::optional<Texture> Material::* member;
    MapChannel channel;
    GltfName gltf = {};
    std::string_view help = {};             // If the channel does not say it all.
    float Material::* needs = nullptr;      // It has no effect while this is 0.
    float Material::* strength = nullptr;   // Of normals.
    const MaterialValue* factor = nullptr;  // The value of the same name, which it multiplies.
};

extern const std::span<const MaterialValue> material_values;
extern const std::span<const MaterialTexture> material_textures;

}  // namespace halation
