#include <halation/info.h>

#include <set>

#include "animate/pose.h"
#include "core/parallel.h"
#include "scene/validate.h"

namespace halation {

SceneInfo info(const Scene& scene) {
    validate(scene);
    SceneInfo all;
    std::vector<size_t> object_nodes;
    for (size_t node = 0; node < scene.nodes.size(); ++node) {
        if (scene.nodes[node].meshes.empty()) continue;
        object_nodes.push_back(node);
        all.objects.push_back({scene.nodes[node].name, int(object_nodes.size()), 0, {}});
        for (const uint32_t mesh : scene.nodes[node].meshes) {
            all.objects.back().triangles += scene.meshes[mesh].triangles.size();
            all.points += scene.meshes[mesh].points.size();
        }
        all.triangles += all.objects.back().triangles;
    }

    const Pose pose = rest_pose(scene);
    parallel_for(object_nodes.size(), [&](size_t object) {
        Box3d bounds;
        for (const uint32_t index : scene.nodes[object_nodes[object]].meshes) {
            const Mesh& mesh = scene.meshes[index];
            const Mat4d to_world = mesh_to_world(pose, object_nodes[object], mesh);
            for (const Vec3f& position : mesh.positions) bounds.add(Vec3d(to_world * Vec4d(position, 1)));
        }
        all.objects[object].bounds = bounds;
    });
    for (const ObjectInfo& object : all.objects) all.bounds.add(object.bounds);

    std::set<std::string> names;
    for (const Mesh& mesh : scene.meshes) {
        for (const Attribute& attribute : mesh.attributes) names.insert(attribute.name);
    }
    all.attributes.assign(names.begin(), names.end());
    return all;
}

}  // namespace halation
