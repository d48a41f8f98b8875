#include <halation/info.h>

#include <set>

#include "animate/pose.h"
#include "core/parallel.h"
#include "jobs/selection.h"
#include "scene/validate.h"

namespace halation {

SceneInfo info(const Scene& scene) {
    validate(scene);
    SceneInfo all;
    const Pose pose = rest_pose(scene);
    const std::vector<bool> parts = parts_of(scene);
    std::vector<size_t> object_of(scene.nodes.size());
    for (size_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        if (!node.meshes.empty()) {
            object_of[i] = all.objects.size();
            all.objects.push_back({node.name, int(all.objects.size()) + 1, 0, {}, !pose.node_shows[i]});
        } else if (parts[i] && !node.name.empty()) {
            all.groups.push_back(node.name);
        }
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
        ObjectInfo& object = all.objects[object_of[pose.instances[i].node]];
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
    return all;
}

}  // namespace halation
