#include "jobs/simulation/standins.h"

#include <halation/body.h>
#include <halation/compose.h>
#include <halation/error.h>
#include <halation/transform.h>

#include <fmt/format.h>
#include <glm/gtc/matrix_inverse.hpp>

#include "jobs/simulated.h"

namespace halation {
namespace {

// Each node with a stand-in gets the stand-in's space, and its children stay where they are.
void settle_standins(std::span<const NodeState> states, Scene& scene) {
    const std::vector<Mat4d> before = nodes_to_world(scene, states);
    std::vector<Mat4d> after = before;
    for (uint32_t i = 0; i < states.size(); ++i) {
        Node& node = scene.nodes[i];
        if (const Standin* standin = states[i].standin.get(); standin != nullptr && !node.meshes.empty()) {
            take_meshes_from(node);
            give_meshes(*standin, i, scene);
            if (!standin->meshes.empty()) after[i] = translation(standin->origin);
        }
        if (after[i] != before[i] || (node.parent && after[*node.parent] != before[*node.parent]))
            node.transform = node.parent ? affineInverse(after[*node.parent]) * after[i] : after[i];
    }
    drop_unused(scene);
}

}  // namespace

Mesh mesh_of(const Standin::Part& part) {
    Mesh mesh = *part.rest;
    mesh.origin = Vec3d(0), mesh.field = nullptr, mesh.morph_targets = {}, mesh.influences = {};
    if (part.vertices) mesh.positions = part.vertices->positions, mesh.normals = part.vertices->normals;
    return mesh;
}

void give_meshes(const Standin& standin, uint32_t node, Scene& scene) {
    const auto give = [&](Mesh mesh) {
        scene.nodes[node].meshes.push_back(scene.meshes.size());
        scene.meshes.push_back(std::move(mesh));
    };
    // With an empty mesh it is still an object, so later ones keep their ids.
    if (standin.meshes.empty() || standin.copies.empty()) return give({});
    for (const Standin::Part& part : standin.meshes) give(mesh_of(part));
    if (standin.copies != Standin().copies) scene.nodes[node].copies = standin.copies;
}

void take_meshes_from(Node& node) {
    node.meshes.clear(), node.copies.clear(), node.morph_weights.clear(), node.skin.reset();
}

void remove_bodies(Scene& scene) {
    for (Node& node : scene.nodes) node.body = nullptr;
    scene.physics = nullptr;
}

bool is_smoke(const Scene& scene, const Standin& standin) {
    return !standin.meshes.empty() && standin.meshes.front().rest->material >= scene.materials.size();
}

void warn_of_smoke(const Scene& scene, std::vector<std::string>& warnings) {
    for (const Node& node : scene.nodes) {
        if (!node.body || !std::holds_alternative<body::Smoke>(node.body->kind)) continue;
        warnings.push_back(printable(fmt::format(
            "the smoke {:?} is left out; halation simulate writes its grids to .npz", node.name)));
    }
}

Scene posed_for_file(Scene scene, SceneState state, std::vector<std::string>& warnings) {
    warn_of_smoke(scene, warnings);
    for (NodeState& node : state.nodes) {
        if (node.standin && is_smoke(scene, *node.standin)) node.standin = std::make_shared<Standin>();
    }
    return posed_in(std::move(scene), std::move(state));
}

Scene posed_in(Scene scene, SceneState state) {
    bool has_standins = false;
    for (size_t i = 0; i < scene.nodes.size(); ++i) {
        scene.nodes[i].transform = state.nodes[i].transform;
        scene.nodes[i].morph_weights = std::move(state.nodes[i].morph_weights);
        scene.nodes[i].visible = state.nodes[i].visible;
        has_standins = has_standins || state.nodes[i].standin;
    }
    scene.cameras = std::move(state.cameras);
    scene.lights = std::move(state.lights);
    if (!state.materials.empty()) scene.materials = std::move(state.materials);
    for (Material& material : scene.materials) {
        for (Pattern& pattern : material.patterns)
            pattern.position += pattern.velocity * float(state.seconds);
    }
    scene.animations.clear();
    remove_bodies(scene);
    if (has_standins) settle_standins(state.nodes, scene);
    return scene;
}

}  // namespace halation
