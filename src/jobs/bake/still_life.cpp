#include "jobs/bake/still_life.h"

#include <halation/error.h>
#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>

#include "geometry/vertices.h"
#include "jobs/inputs.h"
#include "jobs/selection.h"
#include "jobs/simulated.h"
#include "jobs/timeline.h"
#include "scene/media.h"
#include "scene/validate.h"
#include "stage/parts.h"

namespace halation::baking {
namespace {

constexpr uint64_t most_baked_triangles = 20'000'000;

void check_triangle_count(const Pose& pose) {
    uint64_t triangles = 0;
    for (const Instance& instance : pose.instances) triangles += pose.meshes[instance.mesh]->triangles.size();
    if (triangles <= most_baked_triangles) return;
    throw Error(fmt::format(
        "each instance needs light of its own, which makes {} triangles, but baking takes {} at most",
        triangles, most_baked_triangles));
}

// All but the meshes.
Scene bare_scene(const Scene& scene, const Pose& pose, const SceneState& state) {
    Scene still{.materials = {pose.materials.begin(), pose.materials.end()},
                .images = scene.images,
                .cameras = pose.cameras,
                .lights = pose.lights,
                .decals = scene.decals,
                .up = scene.up};
    for (size_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        still.nodes.push_back({.name = node.name,
                               .parent = node.parent,
                               .transform = state.nodes[i].transform,
                               .visible = state.nodes[i].visible,
                               .one_object = node.one_object,
                               .backdrop = node.backdrop});
    }
    for (Material& material : still.materials) {
        for (Pattern& pattern : material.patterns)
            pattern.position += std::exchange(pattern.velocity, Vec3f(0)) * float(pose.seconds);
    }
    return still;
}

Mesh turned_over(Mesh mesh) {
    for (Triangle& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
    for (Vec3f& normal : mesh.normals) normal = -normal;
    for (Vec4f& tangent : mesh.tangents) tangent = -tangent;
    mesh.polygon_sizes = mesh.polygon_vertices = {};
    return mesh;
}

void add_mesh(Mesh mesh, uint32_t node, const Mat4d& to_world, StillLife& still) {
    still.scene.nodes[node].meshes.push_back(uint32_t(still.scene.meshes.size()));
    still.scene.meshes.push_back(std::move(mesh));
    still.mesh_to_world.push_back(to_world);
}

void add_instance(const Scene& scene, const Pose& pose, const Instance& instance, BakedSides sides,
                  StillLife& still) {
    Mesh mesh = *pose.meshes[instance.mesh];
    mesh.morph_targets = {}, mesh.influences = {}, mesh.field = nullptr;
    uint32_t node = instance.node;
    if (const Node& own = scene.nodes[node]; own.skin || !own.copies.empty()) {
        still.scene.nodes.push_back(
            {.name = own.name, .transform = instance.to_world, .backdrop = pose.node_is_backdrop[node]});
        node = uint32_t(still.scene.nodes.size() - 1);
        mesh.origin = Vec3d(0);
    }
    if (!mesh.lines.empty() || !mesh.points.empty()) {
        Mesh& strokes = still.strokes.emplace_back(node, mesh).second;
        strokes.triangles = {}, strokes.polygon_sizes = strokes.polygon_vertices = {};
        mesh.lines = {}, mesh.points = {};
        drop_unused_vertices(strokes), drop_unused_vertices(mesh);
    }
    if (mesh.triangles.empty()) return;
    if (sides == BakedSides::both && pose.materials[mesh.material].double_sided) {
        still.scene.materials[mesh.material].double_sided = false;
        add_mesh(turned_over(mesh), node, instance.to_world, still);
    }
    add_mesh(std::move(mesh), node, instance.to_world, still);
}

}  // namespace

std::vector<double> areas_in_world(const StillLife& still) {
    std::vector<double> areas;
    for (size_t m = 0; m < still.scene.meshes.size(); ++m) {
        const Mesh& mesh = still.scene.meshes[m];
        const Mat3d to_world(still.mesh_to_world[m]);
        const auto edge = [&](uint32_t from, uint32_t to) {
            return to_world * (Vec3d(mesh.positions[to]) - Vec3d(mesh.positions[from]));
        };
        for (const auto [a, b, c] : mesh.triangles)
            areas.push_back(length(cross(edge(a, b), edge(a, c))) / 2);
    }
    return areas;
}

StillLife freeze(const Scene& scene, const BakeOptions& options) {
    validate(scene);
    const SceneState state = Simulated().state_at(scene, moment_of_still(scene, options.render));
    Pose pose = pose_of(scene, state, hidden_nodes(scene, options.render));
    std::erase_if(pose.instances, [&](const Instance& instance) {
        return !can_show(pose, instance) ||
               is_surfaceless(pose.materials[pose.meshes[instance.mesh]->material]);
    });
    check_triangle_count(pose);
    StillLife still{bare_scene(scene, pose, state)};
    still.scene.up = options.render.up.value_or(scene.up);
    still.scene.files = files_read(scene, options.render);
    for (const Instance& instance : pose.instances) add_instance(scene, pose, instance, options.sides, still);
    if (still.scene.meshes.empty()) throw Error("no triangles show, so there is nothing to bake");
    if (std::ranges::max(areas_in_world(still)) == 0)
        throw Error("its triangles have no area, so there is nothing to bake");
    return still;
}

}  // namespace halation::baking
