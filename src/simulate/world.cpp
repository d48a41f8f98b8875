#include "simulate/world.h"

#include <halation/compose.h>
#include <halation/geometry.h>
#include <halation/transform.h>

#include <fmt/format.h>
#include <glm/gtc/matrix_inverse.hpp>

#include <algorithm>
#include <numeric>
#include <utility>

#include <halation/spelling.h>
#include "scene/bodies.h"
#include "scene/objects.h"

namespace halation::simulate {
namespace {

constexpr double earth_gravity = 9.81;

// With every node showing, so that all moments have the same instances.
Pose whole_pose(const Scene& scene, const Moment& moment, Pose earlier = {}) {
    SceneState state = state_at(scene, moment);
    for (NodeState& node : state.nodes) node.visible = true;
    return pose_of(scene, std::move(state), {}, std::move(earlier));
}

bool has_surface(const Scene& scene, const Mesh& mesh) {
    const Material& material = scene.materials[mesh.material];
    return !mesh.triangles.empty() && (!material.medium || material.solid);
}

bool is_rigid(const Matter& matter) { return std::holds_alternative<body::Rigid>(matter.body->kind); }

}  // namespace

World::World(const Scene& scene, uint32_t animation)
    : body_of_node(scene.nodes.size()),
      scene_(scene),
      animation_(animation),
      first_(whole_pose(scene, {animation, 0})),
      strides_(scene.nodes.size()),
      obstacle_of_node_(scene.nodes.size()) {
    gather();
    recenter();
    static const Physics usual;
    const Physics& physics = scene.physics ? *scene.physics : usual;
    gravity = physics.gravity.value_or(-earth_gravity * Vec3d(upright(scene.up)[1])), wind = physics.wind;
    if (physics.walls) obstacles.walls = {physics.walls->min - origin, physics.walls->max - origin};
    const auto add_obstacle = [&](const Matter& matter) {
        obstacle_of_node_[matter.node] = obstacles.all.size();
        obstacles.all.emplace_back(matter);
    };
    for (const Matter& matter : scenery) add_obstacle(matter);
    for (const Matter& matter : bodies) {
        if (is_rigid(matter)) add_obstacle(matter);
    }
    obstacles.begin_tick();
}

// A body is all that is below its node. Scenery is one obstacle for each copy of each node.
void World::gather() {
    const std::vector<NodeState> states = state_at(scene_, Moment{animation_, 0}).nodes;
    const Objects objects(scene_);
    std::vector<const Body*> settings(scene_.nodes.size());
    std::vector<bool> shows(scene_.nodes.size());
    for (uint32_t i = 0; i < scene_.nodes.size(); ++i) {
        const Node& node = scene_.nodes[i];
        shows[i] = states[i].visible && (!node.parent || shows[*node.parent]);
        if (node.parent) settings[i] = settings[*node.parent], body_of_node[i] = body_of_node[*node.parent];
        if (!node.body) continue;
        if (const auto outer = body_of_node[i])
            bodies[*outer].refuse(fmt::format("its part {:?} cannot have a body of its own", node.name));
        settings[i] = node.body.get();
        if (!shows[i] || !is_simulated(*node.body)) continue;
        body_of_node[i] = bodies.size();
        bodies.push_back({i, node.name, node.body.get(), first_.node_to_world[i]});
    }
    for (uint32_t i = 0, ordinal = 0, first = 0; i < first_.instances.size(); ++i, ++ordinal) {
        const auto& [node, mesh, to_world] = first_.instances[i];
        if (i == 0 || first_.instances[i - 1].node != node) ordinal = 0, first = scenery.size();
        const Matter::Piece piece{first_.meshes[mesh], to_world};
        const bool is_fixed =
            settings[node] != nullptr && std::holds_alternative<body::Fixed>(settings[node]->kind);
        if (const auto body = body_of_node[node]) {
            if (shows[node]) bodies[*body].pieces.push_back(piece);
        } else if (settings[node] != nullptr && std::holds_alternative<body::Drain>(settings[node]->kind)) {
            drains.push_back(
                {node, scene_.nodes[node].name, settings[node], first_.node_to_world[node], {piece}});
        } else if ((is_fixed || (shows[node] && settings[node] == nullptr)) &&
                   has_surface(scene_, *piece.mesh)) {
            const size_t index = first + ordinal % std::max<size_t>(scene_.nodes[node].copies.size(), 1);
            if (index == scenery.size()) {
                const std::string& name = scene_.nodes[objects.nodes[objects.id_of_node[node] - 1]].name;
                scenery.push_back({node, name, settings[node], first_.node_to_world[node]});
                instances_of_scenery_.emplace_back();
            }
            scenery[index].pieces.push_back(piece), instances_of_scenery_[index].push_back(i);
        }
    }
}

void World::recenter() {
    Box3d all;
    for (const Matter& body : bodies) {
        if (body.pieces.empty()) body.refuse("it has no shape");
        if (determinant(body.to_space) == 0) body.refuse("its scale is 0");
        all.add(body.bounds());
    }
    // Near the world's own origin, round coordinates stay round.
    if (!all.empty() && length(all.center()) > 4 * length(all.size())) origin = all.center();
    for (std::vector<Matter>* list : {&bodies, &scenery, &drains}) {
        for (Matter& matter : *list) {
            matter.to_space = translation(-origin) * matter.to_space;
            for (Matter::Piece& piece : matter.pieces) piece.to_space = translation(-origin) * piece.to_space;
        }
    }
}

void World::begin_tick(int64_t number) {
    time = double(number) * tick;
    for (Stride& stride : strides_) stride.from = stride.to;
    if (!scene_.animations.empty()) follow_animation(double(number + 1) * tick);
}

void World::follow_animation(double seconds) {
    latest_ = whole_pose(scene_, {animation_, seconds}, std::move(latest_));
    const Mat4d to_space = translation(-origin);
    for (size_t node = 0; node < strides_.size(); ++node) {
        const Mat4d &first = first_.node_to_world[node], &now = latest_.node_to_world[node];
        strides_[node].to = now == first || determinant(first) == 0
                                ? Mat4d(1)
                                : to_space * now * affineInverse(to_space * first);
    }
    for (size_t i = 0; i < scenery.size(); ++i) {
        const Mat4d& motion = strides_[scenery[i].node].to;
        Obstacle& obstacle = obstacles.all[i];
        Matter now;
        bool bends = obstacle.bends() || classify(motion) != MapClass();
        for (const uint32_t index : instances_of_scenery_[i]) {
            const Instance& instance = latest_.instances[index];
            const DeformedMesh* deformed = latest_.deformed_at(instance.mesh);
            bends = bends || (deformed != nullptr && deformed->change() != DeformedMesh::Change::none);
            now.pieces.push_back({latest_.meshes[instance.mesh], to_space * instance.to_world});
        }
        if (!bends) {
            obstacle.move(motion);
            continue;
        }
        const Surface& surface = obstacle.shell().surface();
        std::vector<Vec3f> points(surface.points.size());
        auto point = surface.point_of_vertex.begin();
        for (const Matter::Piece& piece : now.pieces) {
            for (const Vec3f& position : piece.mesh->positions)
                points[*point++] = piece.to_space * Vec4d(position, 1);
        }
        obstacle.bend(std::move(points));
    }
}

void World::move_rigid(const Matter& body, const Mat4d& motion) { obstacle_of(body.node)->move(motion); }

Mat4d World::motion_of(uint32_t node, double share) const {
    if (const auto body = body_of_node[node]) {
        if (const auto obstacle = obstacle_of_node_[bodies[*body].node])
            return obstacles.all[*obstacle].motion(share);
    }
    return strides_[node].from + share * (strides_[node].to - strides_[node].from);
}

bool World::is_still(uint32_t node) const {
    if (scene_.animations.empty()) return true;
    const Animation& animation = scene_.animations[animation_];
    if (scene_.nodes[node].skin || !animation.chains.empty()) return false;
    for (std::optional<uint32_t> above = node; above; above = scene_.nodes[*above].parent) {
        const auto is_its = [&](const Track& track) {
            return track.subject == Subject::node && track.index == above;
        };
        if (std::ranges::any_of(animation.tracks, is_its) ||
            std::ranges::count(animation.paths, *above, &PathMotion::node) > 0)
            return false;
    }
    return true;
}

Obstacle* World::obstacle_of(uint32_t node) {
    const auto body = body_of_node[node];
    const auto index = obstacle_of_node_[body ? bodies[*body].node : node];
    return index ? &obstacles.all[*index] : nullptr;
}

// An object's outer nodes may have its name too. The last is the one that its animation moves.
uint32_t World::node_named(std::string_view name, const Matter& body) const {
    std::optional<uint32_t> found;
    std::vector<std::string_view> names;
    for (uint32_t i = 0; i < scene_.nodes.size(); ++i) {
        if (names.emplace_back(scene_.nodes[i].name) != name) continue;
        std::optional<uint32_t> above = scene_.nodes[i].parent;
        while (found && above && above != found) above = scene_.nodes[*above].parent;
        if (found && !above) body.refuse(fmt::format("several objects are called {:?}", name));
        found = i;
    }
    if (!found) body.refuse(fmt::format("there is no object {:?}{}", name, suggestion(name, names)));
    return *found;
}

std::vector<uint32_t> World::chosen_by(const Pin& pin, const Matter& body,
                                       std::span<const Vec3f> points) const {
    const double tolerance = 1e-4 * length(body.bounds().size());
    std::vector<uint32_t> chosen(points.size());
    std::iota(chosen.begin(), chosen.end(), 0);
    const auto place = [&](uint32_t i) { return origin + Vec3d(points[i]); };
    if (const std::optional<Box3d>& box = pin.box) {
        const Box3d wider{min(box->min, box->max) - tolerance, max(box->min, box->max) + tolerance};
        std::erase_if(chosen, [&](uint32_t i) { return !contains(wider, place(i)); });
    }
    if (chosen.empty()) return chosen;
    for (const Vec3d& side : pin.sides) {
        const auto height = [&](uint32_t i) { return dot(Vec3d(points[i]), side); };
        const double top = height(std::ranges::max(chosen, {}, height));
        std::erase_if(chosen, [&](uint32_t i) { return height(i) < top - tolerance; });
    }
    if (const std::optional<Vec3d>& near = pin.near)
        chosen = {std::ranges::min(chosen, {}, [&](uint32_t i) { return distance(place(i), *near); })};
    return chosen;
}

std::vector<Held> World::pinned(const Matter& body, std::span<const Vec3f> points) const {
    std::vector<std::optional<uint32_t>> holders(points.size());
    for (const Pin& pin : body.body->pins) {
        const std::vector<uint32_t> chosen = chosen_by(pin, body, points);
        if (chosen.empty()) body.refuse("a pin's box holds none of it");
        const uint32_t node = pin.to.empty() ? body.node : node_named(pin.to, body);
        for (const uint32_t i : chosen) holders[i] = node;
    }
    std::vector<Held> held;
    for (uint32_t i = 0; i < points.size(); ++i) {
        if (const auto node = holders[i]) held.push_back({i, *node});
    }
    return held;
}

}  // namespace halation::simulate
