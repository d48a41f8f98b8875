// Time, keyframes and inverse kinematics.
#include <halation/kinematics.h>

#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include <algorithm>

#include "animate/pose.h"
#include "editing.h"
#include "formats/scene_file/tracks.h"
#include "scene/bodies.h"
#include "scene/graft.h"
#include "scene/validate.h"
#include "shared_scene.h"
#include "tables.h"

namespace halation::python {
namespace {

nb::list describe_animations(SharedScene& self) {
    nb::list all;
    for (const Animation& animation : self.scene().animations)
        all.append(nb::make_tuple(text(animation.name), duration(animation)));
    return all;
}

// Hidden or not.
Output posed_vertices(SharedScene& self, uint32_t object) {
    SceneState state = state_now(self);
    return rows_of<double>(self.work([&](LiveScene& live) {
        const Scene& scene = live.scene();
        std::vector<uint32_t> others;
        for (uint32_t i = 0, end = end_of_object(scene, object); i < scene.nodes.size(); ++i) {
            state.nodes[i].visible = true;
            if (i < object || i >= end) others.push_back(i);
        }
        const Pose pose = pose_of(scene, std::move(state), others);
        std::vector<Vec3d> all;
        for (const Instance& instance : pose.instances) {
            for (const Vec3f& position : pose.meshes[instance.mesh]->positions)
                all.emplace_back(instance.to_world * Vec4d(position, 1));
        }
        return all;
    }));
}

// An object's body may be on a node inside it, below its size or its animation. The object goes along.
Mat4d posed_transform(SharedScene& self, uint32_t node) {
    const Scene& scene = self.scene();
    const std::vector<Mat4d> now = nodes_to_world(scene, state_now(self).nodes);
    std::vector<uint32_t> inner;
    for (uint32_t i = node + 1, end = end_of_object(scene, node); i < end; ++i) {
        if (scene.nodes[i].body) inner.push_back(i);
    }
    if (inner.size() != 1) return now[node];
    const std::vector<Mat4d> unsimulated = nodes_to_world(scene, state_at(scene, self.live().time()).nodes);
    if (now[inner[0]] == unsimulated[inner[0]]) return now[node];
    return now[inner[0]] * inverse(unsimulated[inner[0]]) * unsimulated[node];
}

// The nodes of an object whose meshes have morph targets.
std::vector<uint32_t> morphing_nodes(const Scene& scene, uint32_t object) {
    const auto morphs = [&](uint32_t mesh) { return !scene.meshes[mesh].morph_targets.empty(); };
    std::vector<uint32_t> nodes;
    for (uint32_t i = object, end = end_of_object(scene, object); i < end; ++i) {
        if (std::ranges::any_of(scene.nodes[i].meshes, morphs)) nodes.push_back(i);
    }
    return nodes;
}

std::vector<float> morph_weights(SharedScene& self, uint32_t object) {
    const std::vector<uint32_t> nodes = morphing_nodes(self.scene(), object);
    if (nodes.empty()) return {};
    std::vector<float> weights = self.node(nodes.front()).morph_weights;
    for (const uint32_t mesh : self.node(nodes.front()).meshes)
        weights.resize(std::max(weights.size(), self.scene().meshes[mesh].morph_targets.size()));
    return weights;
}

void set_morph_weights(SharedScene& self, uint32_t object, const std::vector<float>& weights) {
    for (const uint32_t node : morphing_nodes(self.scene(), object))
        self.live().edit().nodes[node].morph_weights = weights;
}

std::vector<uint32_t> joints_of(SharedScene& self, uint32_t object) {
    std::vector<uint32_t> joints;
    for (uint32_t i = object, end = end_of_object(self.scene(), object); i < end; ++i) {
        if (const std::optional<uint32_t> skin = self.node(i).skin)
            std::ranges::copy(self.scene().skins[*skin].joints, std::back_inserter(joints));
    }
    return joints;
}

Animation animation_from(const scene_file::Action& action, const Scene& scene, uint32_t node) {
    Animation own;
    for (const char* property : {"translation", "scale", "visible"})
        add_track(own, action, {.index = node, .property = property});
    add_rotation(own, action, node);
    const std::vector<uint32_t> morphing = morphing_nodes(scene, node);
    if (action.has("morph_weights") && morphing.empty())
        throw std::invalid_argument("it has no morph targets for morph_weights to blend");
    for (const uint32_t piece : morphing)
        add_track(own, action, {.index = piece, .property = "morph_weights"});
    if (action.path) {
        PathMotion& motion = own.paths.emplace_back(*action.path);
        motion.node = node;
        if (std::ranges::count(scene.lights, node, &Light::node) +
                std::ranges::count(scene.cameras, node, &SceneCamera::node) >
            0)
            motion.forward = {0, 0, -1};
    }
    std::vector<Animation> timed;
    play(std::move(own), action, timed);
    return timed.empty() ? Animation() : std::move(timed.front());
}

// It replaces whatever moved the same things before.
void add_to_every_animation(Scene& scene, const Animation& more) {
    if (scene.animations.empty()) scene.animations.push_back({.name = "scene"});
    for (Animation& animation : scene.animations) {
        for (const Track& track : more.tracks) {
            std::erase_if(animation.tracks, [&](const Track& old) {
                return old.subject == track.subject && old.index == track.index &&
                       old.property == track.property;
            });
            if (track.property == "translation")
                std::erase_if(animation.paths,
                              [&](const PathMotion& old) { return old.node == track.index; });
        }
        for (const PathMotion& path : more.paths)
            std::erase_if(animation.paths, [&](const PathMotion& old) { return old.node == path.node; });
        for (const IkChain& chain : more.chains)
            std::erase_if(animation.chains, [&](const IkChain& old) { return old.tip == chain.tip; });
        merge(animation, more);
    }
}

void animate(SharedScene& self, uint32_t node, const nb::dict& table) {
    scene_file::Action action;
    read_table(scene_value(table), "animate", [&](scene_file::Keys& key) {
        scene_file::object_animation.declare(key, action);
        const Node& rest = self.node(node);
        action.start_from(key, scene_file::object_keyframe,
                          scene_file::keyframe_at_rest(take_apart(rest.transform), rest.visible));
    });
    const Animation animation = animation_from(action, self.scene(), node);
    add_to_every_animation(self.live().edit(), animation);
}

using Hinges = std::vector<std::tuple<uint32_t, Vec3d, double, double>>;

IkChain make_chain(const Hinges& hinges, uint32_t tip, const Vec3d& tip_offset, uint8_t method) {
    IkChain chain{.tip = tip, .tip_offset = tip_offset, .method = IkMethod(method)};
    for (const auto& [node, axis, min, max] : hinges) chain.hinges.push_back({node, axis, min, max});
    return chain;
}

nb::tuple solve(SharedScene& self, const IkChain& chain, const Vec3d& target) {
    const IkSolution solution =
        self.work([&](LiveScene& live) { return solve_ik(live.scene(), chain, target); });
    return nb::make_tuple(solution.angles, solution.transforms, solution.tip);
}

}  // namespace

void bind_motion(nb::module_& module, nb::class_<SharedScene>& scene) {
    nb::class_<IkChain>(module, "Chain").def(nb::new_(&make_chain));
    scene.def("animations", &describe_animations)
        .def("find_animation",
             [](SharedScene& self, const std::string& name) {
                 const Scene& scene = self.scene();
                 return name.empty() && runs_by_itself(scene) ? 0 : find_animation(scene.animations, name);
             })
        .def("moment",
             [](SharedScene& self, uint32_t /*node*/) -> std::optional<std::pair<uint32_t, double>> {
                 const std::optional<Moment>& moment = self.live().time();
                 return moment ? std::optional(std::pair(moment->animation, moment->seconds)) : std::nullopt;
             })
        .def("set_moment",
             [](SharedScene& self, uint32_t /*node*/,
                const std::optional<std::pair<uint32_t, double>>& moment) {
                 self.live().set_time(moment ? std::optional(Moment{moment->first, moment->second})
                                             : std::nullopt);
             })
        .def("name", [](SharedScene& self, uint32_t node) { return text(self.node(node).name); })
        .def("posed_transform", &posed_transform)
        .def("posed_vertices", &posed_vertices)
        .def("morph_weights", &morph_weights)
        .def("set_morph_weights", &set_morph_weights)
        .def("joints", &joints_of)
        .def("animate", &animate)
        .def("solve_ik", &solve)
        .def("add_chain", [](SharedScene& self, IkChain chain, uint32_t target) {
            chain.target = target;
            if (const auto fault = fault_of(chain, self.scene())) throw std::invalid_argument(*fault);
            add_to_every_animation(self.live().edit(), {.chains = {std::move(chain)}});
        });
}

}  // namespace halation::python
