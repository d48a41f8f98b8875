#include "stage/arrangement.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <numeric>

#include "geometry/character.h"
#include "geometry/tangents.h"

namespace halation {
namespace {

float half_area(const Box3f& box) {
    const Vec3f size = box.size();
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

// Whether runs of consecutive triangles typically fill far more space than their members do.
bool is_scattered(std::span<const Vec3f> positions, std::span<const Triangle> triangles) {
    constexpr size_t run_length = 64;
    constexpr float tolerated_waste = 16;
    const size_t run_count = std::min<size_t>(128, triangles.size() / (4 * run_length));
    size_t scattered_runs = 0;
    for (size_t run = 0; run < run_count; ++run) {
        Box3f whole;
        float parts = 0;
        for (const Triangle& triangle : triangles.subspan(run * (triangles.size() / run_count), run_length)) {
            Box3f box;
            for (const uint32_t vertex : triangle) box.add(positions[vertex]);
            whole.add(box);
            parts += half_area(box);
        }
        scattered_runs += half_area(whole) > tolerated_waste * parts ? 1 : 0;
    }
    return scattered_runs > run_count / 4;
}

// Triangles along a Morton curve, and vertices in the order of their first use.
Arrangement sort_spatially(const Mesh& mesh) {
    Arrangement sorted;
    const size_t count = mesh.triangles.size();
    std::vector<Vec3f> middles;
    middles.reserve(count);
    for (const auto [a, b, c] : mesh.triangles)
        middles.push_back((mesh.positions[a] + mesh.positions[b] + mesh.positions[c]) / 3.f);
    std::vector<uint32_t> places(count);
    meshopt_spatialSortRemap(places.data(), &middles[0].x, count, sizeof(Vec3f));
    sorted.triangles.resize(count), sorted.source_triangles.resize(count);
    for (size_t i = 0; i < count; ++i)
        sorted.triangles[places[i]] = mesh.triangles[i], sorted.source_triangles[places[i]] = int32_t(i);

    constexpr uint32_t unseen = UINT32_MAX;
    std::vector<uint32_t> new_index(mesh.positions.size(), unseen);
    for (uint32_t& vertex : std::span(sorted.triangles.front().data(), 3 * count)) {
        if (new_index[vertex] == unseen) {
            new_index[vertex] = sorted.source_vertices.size();
            sorted.source_vertices.push_back(vertex);
        }
        vertex = new_index[vertex];
    }
    return sorted;
}

template <class T>
std::vector<T> arranged(const std::vector<T>& values, const Arrangement& arrangement, size_t each = 1) {
    if (arrangement.source_vertices.empty()) return values;
    std::vector<T> picked;
    picked.reserve(arrangement.source_vertices.size() * each);
    for (const uint32_t vertex : arrangement.source_vertices) {
        for (size_t i = 0; i < each; ++i) picked.push_back(values[vertex * each + i]);
    }
    return picked;
}

void add_normals(const Mesh& mesh, Arrangement& arrangement) {
    const float crease_degrees = crease_angle(mesh);
    if (arrangement.triangles.empty()) {
        static_cast<CreasedNormals&>(arrangement) =
            creased_normals(mesh.positions, mesh.triangles, crease_degrees);
        return;
    }
    CreasedNormals creased =
        creased_normals(arranged(mesh.positions, arrangement), arrangement.triangles, crease_degrees);
    for (uint32_t& vertex : creased.source_vertices) vertex = arrangement.source_vertices[vertex];
    static_cast<CreasedNormals&>(arrangement) = std::move(creased);
}

void add_tangents(const Mesh& mesh, const VertexPlan& plan, Arrangement& arrangement) {
    std::vector<Vec2f> uvs = arranged(mesh.uv_sets[plan.tangent_source->uv_set], arrangement);
    for (Vec2f& uv : uvs) uv = plan.tangent_map * uv;
    if (!mesh.normals.empty()) arrangement.normals = arranged(mesh.normals, arrangement);
    Tangents found = find_tangents(arranged(mesh.positions, arrangement), arrangement.normals, uvs,
                                   arrangement.triangles.empty() ? mesh.triangles : arrangement.triangles);
    arrangement.tangents = std::move(found.tangents);
    if (found.split_vertices.empty()) return;
    arrangement.triangles = std::move(found.triangles);
    std::vector<uint32_t>& sources = arrangement.source_vertices;
    if (sources.empty()) sources.resize(uvs.size()), std::iota(sources.begin(), sources.end(), 0);
    for (const uint32_t vertex : found.split_vertices)
        sources.push_back(sources[vertex]), arrangement.normals.push_back(arrangement.normals[vertex]);
}

}  // namespace

bool is_arranged_at_rest(const VertexPlan& plan) {
    return plan.deformed && (!plan.faces || plan.mesh->flat || !plan.mesh->normals.empty()) &&
           !(plan.tangent_source && plan.deformed->is_morphed());
}

Arrangement arrange(const VertexPlan& plan) {
    const Mesh& mesh = is_arranged_at_rest(plan) ? plan.deformed->rest() : *plan.mesh;
    if (!plan.faces) return {};
    Arrangement arrangement =
        is_scattered(mesh.positions, mesh.triangles) ? sort_spatially(mesh) : Arrangement();
    if (mesh.normals.empty() && !mesh.flat) add_normals(mesh, arrangement);
    if (plan.tangent_source) {
        add_tangents(mesh, plan, arrangement);
        if (plan.deformed)
            arrangement.influences =
                arranged(mesh.influences, arrangement, mesh.influences.size() / mesh.positions.size());
    }
    return arrangement;
}

}  // namespace halation
