#include "scene/properties.h"

#include <halation/transform.h>

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <charconv>
#include <variant>

#include "scene/material_list.h"

namespace halation {
namespace {

constexpr double tiny = 1e-9, huge = 1e30, right_angle = std::numbers::pi / 2;

template <class Owner>
struct Member {
    std::string_view name;
    std::variant<float Owner::*, double Owner::*, Vec2f Owner::*, Vec3f Owner::*> pointer;
    double low = 0, high = huge;
};

constexpr auto camera_members = std::to_array<Member<SceneCamera>>({
    {"fov", &SceneCamera::fov, 1e-3, 179.9},
    {"height", &SceneCamera::height, tiny},
    {"near", &SceneCamera::near},
    {"far", &SceneCamera::far, tiny},
    {"aspect", &SceneCamera::aspect},
});

constexpr auto light_members = std::to_array<Member<Light>>({
    {"color", &Light::color},
    {"intensity", &Light::intensity},
    {"range", &Light::range, tiny},
    {"inner_angle", &Light::inner_angle, 0, right_angle},
    {"outer_angle", &Light::outer_angle, 0, right_angle},
    {"size", &Light::size},
});

template <class Owner, size_t Count>
std::optional<Member<Owner>> find_among(const std::array<Member<Owner>, Count>& members,
                                        std::string_view name) {
    const auto member = std::ranges::find(members, name, &Member<Owner>::name);
    return member == members.end() ? std::nullopt : std::optional(*member);
}

std::optional<Member<Material>> material_member(std::string_view name) {
    const auto value = std::ranges::find(material_values, name, &MaterialValue::name);
    if (value == material_values.end() || !value->is_animatable()) return std::nullopt;
    Member<Material> member{name, {}, std::max(value->range.low, -huge), std::min(value->range.high, huge)};
    if (const auto* color = std::get_if<Vec3f Material::*>(&value->member)) {
        member.pointer = *color;
    } else {
        member.pointer = std::get<float Material::*>(value->member);
    }
    return member;
}

template <class Owner>
std::optional<size_t> width_of_member(const std::optional<Member<Owner>>& member) {
    if (!member) return std::nullopt;
    return std::array<size_t, 4>{1, 1, 2, 3}[member->pointer.index()];
}

template <class Owner>
void set_clamped(const Member<Owner>& member, Owner& owner, std::span<const double> value) {
    const auto number = [&](int i) { return std::clamp(value[i], member.low, member.high); };
    const auto set = [&]<class Value>(Value Owner::* pointer) {
        if constexpr (std::is_floating_point_v<Value>) {
            owner.*pointer = Value(number(0));
        } else {
            for (int i = 0; i < Value::length(); ++i) (owner.*pointer)[i] = float(number(i));
        }
    };
    std::visit(set, member.pointer);
}

// Gram and Schmidt's method, longest axis first. An axis that a scale of 0 has flattened is made up.
Mat3d nearest_axes(Mat3d axes) {
    std::array order{0, 1, 2};
    std::ranges::sort(order, std::greater(), [&](int i) { return length(axes[i]); });
    Vec3d &first = axes[order[0]], &second = axes[order[1]];
    if (length(first) == 0) return Mat3d(1);
    first = normalize(first);
    const double size = length(second);
    second -= first * dot(first, second);
    if (length(second) <= 1e-12 * size)
        second = cross(first, std::abs(first.x) < 0.5 ? Vec3d(1, 0, 0) : Vec3d(0, 1, 0));
    second = normalize(second);
    axes[order[2]] = cross(axes[(order[2] + 1) % 3], axes[(order[2] + 2) % 3]);
    return axes;
}

}  // namespace

std::optional<size_t> width_of(Subject subject, std::string_view property) {
    switch (subject) {
        case Subject::node:
            if (property == "translation" || property == "scale") return 3;
            if (property == "rotation") return 4;
            if (property == "visible" || morph_target_of(property)) return 1;
            if (property == "morph_weights") return 0;
            break;
        case Subject::camera: return width_of_member(find_among(camera_members, property));
        case Subject::light: return width_of_member(find_among(light_members, property));
        case Subject::material:
            if (property == "emission_strength") return 1;
            if (const auto texture = texture_property(property)) return texture->part == "rotation" ? 1 : 2;
            return width_of_member(material_member(property));
    }
    return std::nullopt;
}

void set_member(SceneCamera& camera, std::string_view property, std::span<const double> value) {
    set_clamped(*find_among(camera_members, property), camera, value);
}

void set_member(Light& light, std::string_view property, std::span<const double> value) {
    set_clamped(*find_among(light_members, property), light, value);
}

void set_member(Material& material, std::string_view property, std::span<const double> value) {
    set_clamped(*material_member(property), material, value);
    if (property == "thickness" && material.thickness > 0) material.solid = true;  // As glTF has it.
}

bool moves_node(const Track& track) {
    return track.subject == Subject::node &&
           (track.property == "translation" || track.property == "rotation" || track.property == "scale");
}

std::optional<uint16_t> morph_target_of(std::string_view property) {
    constexpr std::string_view start = "morph_weights.";
    if (!property.starts_with(start)) return std::nullopt;
    uint16_t target = 0;
    const char* end = property.data() + property.size();
    const bool is_number =
        std::from_chars(property.data() + start.size(), end, target) == std::from_chars_result{end, {}};
    return is_number ? std::optional(target) : std::nullopt;
}

size_t morph_target_count(const Scene& scene, const Node& node) {
    size_t count = 0;
    for (const uint32_t mesh : node.meshes) count = std::max(count, scene.meshes[mesh].morph_targets.size());
    return count;
}

void set_morph_weights(std::vector<float>& weights, std::string_view property,
                       std::span<const double> value) {
    const auto target = morph_target_of(property);
    if (!target) return weights.assign(value.begin(), value.end());
    if (weights.size() <= *target) weights.resize(*target + 1);
    weights[*target] = float(value[0]);
}

TransformParts take_apart(const Mat4d& transform) {
    Mat3d linear(transform);
    Vec3d scale(length(linear[0]), length(linear[1]), length(linear[2]));
    if (determinant(linear) < 0) scale.x = -scale.x, linear[0] = -linear[0];
    return {transform[3], quat_cast(nearest_axes(linear)), scale};
}

Mat4d put_together(const TransformParts& parts) {
    const Mat3d axes = mat3_cast(parts.rotation);
    const Vec3d& scale = parts.scale;
    return basis(axes[0] * scale.x, axes[1] * scale.y, axes[2] * scale.z, parts.translation);
}

UvTransformParts take_apart(const glm::mat3x2& uv_transform) {
    const Vec2d u = uv_transform[0], v = uv_transform[1];
    const double angle = length(u) > 0 ? std::atan2(-u.y, u.x) : std::atan2(v.x, v.y);
    return {uv_transform[2], angle, {length(u), v.x * std::sin(angle) + v.y * std::cos(angle)}};
}

glm::mat3x2 put_together(const UvTransformParts& parts) {
    const double cos = std::cos(parts.rotation), sin = std::sin(parts.rotation);
    return glm::dmat3x2(parts.scale.x * Vec2d(cos, -sin), parts.scale.y * Vec2d(sin, cos), parts.offset);
}

std::optional<TextureProperty> texture_property(std::string_view property) {
    const size_t dot = property.find('.');
    if (dot == std::string_view::npos) return std::nullopt;
    const std::string_view part = property.substr(dot + 1);
    if (part != "offset" && part != "rotation" && part != "scale") return std::nullopt;
    for (const MaterialTexture& texture : material_textures) {
        if (texture.name == property.substr(0, dot)) return TextureProperty{texture.member, part};
    }
    return std::nullopt;
}

}  // namespace halation
