#include "formats/scene_file/choreography.h"

#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>

#include <halation/spelling.h>
#include "core/sorting.h"
#include "formats/scene_file/tracks.h"
#include "formats/text.h"
#include "scene/graft.h"
#include "scene/properties.h"

namespace halation::scene_file {

void Choreography::graft_model(const Scene& from, uint32_t parent, const Action& action) {
    if (action.animation && !(from.animations.empty() && action.animation->empty())) {
        const uint32_t chosen =
            at(action.place, [&] { return find_animation(from.animations, *action.animation); });
        Animation animation = grafted(from.animations[chosen], scene_);
        if (action.loop != false) loop(animation);
        merge(animation_, std::move(animation));
    }
    graft(scene_, from, parent);
}

void Choreography::graft_lights(const Scene& from, std::optional<uint32_t> parent) {
    for (const Animation& animation : from.animations) merge(animation_, grafted(animation, scene_));
    graft(scene_, from, parent);
}

// A track replaces one part of a node's transform, so each part with keys gets a node to itself.
Choreography::Rig Choreography::add_rig(const Object& object, std::optional<uint32_t> parent,
                                        const Mat4d& copy) {
    const Action& action = object.action;
    const Placement& placement = object.placement;
    Rig rig{.node = parent, .transform = Mat4d(1)};
    const auto add_node = [&](const Mat4d& transform) {
        scene_.nodes.push_back({.parent = rig.node, .transform = transform});
        return *(rig.node = scene_.nodes.size() - 1);
    };
    const auto add_part = [&](std::string_view property, const Mat4d& transform) {
        if (!action.has(property)) {
            rig.transform *= transform;
            return;
        }
        if (rig.transform != Mat4d(1)) add_node(std::exchange(rig.transform, Mat4d(1)));
        add_node(transform);
    };

    const uint32_t outermost = add_node(translation(placement.position));
    scene_.nodes[outermost].visible = object.visible;
    for (const char* property : {"translation", "visible"})
        add_track(rig.animation, action, {.index = outermost, .property = property});
    if (action.path) rig.animation.paths.emplace_back(*action.path).node = outermost;
    rig.transform = copy;
    add_part("rotation", placement.facing());
    add_rotation(rig.animation, action, *rig.node);
    rig.transform *= placement.shear * placement.mirror;
    add_part("scale", scaling(placement.scale));
    add_track(rig.animation, action, {.index = *rig.node, .property = "scale"});
    return rig;
}

void Choreography::finish_copy(const Object& object, size_t ordinal, const Mark& start, Animation own) {
    const Action& action = object.action;
    if (action.has("morph_weights")) add_morphs(action, start.node, own);
    if (action.loop == true) loop(own);
    merge(animation_, std::move(own));
    retime(std::span(animation_.tracks).subspan(start.track), std::span(animation_.paths).subspan(start.path),
           action.delay + double(ordinal) * action.stagger, action.speed);
    for (const ChainDraft& draft : action.chains) add_chain(draft, start.node);
}

void Choreography::add_morphs(const Action& action, uint32_t first, Animation& own) const {
    size_t most = 0;
    for (uint32_t i = first; i < scene_.nodes.size(); ++i) {
        size_t count = 0;
        for (const uint32_t use : scene_.nodes[i].meshes)
            count = std::max(count, stock_.mesh_of(use).morph_targets.size());
        if (count > 0) add_track(own, action, {.index = i, .property = "morph_weights"});
        most = std::max(most, count);
    }
    if (most == 0) action.place.fail("it has no morph targets for morph_weights to blend");
    if (const size_t given = width_of(own.tracks.back()); given > most)
        action.place.fail(fmt::format("morph_weights has {} numbers, for {} morph targets", given, most));
}

void Choreography::add_chain(const ChainDraft& draft, uint32_t first) {
    const auto own_node = [&](const std::string& name) {
        const std::optional<uint32_t> node = find_node(name, first);
        if (!node) refuse_name(name, first, draft.place);
        return *node;
    };
    IkChain chain = draft.chain;
    chain.tip = own_node(draft.tip);
    for (const JointDraft& joint : draft.joints) {
        const Hinge hinge{own_node(joint.name), joint.axis.value_or(Vec3d(0)), glm::radians(joint.min),
                          glm::radians(joint.max)};
        std::optional<uint32_t> above = chain.tip;
        while (above && *above != hinge.node) above = scene_.nodes[*above].parent;
        if (!above)
            draft.place.fail(
                fmt::format("turning {} would not move {}", in_quotes(joint.name), in_quotes(draft.tip)));
        if (joint.axis) chain.hinges.push_back(hinge);
        for (int i = 0; !joint.axis && i < 3; ++i) chain.hinges.emplace_back(hinge).axis[i] = 1;
    }
    sort_stably(chain.hinges, &Hinge::node);
    const std::optional<uint32_t> target = find_node(draft.target, first);
    if (!target) lacking_targets_.emplace_back(animation_.chains.size(), &draft);
    chain.target = target.value_or(0);
    animation_.chains.push_back(std::move(chain));
}

void Choreography::find_targets() {
    if (lacking_targets_.empty()) return;
    std::unordered_map<std::string_view, uint32_t> nodes;
    for (uint32_t i = 0; i < scene_.nodes.size(); ++i) nodes.try_emplace(scene_.nodes[i].name, i);
    for (const auto& [chain, draft] : lacking_targets_) {
        if (!nodes.contains(draft->target)) refuse_name(draft->target, 0, draft->place);
        animation_.chains[chain].target = nodes[draft->target];
    }
}

std::optional<uint32_t> Choreography::find_node(std::string_view name, uint32_t first) const {
    const auto found = std::ranges::find(scene_.nodes.begin() + first, scene_.nodes.end(), name, &Node::name);
    return found == scene_.nodes.end() ? std::nullopt : std::optional<uint32_t>(found - scene_.nodes.begin());
}

void Choreography::refuse_name(std::string_view name, uint32_t first, const Place& place) const {
    std::vector<std::string_view> names;
    for (const Node& node : std::span(scene_.nodes).subspan(first)) names.push_back(node.name);
    place.fail(fmt::format("there is no node or object {}{}", in_quotes(name), suggestion(name, names)));
}

}  // namespace halation::scene_file
