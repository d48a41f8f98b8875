#include <halation/info.h>

#include <set>

#include "animate/pose.h"
#include "core/parallel.h"
#include "jobs/selection.h"
#include "jobs/settings.h"
#include "jobs/simulated.h"
#include "scene/objects.h"
#include "scene/patterns.h"
#include "scene/validate.h"

namespace halation {
namespace {

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& things) {
    std::vector<std::string> names;
    names.reserve(things.size());
    for (const Named& thing : things) names.push_back(thing.name);
    return names;
}

}  // namespace

SceneInfo info(const Scene& scene, const std::optional<Moment>& moment, const OnProgress& on_progress) {
    validate(scene);
    check_settings(scene);
    return info_in(scene, simulated_state(scene, moment, on_progress));
}

SceneInfo info_in(const Scene& scene, SceneState state) {
    SceneInfo all;
    const Pose pose = pose_of(scene, std::move(state));
    const std::vector<bool> parts = parts_of(scene);
    const Objects objects(scene);
    for (const uint32_t node : objects.nodes)
        all.objects.push_back(
            {scene.nodes[node].name, objects.id_of_node[node], 0, {}, bool(pose.node_shows[node])});
    for (size_t i = 0; i < scene.nodes.size(); ++i) {
        const std::string& name = scene.nodes[i].name;
        if (parts[i] && objects.id_of_node[i] == 0 && !name.empty()) all.groups.push_back(name);
    }

    std::vector<Box3d> bounds(pose.instances.size());
    parallel_for(bounds.size(), [&](size_t i) {
        const Instance& instance = pose.instances[i];
        Box3d box;
        for (const Vec3f& position : pose.meshes[instance.mesh]->positions)
            box.add(Vec3d(instance.to_world * Vec4d(position, 1)));
        bounds[i] = box;
    });
    for (size_t i = 0; i < bounds.size(); ++i) {
        const Mesh& mesh = *pose.meshes[pose.instances[i].mesh];
        ObjectInfo& object = all.objects[objects.id_of_node[pose.instances[i].node] - 1];
        object.triangles += mesh.triangles.size();
        object.bounds.add(bounds[i]);
        all.triangles += mesh.triangles.size();
        all.lines += mesh.lines.size();
        all.points += mesh.points.size();
        all.bounds.add(bounds[i]);
    }

    std::set<std::string> names;
    for (const Mesh& mesh : scene.meshes) {
        for (const Attribute& attribute : mesh.attributes) names.insert(attribute.name);
    }
    all.attributes.assign(names.begin(), names.end());
    names.clear();
    for (const Material& material : scene.materials) {
        for (const Pattern& pattern : material.patterns) names.emplace(pattern_kinds[size_t(pattern.kind)]);
    }
    all.patterns.assign(names.begin(), names.end());
    all.materials = names_of(scene.materials), all.images = names_of(scene.images);
    all.cameras = names_of(scene.cameras), all.lights = names_of(scene.lights);
    all.decals = names_of(scene.decals);
    return all;
}

}  // namespace halation
