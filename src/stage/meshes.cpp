#include "stage/meshes.h"

#include <halation/error.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

#include "core/parallel.h"
#include "scene/media.h"
#include "stage/arrangement.h"
#include "stage/maps.h"

namespace halation {
namespace {

constexpr size_t items_per_task = 1 << 15;

// Fills rows `begin` to `end`, and returns their bounds. What the mesh lacks becomes zero.
Box3f pack_vertices(const VertexPlan& plan, const Arrangement& arrangement,
                    std::span<const Vec4f> found_tangents, size_t begin, size_t end, float* rows) {
    const Mesh& mesh = *plan.mesh;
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
        if (layout.tangent)
            put(layout.tangent, plan.tangent_source ? found_tangents[i] : mesh.tangents[source]);
        if (layout.color) put(layout.color, mesh.colors[source]);
        for (int slot = 1; slot < std::ssize(plan.uv_sets); slot += 2)
            put(layout.more_uvs + 2 * (slot - 1), {uv(slot), uv(slot + 1)});
        const float radius = plan.faces || mesh.widths.empty() ? 0 : mesh.widths[source] / 2;
        bounds.add(Box3f{mesh.positions[source] - radius, mesh.positions[source] + radius});
    }
    return bounds;
}

void store_vertices(const VertexPlan& plan, const Arrangement& arrangement, StageMesh& stored,
                    StageMeshes& all) {
    std::vector<Vec4f> skinned;
    if (!arrangement.influences.empty())
        plan.deformed->skin_tangents(arrangement.influences, skinned = arrangement.tangents);
    const std::span tangents(skinned.empty() ? arrangement.tangents : std::as_const(skinned));
    stored.bounds = {};
    std::mutex bounds_mutex;
    parallel_ranges(stored.vertex_count, items_per_task, [&](size_t begin, size_t end) {
        const Box3f bounds = pack_vertices(plan, arrangement, tangents, begin, end, all.row(stored, 0));
        const std::scoped_lock lock(bounds_mutex);
        stored.bounds.add(bounds);
    });
}

void store_mesh(const VertexPlan& plan, Arrangement arrangement, StageMesh& stored, StageMeshes& all) {
    store_vertices(plan, arrangement, stored, all);
    const auto& triangles = arrangement.triangles.empty() ? plan.mesh->triangles : arrangement.triangles;
    parallel_ranges(stored.triangle_count, items_per_task, [&](size_t begin, size_t end) {
        std::copy_n(&triangles[begin], end - begin, &all.triangles[stored.first_triangle + begin]);
    });
    stored.sources = std::move(arrangement.source_triangles);
    stored.kept = is_arranged_at_rest(plan) ? std::make_shared<Arrangement>(std::move(arrangement)) : nullptr;
}

size_t vertex_count_of(const VertexPlan& plan, const Arrangement& arrangement) {
    return arrangement.source_vertices.empty() ? plan.mesh->positions.size()
                                               : arrangement.source_vertices.size();
}

// Lanes index words with 31 bits.
void check_words(size_t count) {
    if (count > INT32_MAX) throw Error("the scene's vertices or triangles take more than 8 GiB");
}

// The first word of vertices, and the first triangle, after these meshes.
std::pair<size_t, size_t> end_of(std::span<const StageMesh> meshes) {
    if (meshes.empty()) return {0, 0};
    const StageMesh& last = meshes.back();
    return {last.first_vertex_word + last.room * last.stride, last.first_triangle + last.triangle_count};
}

template <class T>
void make_room(Buffer<T>& buffer, size_t size, size_t kept) {
    if (buffer.data() && size <= buffer.size()) return;
    Buffer<T> larger(size);
    parallel_ranges(kept, 1 << 20, [&](size_t begin, size_t end) {
        std::copy_n(&buffer[begin], end - begin, &larger[begin]);
    });
    buffer = std::move(larger);
}

}  // namespace

StageMesh& StageMeshes::add(size_t vertex_count, int stride, size_t triangle_count) {
    const auto [word, triangle] = end_of(meshes);
    check_words(std::max(word + vertex_count * stride, 3 * (triangle + triangle_count)));
    return meshes.emplace_back(StageMesh{int32_t(word),
                                         int32_t(vertex_count),
                                         stride,
                                         int32_t(triangle),
                                         int32_t(triangle_count),
                                         {},
                                         int32_t(vertex_count),
                                         ++last_version,
                                         last_version});
}

void StageMeshes::allocate(size_t kept) {
    const auto [words, triangle_count] = end_of(meshes);
    const auto [kept_words, kept_triangles] = end_of(std::span(meshes).first(kept));
    make_room(vertices, words, kept_words);
    make_room(triangles, triangle_count, kept_triangles);
}

void StageMeshes::replace(size_t index, const VertexPlan& plan) {
    Arrangement arrangement = arrange(plan);
    StageMesh& mesh = meshes[index];
    const size_t count = vertex_count_of(plan, arrangement);
    // New creases have split vertices. The meshes after it move up, by enough that they seldom have to.
    if (count > size_t(mesh.room)) {
        const size_t room = count + count / 4, shift = (room - mesh.room) * mesh.stride,
                     end = end_of(meshes).first;
        check_words(end + shift);
        make_room(vertices, end + shift, end);
        std::copy_backward(row(mesh, mesh.room), vertices.data() + end, vertices.data() + end + shift);
        for (StageMesh& later : std::span(meshes).subspan(index + 1))
            later.first_vertex_word += int32_t(shift);
        mesh.room = int32_t(room);
    }
    mesh.vertex_count = int32_t(count);
    mesh.version = mesh.triangles_version = ++last_version;
    store_mesh(plan, std::move(arrangement), mesh, *this);
}

void StageMeshes::refill(std::span<const uint32_t> indices, std::span<const VertexPlan> plans) {
    std::vector<uint32_t> as_arranged;
    for (const uint32_t index : indices) {
        if (meshes[index].kept && is_arranged_at_rest(plans[index])) {
            as_arranged.push_back(index);
            meshes[index].version = ++last_version;
        } else {
            replace(index, plans[index]);
        }
    }
    parallel_for(as_arranged.size(), [&](size_t i) {
        StageMesh& mesh = meshes[as_arranged[i]];
        store_vertices(plans[as_arranged[i]], *mesh.kept, mesh, *this);
    });
}

StageMeshes stage_meshes(std::span<const VertexPlan> plans) {
    std::vector<Arrangement> arrangements(plans.size());
    parallel_for(plans.size(), [&](size_t i) { arrangements[i] = arrange(plans[i]); });

    StageMeshes all;
    for (size_t i = 0; i < plans.size(); ++i) {
        all.add(vertex_count_of(plans[i], arrangements[i]), plans[i].layout.stride,
                plans[i].faces && !is_surfaceless(*plans[i].material) ? plans[i].mesh->triangles.size() : 0);
    }
    all.allocate(0);
    parallel_for(plans.size(),
                 [&](size_t i) { store_mesh(plans[i], std::move(arrangements[i]), all.meshes[i], all); });
    return all;
}

}  // namespace halation
