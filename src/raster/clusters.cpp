#include "raster/clusters.h"

#include <utility>

#include "core/parallel.h"

namespace halation {
namespace {

constexpr int32_t triangles_per_task = 1 << 12;

struct Task {
    size_t mesh;
    int32_t begin, end;
    std::vector<Cluster> clusters;
    std::vector<int32_t> vertex_list;
};

void fit(Cluster& cluster, const StageMeshes& meshes, const StageMesh& mesh, const int32_t* vertices) {
    Box3f bounds;
    for (int i = 0; i < cluster.vertex_count; ++i) bounds.add(meshes.position(mesh, vertices[i]));
    cluster.center = bounds.center();
    cluster.half_size = max(bounds.max - cluster.center, cluster.center - bounds.min);
}

void refit(std::span<Cluster> clusters, const StageMeshes& meshes, const StageMesh& mesh) {
    parallel_ranges(clusters.size(), 256, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) fit(clusters[i], meshes, mesh, clusters[i].vertices);
    });
}

// Takes triangles in their order until a cluster is full. Most runs draw a single frame, so nothing dearer
// pays.
void cut(const StageMeshes& meshes, Task& task, std::array<Buffer<uint8_t>, 3>& corners) {
    std::vector<int32_t>& vertex_list = task.vertex_list;
    const StageMesh& mesh = meshes.meshes[task.mesh];
    // Where a vertex was last put, by a hash of its number. A collision only stores a vertex twice.
    std::array<uint8_t, 4096> last_place{};
    std::array<int32_t, Cluster::max_vertices> vertices{};
    const std::array places{corners[0].data(), corners[1].data(), corners[2].data()};

    for (int32_t next = task.begin; next < task.end;) {
        const int32_t first = next, end = std::min(task.end, first + Cluster::max_triangles);
        uint32_t count = 0;
        for (; next < end && count + 3 <= Cluster::max_vertices; ++next) {
            const Triangle triangle = meshes.triangles[next];
            for (int corner = 0; corner < 3; ++corner) {
                const auto vertex = int32_t(triangle[corner]);
                uint8_t& place = last_place[(vertex + (vertex >> 12) * 97) % last_place.size()];
                vertices[count] = vertex;
                if (place >= count || vertices[place] != vertex) place = count++;
                places[corner][next] = place;
            }
        }
        task.clusters.push_back({.first_triangle = first,
                                 .vertex_count = uint8_t(count),
                                 .triangle_count = uint8_t(next - first)});
        fit(task.clusters.back(), meshes, mesh, vertices.data());
        vertex_list.insert(vertex_list.end(), vertices.begin(), vertices.begin() + count);
    }

    vertex_list.resize(vertex_list.size() + 16);
    const int32_t* list = vertex_list.data();
    for (Cluster& cluster : task.clusters)
        cluster.vertices = std::exchange(list, list + cluster.vertex_count);
}

}  // namespace

void Clusters::update(const StageMeshes& meshes) {
    if (corners[0].size() < meshes.triangles.size()) {
        for (Buffer<uint8_t>& corner : corners) corner = Buffer<uint8_t>(meshes.triangles.size());
        of_mesh.clear();
    }
    of_mesh.resize(meshes.meshes.size());
    std::vector<Task> tasks;
    std::vector<size_t> moved;
    for (size_t i = 0; i < of_mesh.size(); ++i) {
        const StageMesh& mesh = meshes.meshes[i];
        if (of_mesh[i].version == mesh.version) continue;
        if (of_mesh[i].triangles_version == mesh.triangles_version) {
            moved.push_back(i);
            of_mesh[i].version = mesh.version;
            continue;
        }
        of_mesh[i] = {};
        for (int32_t begin = mesh.first_triangle, end = begin + mesh.triangle_count; begin < end;
             begin += triangles_per_task)
            tasks.push_back({i, begin, std::min(end, begin + triangles_per_task)});
    }
    parallel_for(moved.size(),
                 [&](size_t i) { refit(of_mesh[moved[i]].clusters, meshes, meshes.meshes[moved[i]]); });
    parallel_for(tasks.size(), [&](size_t i) { cut(meshes, tasks[i], corners); });
    for (Task& task : tasks) {
        OfMesh& cut_mesh = of_mesh[task.mesh];
        cut_mesh.clusters.insert(cut_mesh.clusters.end(), task.clusters.begin(), task.clusters.end());
        cut_mesh.vertex_lists.push_back(std::move(task.vertex_list));
        cut_mesh.version = meshes.meshes[task.mesh].version;
        cut_mesh.triangles_version = meshes.meshes[task.mesh].triangles_version;
    }
}

}  // namespace halation
