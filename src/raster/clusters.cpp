#include "raster/clusters.h"

#include <utility>

#include "core/parallel.h"

namespace halation {
namespace {

constexpr int32_t triangles_per_task = 1 << 14;

struct Task {
    size_t mesh;
    int32_t begin, end;
    std::vector<Cluster> clusters;
};

// Takes triangles in their order until a cluster is full. Most runs draw a single frame, so nothing dearer
// pays.
void cut(const StageMeshes& meshes, Task& task, std::array<Buffer<uint8_t>, 3>& corners,
         std::vector<int32_t>& vertex_list) {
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
        Box3f bounds;
        for (uint32_t i = 0; i < count; ++i) bounds.add(meshes.position(mesh, vertices[i]));
        const Vec3f center = bounds.center();
        task.clusters.push_back({center, max(bounds.max - center, center - bounds.min), nullptr, first,
                                 uint8_t(count), uint8_t(next - first)});
        vertex_list.insert(vertex_list.end(), vertices.begin(), vertices.begin() + count);
    }

    vertex_list.resize(vertex_list.size() + 16);
    const int32_t* list = vertex_list.data();
    for (Cluster& cluster : task.clusters)
        cluster.vertices = std::exchange(list, list + cluster.vertex_count);
}

}  // namespace

Clusters make_clusters(const StageMeshes& meshes) {
    std::vector<Task> tasks;
    for (size_t i = 0; i < meshes.meshes.size(); ++i) {
        const int32_t end = meshes.meshes[i].first_triangle + meshes.meshes[i].triangle_count;
        for (int32_t begin = meshes.meshes[i].first_triangle; begin < end; begin += triangles_per_task) {
            tasks.push_back({i, begin, std::min(end, begin + triangles_per_task), {}});
        }
    }
    Clusters all;
    for (Buffer<uint8_t>& corner : all.corners) corner = Buffer<uint8_t>(meshes.triangles.size());
    all.vertex_lists.resize(tasks.size());
    parallel_for(tasks.size(), [&](size_t i) { cut(meshes, tasks[i], all.corners, all.vertex_lists[i]); });

    all.of_mesh.resize(meshes.meshes.size());
    for (const Task& task : tasks) {
        all.of_mesh[task.mesh].insert(all.of_mesh[task.mesh].end(), task.clusters.begin(),
                                      task.clusters.end());
    }
    return all;
}

}  // namespace halation
