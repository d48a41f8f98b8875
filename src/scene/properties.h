#pragma once

#include <halation/scene.h>

#include <span>
#include <string_view>

// What a track can change, by the names that Track::property takes.
namespace halation {

// How many numbers the property takes: 0 for morph weights, which take any number. Nothing if it is unknown.
[[nodiscard]] std::optional<size_t> width_of(Subject subject, std::string_view property);

// A run is a value, or a slope.
[[nodiscard]] inline size_t runs_per_key(const Track& track) {
    return track.interpolation == Interpolation::cubic ? 3 : 1;
}

// How many numbers make one of a valid track's runs.
[[nodiscard]] inline size_t width_of(const Track& track) {
    return track.values.size() / (track.times.size() * runs_per_key(track));
}

[[nodiscard]] bool moves_node(const Track& track);

[[nodiscard]] inline bool is_rotation(const Track& track) {
    return track.subject == Subject::node && track.property == "rotation";
}

// Four zeros stand for no rotation.
[[nodiscard]] inline Quat unit_quaternion(std::span<const double> xyzw) {
    return normalize(Quat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
}

// Each brings the value into the member's range, since a spline may overshoot.
void set_member(SceneCamera& camera, std::string_view property, std::span<const double> value);
void set_member(Light& light, std::string_view property, std::span<const double> value);
void set_member(Material& material, std::string_view property, std::span<const double> value);

// 2 for "morph_weights.2".
[[nodiscard]] std::optional<uint16_t> morph_target_of(std::string_view property);

// The most that any of the node's meshes has.
[[nodiscard]] size_t morph_target_count(const Scene& scene, const Node& node);

// All of them, or the one that the property names.
void set_morph_weights(std::vector<float>& weights, std::string_view property, std::span<const double> value);

// A node's transform as tracks see it: scaled first, then rotated, then translated.
struct TransformParts {
    Vec3d translation{0};
    Quat rotation{1, 0, 0, 0};
    Vec3d scale{1};
};

// A mirroring goes into the scale along X, and a shear is lost.
[[nodiscard]] TransformParts take_apart(const Mat4d& transform);
[[nodiscard]] Mat4d put_together(const TransformParts& parts);

// Likewise a texture's `uv_transform`, as KHR_texture_transform has it. It turns counter-clockwise, with v
// pointing down.
struct UvTransformParts {
    Vec2d offset{0};
    double rotation = 0;
    Vec2d scale{1};
};

[[nodiscard]] UvTransformParts take_apart(const glm::mat3x2& uv_transform);
[[nodiscard]] glm::mat3x2 put_together(const UvTransformParts& parts);

// "color_texture.offset", taken apart.
struct TextureProperty {
    std::optional<Texture> Material::* texture;
    std::string_view part;
};

[[nodiscard]] std::optional<TextureProperty> texture_property(std::string_view property);

}  // namespace halation
