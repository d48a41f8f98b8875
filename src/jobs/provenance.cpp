#include "jobs/provenance.h"

#include "jobs/snapshot.h"
#include "scene/objects.h"

namespace halation {
namespace {

size_t element_count(const Mesh& mesh) {
    return mesh.triangles.size() + mesh.lines.size() + mesh.points.size();
}

// For each node: the pieces of one object count on from each other.
std::vector<uint32_t> first_triangles(const Scene& scene, std::span<const int32_t> id_of_node) {
    std::vector<uint32_t> starts(scene.nodes.size());
    for (size_t i = 1; i < starts.size(); ++i) {
        if (id_of_node[i] != id_of_node[i - 1]) continue;
        starts[i] = starts[i - 1];
        for (const uint32_t mesh : scene.nodes[i - 1].meshes) starts[i] += element_count(scene.meshes[mesh]);
    }
    return starts;
}

}  // namespace

Provenance::Provenance(const Scene& scene, const Pose& pose, const Stage& stage, const DetailLevels& details)
    : ids(stage.instances.size()),
      pose_(pose),
      stage_(stage),
      details_(details),
      in_node_(pose.instances.size()) {
    const std::vector<int32_t> id_of_node = Objects(scene).id_of_node;
    for (size_t i = 0; i < ids.size(); ++i) ids[i] = id_of_node[pose.instances[stage.sources[i]].node];

    const std::vector<uint32_t> starts = first_triangles(scene, id_of_node);
    for (size_t i = 0; i < in_node_.size(); ++i) {
        in_node_[i].first_triangle = int32_t(starts[pose.instances[i].node]);
        if (i == 0 || pose.instances[i].node != pose.instances[i - 1].node) continue;
        const Instance& before = pose.instances[i - 1];
        in_node_[i] = {in_node_[i - 1].index + 1, in_node_[i - 1].first_triangle};
        if (in_node_[i].index % std::max<size_t>(scene.nodes[before.node].copies.size(), 1) != 0) continue;
        in_node_[i].first_triangle =
            int32_t(in_node_[i].first_triangle + element_count(*pose.meshes[before.mesh]));
    }
}

Provenance::Place Provenance::place_of(int32_t instance, int32_t triangle, Vec2f point) const {
    const uint32_t source = stage_.sources[instance];
    const Mesh& mesh = *pose_.meshes[pose_.instances[source].mesh];
    const StageMesh& staged = stage_.meshes.meshes[stage_.instances[instance].mesh];
    const bool on_field = triangle < 0;
    triangle -= staged.first_triangle;
    const int32_t drawn = on_field ? -1 : staged.sources.empty() ? triangle : staged.sources[triangle];
    Place place{&pose_.instances[source],
                &mesh,
                in_node_[source].index,
                drawn < 0 ? -1 : in_node_[source].first_triangle + drawn,
                {},
                {1 - point.x - point.y, point}};
    if (drawn < 0) return place;
    if (const auto origins = details_.origins(stage_.instances[instance].mesh); !origins.empty()) {
        const Triangle& corners = stage_.meshes.triangles[staged.first_triangle + triangle];
        for (int k = 0; k < 3; ++k) place.vertices[k] = origins[corners[k]].vertex;
        place.triangle = in_node_[source].first_triangle + origins[corners[place.nearest_corner()]].triangle;
        return place;
    }
    if (const size_t line = drawn - mesh.triangles.size(); size_t(drawn) < mesh.triangles.size()) {
        place.vertices = mesh.triangles[drawn];
    } else if (line < mesh.lines.size()) {
        const auto [a, b] = mesh.lines[line];
        place.vertices = {a, triangle % 2 == 0 ? a : b, b};  // The two halves of its ribbon.
    } else {
        place.vertices.fill(mesh.points[line - mesh.lines.size()]);
        place.weights = {1, 0, 0};
    }
    return place;
}

Vec3d Provenance::position_of(const Place& place, const Vec3f& on_stage) const {
    if (place.triangle < 0) return stage_.origin + Vec3d(on_stage);
    return place.instance->to_world * Vec4d(place.blend(place.mesh->positions), 1);
}

std::optional<Vec3d> Provenance::position_in(const Snapshot& pose, const Place& place,
                                             const Vec3f& on_stage) const {
    const Snapshot::Part* part = pose.find(place.instance->node, place.in_node, place.mesh->positions.size());
    if (!part) return std::nullopt;
    const Vec4d local = place.triangle < 0
                            ? inverse(place.instance->to_world) * Vec4d(position_of(place, on_stage), 1)
                            : Vec4d(place.blend(*part->positions), 1);
    return Vec3d(part->to_world * local);
}

}  // namespace halation
