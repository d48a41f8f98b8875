#include "jobs/bake/faces.h"

#include <algorithm>

#include "core/sampling.h"
#include "jobs/kernels.h"

namespace halation::baking {

Faces::Faces(const Pose& pose, const Stage& staged, const Tracer& its_tracer, const Charts& its_charts)
    : stage(staged),
      tracer(its_tracer),
      charts(its_charts),
      backs(charts.count),
      places_(charts.of_face.size()),
      first_of_mesh_{0} {
    for (const Mesh* mesh : pose.meshes)
        first_of_mesh_.push_back(first_of_mesh_.back() + uint32_t(mesh->triangles.size()));
    for (int32_t instance = 0; instance < std::ssize(stage.instances); ++instance) {
        first_of_instance_.push_back(first_of_mesh_[pose.instances[stage.sources[instance]].mesh]);
        const StageMesh& mesh = stage.meshes.meshes[stage.instances[instance].mesh];
        for (int32_t t = mesh.first_triangle; t < mesh.first_triangle + mesh.triangle_count; ++t)
            places_[face_of({instance, t})] = {instance, t};
    }
}

uint32_t Faces::face_of(const Hit& hit) const {
    const StageMesh& mesh = stage.meshes.meshes[stage.instances[hit.instance].mesh];
    const int32_t triangle = hit.triangle - mesh.first_triangle;
    return first_of_instance_[hit.instance] + (mesh.sources.empty() ? triangle : mesh.sources[triangle]);
}

float Faces::area(uint32_t face) const {
    const auto [a, b, c] = corners(face);
    return float(length(cross(Vec3d(b - a), Vec3d(c - a))) / 2);
}

Dab Faces::dab(const Spot& spot, float width, const Vec4f& light) const {
    const auto [instance, triangle] = places_[spot.face];
    return {blend(corners(spot.face), spot.weights), width, light, light.w, instance, triangle,
            backs[chart_of(spot.face)] ? -1.f : 1.f};
}

float Faces::headroom() const {
    const Vec3d size = stage.bounds.size();
    return float(std::max(std::min({size.x, size.y, size.z}), 1e-3 * length(size)));
}

void RayList::add_fan(const Receptor& from, int count, uint32_t seed, float far, uint32_t first) {
    origins.resize(size() + count), directions.resize(origins.size());
    fastest<JobKernels>().spread_fan(from, seed, first, far, std::span(origins).last(count),
                                     std::span(directions).last(count));
}

std::vector<Hit> RayList::closest(const Tracer& tracer, bool from_camera) const {
    std::vector<Hit> hits(size());
    tracer.closest(rays(), from_camera, hits.data());
    return hits;
}

std::vector<uint8_t> RayList::blocked(const Tracer& tracer) const {
    std::vector<uint8_t> blocked(size());
    tracer.blocked_by_opaque(rays(), blocked.data());
    return blocked;
}

Vec2f even_pair(uint32_t seed, uint32_t index, uint32_t dimension) {
    const auto [x, y] = scalar::Sampler(scalar::hash(seed), index).pair(dimension);
    return {x, y};
}

}  // namespace halation::baking
