#include "animate/state.h"

#include <halation/error.h>
#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "animate/chain.h"
#include "animate/keys.h"
#include "scene/bodies.h"
#include "scene/properties.h"
#include "scene/validate.h"

namespace halation {
namespace {

using Value = std::span<const double>;

void carry(const PathMotion& motion, double seconds, TransformParts& node) {
    const double fraction = (own_time(motion.timing, seconds) - motion.start) / (motion.end - motion.start);
    const double whole = arc_length(motion.path),
                 along = whole * progress(motion.pace, std::clamp(fraction, 0.0, 1.0));
    node.translation = point_at_length(motion.path, along);
    if (!motion.faces_along) return;
    // A chord still has a direction where the curve's velocity is zero.
    const Vec3d behind = point_at_length(motion.path, along - 1e-5 * whole);
    const Vec3d ahead = point_at_length(motion.path, along + 1e-5 * whole);
    if (distance(ahead, behind) == 0) return;
    const auto facing = [&](const Vec3d& direction) {
        return quaternion(look_at(Vec3d(0), direction, motion.up));
    };
    node.rotation = facing(ahead - behind) * inverse(facing(motion.forward));
}

// Some tracks are parts of one member. Those are gathered first, and put together at the end.
class Player {
public:
    Player(const Scene& scene, SceneState& state)
        : scene_(scene), state_(state), node_parts_(scene.nodes.size()) {}

    void play(const Animation& animation, double seconds) {
        std::vector<double> value;
        for (const Track& track : animation.tracks) {
            sample(track, seconds, value);
            switch (track.subject) {
                case Subject::node: set_node(track.index, track.property, value); break;
                case Subject::camera: set_member(state_.cameras[track.index], track.property, value); break;
                case Subject::light: set_member(state_.lights[track.index], track.property, value); break;
                case Subject::material: set_material(track.index, track.property, value); break;
            }
        }
        for (const PathMotion& motion : animation.paths) carry(motion, seconds, parts_of(motion.node));
        finish();
        for (const IkChain& chain : animation.chains)
            turn_towards(scene_, chain, map_between(scene_, state_.nodes, chain.target, std::nullopt)[3],
                         state_.nodes);
    }

private:
    TransformParts& parts_of(uint32_t node) {
        if (!node_parts_[node]) node_parts_[node] = take_apart(scene_.nodes[node].transform);
        return *node_parts_[node];
    }

    void set_node(uint32_t node, std::string_view property, Value value) {
        if (property == "rotation") {
            parts_of(node).rotation = Quat(value[3], value[0], value[1], value[2]);
        } else if (property == "translation") {
            parts_of(node).translation = {value[0], value[1], value[2]};
        } else if (property == "scale") {
            parts_of(node).scale = {value[0], value[1], value[2]};
        } else if (property == "visible") {
            state_.nodes[node].visible = value[0] != 0;
        } else {
            set_morph_weights(state_.nodes[node].morph_weights, property, value);
            state_.nodes[node].is_morphing = true;
        }
    }

    void set_material(uint32_t index, std::string_view property, Value value) {
        if (state_.materials.empty()) state_.materials = scene_.materials;
        Material& material = state_.materials[index];
        if (property == "emission_strength") {
            emission_strengths_[&material] = std::max(value[0], 0.0);
        } else if (const auto of_texture = texture_property(property)) {
            if (auto& texture = material.*of_texture->texture) set_texture(*texture, of_texture->part, value);
        } else {
            set_member(material, property, value);
        }
    }

    void set_texture(Texture& texture, std::string_view part, Value value) {
        UvTransformParts& uv =
            uv_parts_.try_emplace(&texture, take_apart(texture.uv_transform)).first->second;
        if (part == "rotation") {
            uv.rotation = value[0];
        } else {
            (part == "offset" ? uv.offset : uv.scale) = {value[0], value[1]};
        }
    }

    void finish() {
        for (size_t i = 0; i < node_parts_.size(); ++i) {
            if (node_parts_[i]) state_.nodes[i].transform = put_together(*node_parts_[i]);
        }
        for (const auto& [texture, uv] : uv_parts_) texture->uv_transform = put_together(uv);
        for (const auto& [material, strength] : emission_strengths_)
            material->emission = glm::min(Vec3d(material->emission) * strength, 1e30);
        for (Light& light : state_.lights) light.inner_angle = std::min(light.inner_angle, light.outer_angle);
        for (SceneCamera& camera : state_.cameras) {
            if (camera.far <= camera.near) camera.far = camera.near * (1 + 1e-6);
        }
    }

    const Scene& scene_;
    SceneState& state_;
    std::vector<std::optional<TransformParts>> node_parts_;
    std::map<Texture*, UvTransformParts> uv_parts_;
    std::map<Material*, double> emission_strengths_;
};

}  // namespace

std::vector<Mat4d> nodes_to_world(const Scene& scene, std::span<const NodeState> nodes) {
    std::vector<Mat4d> to_world;
    to_world.reserve(nodes.size());
    for (size_t i = 0; i < nodes.size(); ++i) {
        const std::optional<uint32_t> parent = scene.nodes[i].parent;
        to_world.push_back(parent ? to_world[*parent] * nodes[i].transform : nodes[i].transform);
        if (!is_finite(to_world.back()))
            throw Error(fmt::format("node {}'s transform, with its ancestors', is too large", i));
    }
    return to_world;
}

void check_moment(const Scene& scene, const Moment& moment) {
    if (moment.animation >= scene.animations.size() && !(moment.animation == 0 && runs_by_itself(scene))) {
        throw std::invalid_argument(fmt::format("there is no animation {}; the scene has {}",
                                                moment.animation, scene.animations.size()));
    }
    if (!std::isfinite(moment.seconds)) throw std::invalid_argument("the time is not finite");
}

SceneState state_at(const Scene& scene, const std::optional<Moment>& moment) {
    SceneState state{.cameras = scene.cameras, .lights = scene.lights};
    state.nodes.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes)
        state.nodes.push_back({node.transform, node.morph_weights, node.visible});
    if (!moment) return state;
    state.seconds = moment->seconds;
    if (scene.animations.empty() && moment->animation == 0)
        return state;  // It runs by itself, or did until an edit.
    check_moment(scene, *moment);
    Player(scene, state).play(scene.animations[moment->animation], moment->seconds);
    return state;
}

}  // namespace halation
