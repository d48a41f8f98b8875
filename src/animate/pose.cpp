#include "animate/pose.h"

#include <halation/error.h>
#include <halation/transform.h>

#include <fmt/format.h>

#include <map>

#include "core/limits.h"
#include "core/parallel.h"

namespace halation {
namespace {

// All that decides a deformed mesh. Nodes that agree on it share one.
struct Shape {
    uint32_t mesh = 0;
    std::optional<uint32_t> skin;
    bool mirrored = false;
    std::vector<float> morph_weights;  // Without zeros at the end.
    // A node whose weights are animated shares with none, so that every moment has the same shapes.
    std::optional<uint32_t> owner;
    const Standin::Part* standin = nullptr;  // In place of all the rest.

    auto operator<=>(const Shape&) const = default;
};

// One of a node's meshes, before its copies are made.
struct Part {
    uint32_t node;
    uint32_t mesh;  // An index into the pose's meshes.
};

// A skinned mesh ignores its node's transform, except that a mirroring one still turns its winding over (the
// glTF 2.0 specification, section 3.7.4). So it is skinned into a mirror image, which its instance mirrors
// back.
Mat4d skinned_to_world(const Shape& shape) { return scaling({shape.mirrored ? -1 : 1, 1, 1}); }

Shape shape_of(const Scene& scene, const Pose& pose, Part part, const NodeState& state) {
    const Mesh& mesh = scene.meshes[part.mesh];
    std::span weights(state.morph_weights);
    weights = weights.first(std::min(weights.size(), mesh.morph_targets.size()));
    while (!weights.empty() && weights.back() == 0) weights = weights.first(weights.size() - 1);
    Shape shape{.mesh = part.mesh, .morph_weights = {weights.begin(), weights.end()}};
    if (state.is_morphing && !mesh.morph_targets.empty()) shape.owner = part.node;
    if (!mesh.influences.empty()) shape.skin = scene.nodes[part.node].skin;
    shape.mirrored = shape.skin && determinant(Mat3d(pose.node_to_world[part.node])) < 0;
    return shape;
}

void check_cost(const Scene& scene, std::span<const Shape> shapes) {
    std::vector<bool> is_deformed(scene.meshes.size());
    uint64_t cost = 0;
    for (const Shape& shape : shapes) {
        if (shape.standin) continue;
        if (is_deformed[shape.mesh]) cost += cost_of_deforming(scene.meshes[shape.mesh], shape.morph_weights);
        if (shape.skin) cost += scene.skins[*shape.skin].joints.size() * sizeof(Mat4d);
        is_deformed[shape.mesh] = true;
    }
    if (cost > limits::deformed_bytes) {
        throw Error(fmt::format(
            "the scene's further poses of skinned and morphed meshes come to {} MiB; the limit is {} MiB",
            cost >> 20, limits::deformed_bytes >> 20));
    }
}

Deformation deformation_of(const Scene& scene, const Pose& pose, const Shape& shape) {
    if (shape.standin) return {.vertices = shape.standin->vertices};
    Deformation deformation{shape.morph_weights};
    if (!shape.skin) return deformation;
    const Skin& skin = scene.skins[*shape.skin];
    const Mat4d from_world = skinned_to_world(shape);  // It is its own inverse.
    deformation.joints.reserve(skin.joints.size());
    for (size_t i = 0; i < skin.joints.size(); ++i)
        deformation.joints.push_back(from_world * pose.node_to_world[skin.joints[i]] * skin.mesh_to_joint[i]);
    return deformation;
}

void add_meshes(const Scene& scene, std::span<const Shape> shapes, Pose& pose) {
    check_cost(scene, shapes);
    pose.deformed.resize(shapes.size());
    parallel_for(shapes.size(), [&](size_t i) {
        const Mesh& rest = shapes[i].standin ? *shapes[i].standin->rest : scene.meshes[shapes[i].mesh];
        std::unique_ptr<DeformedMesh>& deformed = pose.deformed[i];
        if (!deformed || &deformed->rest() != &rest) deformed = std::make_unique<DeformedMesh>(rest);
        deformed->bend(deformation_of(scene, pose, shapes[i]));
    });
    for (const Mesh& mesh : scene.meshes) pose.meshes.push_back(&mesh);
    for (const auto& deformed : pose.deformed) pose.meshes.push_back(&deformed->mesh());
}

void add_instances(const Standin& standin, Part part, Pose& pose) {
    for (Mat4d copy : standin.copies) {
        copy[3] += Vec4d(standin.origin, 0);
        pose.instances.push_back({part.node, part.mesh, copy});
    }
}

// `shape` is null if the mesh is not deformed.
void add_instances(const Node& node, Part part, const Shape* shape, Pose& pose) {
    const Mat4d& node_to_world = pose.node_to_world[part.node];
    const bool is_skinned = shape && shape->skin;
    const Mat4d to_world =
        (is_skinned ? skinned_to_world(*shape) : node_to_world) * translation(pose.meshes[part.mesh]->origin);
    if (node.copies.empty()) {
        pose.instances.push_back({part.node, part.mesh, to_world});
        return;
    }
    if (is_skinned && determinant(node_to_world) == 0) return;  // The copies' space has collapsed.
    const Mat4d to_node =
        is_skinned ? inverse(node_to_world) * to_world : translation(pose.meshes[part.mesh]->origin);
    for (const Mat4d& copy : node.copies)
        pose.instances.push_back({part.node, part.mesh, node_to_world * copy * to_node});
}

void place_nodes(const Scene& scene, std::span<const NodeState> states, Pose& pose) {
    pose.node_to_world = nodes_to_world(scene, states);
    for (size_t i = 0; i < states.size(); ++i) {
        const std::optional<uint32_t> parent = scene.nodes[i].parent;
        pose.node_shows.push_back(states[i].visible && (!parent || pose.node_shows[*parent]));
        pose.node_is_backdrop.push_back(scene.nodes[i].backdrop ||
                                        (parent && pose.node_is_backdrop[*parent]));
    }
}

}  // namespace

Pose pose_of(const Scene& scene, SceneState state, std::span<const uint32_t> hidden, Pose earlier) {
    Pose pose{.deformed = std::move(earlier.deformed),
              .cameras = std::move(state.cameras),
              .lights = std::move(state.lights),
              .animated_materials = std::move(earlier.animated_materials),
              .seconds = state.seconds};
    pose.animated_materials.assign(state.materials.begin(), state.materials.end());
    pose.materials = pose.animated_materials.empty() ? scene.materials : pose.animated_materials;
    place_nodes(scene, state.nodes, pose);
    std::vector<bool> drawn = pose.node_shows;
    for (const uint32_t node : hidden) drawn[node] = false;

    const size_t stored = scene.meshes.size();
    std::vector<Part> parts;
    std::vector<Shape> shapes;
    std::map<Shape, uint32_t> index_of;
    for (uint32_t node = 0; node < scene.nodes.size(); ++node) {
        if (!drawn[node]) continue;
        if (const auto& standin = state.nodes[node].standin) {
            for (const Standin::Part& part : pose.standins.emplace_back(standin)->meshes) {
                parts.push_back({node, uint32_t(stored + shapes.size())});
                shapes.push_back({.standin = &part});
            }
            continue;
        }
        for (const uint32_t mesh : scene.nodes[node].meshes) {
            Part& part = parts.emplace_back(Part{node, mesh});
            Shape shape = shape_of(scene, pose, part, state.nodes[node]);
            if (!shape.skin && shape.morph_weights.empty() && !shape.owner) continue;
            const auto [entry, is_new] = index_of.try_emplace(shape, stored + shapes.size());
            if (is_new) shapes.push_back(std::move(shape));
            part.mesh = entry->second;
        }
    }
    add_meshes(scene, shapes, pose);
    for (const Part part : parts) {
        const Shape* shape = part.mesh < stored ? nullptr : &shapes[part.mesh - stored];
        const Standin* standin = state.nodes[part.node].standin.get();
        standin ? add_instances(*standin, part, pose)
                : add_instances(scene.nodes[part.node], part, shape, pose);
    }
    return pose;
}

}  // namespace halation
