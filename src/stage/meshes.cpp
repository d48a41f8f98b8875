#include "stage/meshes.h"

#include <halation/error.h>

#include <meshoptimizer.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

#include "core/parallel.h"
#include "geometry/character.h"
#include "geometry/normals.h"
#include "stage/maps.h"

namespace halation {
namespace {

constexpr size_t items_per_task = 1 << 15;

// A mesh's triangles and vertices as they will be stored. An empty array means "as in the mesh".
using Arrangement = CreasedNormals;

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
    Arrangement sorted{.triangles = std::vector<Triangle>(mesh.triangles.size())};
    uint32_t* indices = sorted.triangles.front().data();
    const size_t index_count = 3 * mesh.triangles.size();
    meshopt_spatialSortTriangles(indices, mesh.triangles.front().data(), index_count, &mesh.positions[0].x,
                                 mesh.positions.size(), sizeof(Vec3f));
    constexpr uint32_t unseen = UINT32_MAX;
    std::vector<uint32_t> new_index(mesh.positions.size(), unseen);
    for (uint32_t& vertex : std::span(indices, index_count)) {
        if (new_index[vertex] == unseen) {
            new_index[vertex] = sorted.source_vertices.size();
            sorted.source_vertices.push_back(vertex);
        }
        vertex = new_index[vertex];
    }
    return sorted;
}

Arrangement arrange(const Mesh& mesh) {
    Arrangement sorted = is_scattered(mesh.positions, mesh.triangles) ? sort_spatially(mesh) : Arrangement();
    if (!mesh.normals.empty() || mesh.flat) return sorted;
    // A machined part's 45-degree chamfer is a crease, but the bumps of a scan are not.
    const float crease_degrees = is_organic(mesh) ? 80 : 40;
    if (sorted.triangles.empty()) return creased_normals(mesh.positions, mesh.triangles, crease_degrees);

    std::vector<Vec3f> positions;
    positions.reserve(sorted.source_vertices.size());
    for (const uint32_t vertex : sorted.source_vertices) positions.push_back(mesh.positions[vertex]);
    Arrangement creased = creased_normals(positions, sorted.triangles, crease_degrees);
    for (uint32_t& vertex : creased.source_vertices) vertex = sorted.source_vertices[vertex];
    return creased;
}

// Fills rows `begin` to `end`, and returns their bounds. What the mesh lacks becomes zero.
Box3f pack_vertices(const Mesh& mesh, const Arrangement& arrangement, const VertexPlan& plan, size_t begin,
                    size_t end, float* rows) {
    std::array<const Vec2f*, max_uv_slots> uvs{};
    for (size_t slot = 0; slot < plan.uv_sets.size(); ++slot) {
        if (has_uv_set(mesh, plan.uv_sets[slot])) uvs.at(slot) = mesh.uv_sets[plan.uv_sets[slot]].data();
    }
    const VertexLayout layout = plan.layout;
    Box3f bounds;
    for (size_t i = begin; i < end; ++i) {
        const size_t source = arrangement.source_vertices.empty() ? i : arrangement.source_vertices[i];
        const auto put = [&](int offset, const Vec4f& words) {
            std::memcpy(rows + i * layout.stride + offset, &words, sizeof words);
        };
        const auto uv = [&](size_t slot) { return uvs[slot] ? uvs[slot][source] : Vec2f(0); };
        Vec3f normal(0);
        if (!arrangement.normals.empty()) normal = arrangement.normals[i];
        if (!mesh.normals.empty()) normal = mesh.normals[source];
        put(0, {mesh.positions[source], uv(0).x});
        put(4, {normal, uv(0).y});
        if (layout.tangent) put(layout.tangent, mesh.tangents[source]);
        if (layout.color) put(layout.color, mesh.colors[source]);
        for (int slot = 1; slot < std::ssize(plan.uv_sets); slot += 2)
            put(layout.more_uvs + 2 * (slot - 1), {uv(slot), uv(slot + 1)});
        bounds.add(mesh.positions[source]);
    }
    return bounds;
}

void store_mesh(const Mesh& mesh, const Arrangement& arrangement, const VertexPlan& plan, StageMesh& stored,
                StageMeshes& all) {
    std::mutex bounds_mutex;
    parallel_ranges(stored.vertex_count, items_per_task, [&](size_t begin, size_t end) {
        const Box3f bounds =
            pack_vertices(mesh, arrangement, plan, begin, end, &all.vertices[stored.first_vertex_word]);
        const std::scoped_lock lock(bounds_mutex);
        stored.bounds.add(bounds);
    });
    const auto& triangles = arrangement.triangles.empty() ? mesh.triangles : arrangement.triangles;
    parallel_ranges(triangles.size(), items_per_task, [&](size_t begin, size_t end) {
        std::copy_n(&triangles[begin], end - begin, &all.triangles[stored.first_triangle + begin]);
    });
}

}  // namespace

VertexPlan plan_vertices(const Mesh& mesh, const Material& material) {
    VertexPlan plan;
    for (const Texture* texture : textures_of(material)) {
        const bool known = std::ranges::count(plan.uv_sets, texture->uv_set) > 0;
        if (!known && plan.uv_sets.size() < max_uv_slots) plan.uv_sets.push_back(texture->uv_set);
    }
    const auto four_more_words = [&] { return std::exchange(plan.layout.stride, plan.layout.stride + 4); };
    if (needs_tangents(material) && !mesh.tangents.empty()) plan.layout.tangent = four_more_words();
    if (!mesh.colors.empty()) plan.layout.color = four_more_words();
    if (plan.uv_sets.size() > 1) plan.layout.more_uvs = four_more_words();
    if (plan.uv_sets.size() > 3) four_more_words();
    return plan;
}

StageMeshes stage_meshes(std::span<const Mesh* const> meshes,
                         std::span<const std::optional<VertexPlan>> plans) {
    std::vector<Arrangement> arrangements(plans.size());
    parallel_for(plans.size(), [&](size_t i) {
        if (plans[i]) arrangements[i] = arrange(*meshes[i]);
    });

    StageMeshes all;
    all.meshes.resize(plans.size());
    size_t words = 0, triangles = 0;
    for (size_t i = 0; i < plans.size(); ++i) {
        const auto& plan = plans[i];
        if (!plan) continue;
        const Mesh& mesh = *meshes[i];
        const auto& sources = arrangements[i].source_vertices;
        const size_t vertex_count = sources.empty() ? mesh.positions.size() : sources.size();
        all.meshes[i] = {int32_t(words),     int32_t(vertex_count),          plan->layout.stride,
                         int32_t(triangles), int32_t(mesh.triangles.size()), {}};
        words += vertex_count * plan->layout.stride;
        triangles += mesh.triangles.size();
    }
    // Lanes index words with 31 bits.
    if (std::max(words, 3 * triangles) > INT32_MAX)
        throw Error("the scene's vertices or triangles take more than 8 GiB");

    all.vertices = Buffer<float>(words);
    all.triangles = Buffer<Triangle>(triangles);
    parallel_for(plans.size(), [&](size_t i) {
        if (const auto& plan = plans[i]) store_mesh(*meshes[i], arrangements[i], *plan, all.meshes[i], all);
    });
    return all;
}

}  // namespace halation
