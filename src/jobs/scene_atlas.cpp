#include "jobs/scene_atlas.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>

#include "animate/pose.h"
#include "scene/material_list.h"
#include "stage/maps.h"

namespace halation {
namespace {

struct Places {
    size_t count = 0;
    Mat4d largest{0};

    void add(const Mat4d& to_world) {
        const auto size = [](const Mat3d& m) { return length(m[0]) + length(m[1]) + length(m[2]); };
        if (size(to_world) > size(largest)) largest = to_world;
        ++count;
    }
};

// Hidden nodes count too, as they are written.
std::vector<Places> places_of_meshes(const Scene& scene) {
    const std::vector<Mat4d> node_to_world = rest_pose(scene).node_to_world;
    std::vector<Places> places(scene.meshes.size());
    for (size_t n = 0; n < scene.nodes.size(); ++n) {
        const Node& node = scene.nodes[n];
        for (const uint32_t mesh : node.meshes) {
            Mat4d to_world = node_to_world[n];
            if (node.skin && !scene.meshes[mesh].influences.empty()) {
                const Skin& skin = scene.skins[*node.skin];
                const uint32_t joint = scene.meshes[mesh].influences[0].joint;
                to_world = node_to_world[skin.joints[joint]] * skin.mesh_to_joint[joint];
            }
            if (node.copies.empty()) places[mesh].add(to_world);
            for (const Mat4d& copy : node.copies) places[mesh].add(to_world * copy);
        }
    }
    return places;
}

}  // namespace

int first_free_uv_set(const Scene& scene) {
    int first = 0;
    for (const Mesh& mesh : scene.meshes) {
        for (const MaterialTexture& slot : material_textures) {
            const std::optional<Texture>& texture = scene.materials[mesh.material].*slot.member;
            if (texture && has_uv_set(mesh, texture->uv_set))
                first = std::max(first, int(texture->uv_set) + 1);
        }
    }
    return first;
}

void unwrap_in_place(Scene& scene, const AtlasOptions& options) {
    const std::vector<Places> places = places_of_meshes(scene);
    std::vector<Mesh*> meshes;
    std::vector<AtlasInput> inputs;
    bool shares = false, replaces = false;
    for (size_t i = 0; i < places.size(); ++i) {
        Mesh& mesh = scene.meshes[i];
        if (places[i].count == 0 || mesh.triangles.empty()) continue;
        meshes.push_back(&mesh);
        inputs.push_back({&mesh, places[i].largest});
        shares |= places[i].count > 1;
        replaces |= has_uv_set(mesh, options.uv_set);
    }
    Atlas atlas = unwrap(inputs, options);
    if (atlas.chart_count == 0) throw Error("the model has no surface to unwrap");
    for (size_t i = 0; i < meshes.size(); ++i) *meshes[i] = std::move(atlas.meshes[i].mesh);
    if (shares) scene.warnings.emplace_back("the instances of a mesh share its place in the atlas");
    if (replaces)
        scene.warnings.push_back(
            fmt::format("the atlas replaces UV set {}, which no texture uses", options.uv_set));
}

}  // namespace halation
