// The part of `voxelize` that grows with the number of triangles.
#include "core/lane_vectors.h"
#include "render/shadows/voxels.h"

namespace halation::HALATION_TARGET {
namespace {

HALATION_INLINE void mark_cells(const CellMarking& marking, const Float3& p, Mask chosen) {
    const Vec3f end = marking.counts;
    chosen = chosen && min(p.x, min(p.y, p.z)) >= 0.f && p.x < end.x && p.y < end.y && p.z < end.z;
    if (!any(chosen)) return;
    const auto whole = [&](Float x) { return to_int(select(chosen, x, Float(0.f))); };
    const Int cells = (whole(p.z) * marking.counts.y + whole(p.y)) * marking.counts.x + whole(p.x);
    alignas(Int) int32_t numbers[lane_count];
    store(cells, numbers);
    for_each_lane(chosen, [&](int lane) { marking.mark(numbers[lane]); });
}

}  // namespace

int mark_small_triangles(const CellMarking& marking, const Cluster& cluster, int32_t* others) {
    alignas(Float) float vertices[4 * Cluster::max_vertices];
    const glm::mat4x3& m = marking.to_cells;
    for (int first = 0; first < cluster.vertex_count; first += lane_count) {
        const Mask present = lane_index() < cluster.vertex_count - first;
        const Int numbers = select(present, load(cluster.vertices + first), Int(0));
        const Float3 stored = xyz(Gather(numbers * marking.stride)(marking.rows));
        const Float3 p =
            splat(m[0]) * stored.x + splat(m[1]) * stored.y + splat(m[2]) * stored.z + splat(m[3]);
        store_interleaved(Float4{p.x, p.y, p.z, 0.f}, vertices + 4 * first);
        mark_cells(marking, p, present);
    }
    int count = 0;
    for (int first = 0; first < cluster.triangle_count; first += lane_count) {
        const Mask present = lane_index() < cluster.triangle_count - first;
        const auto corner = [&](int k) {
            const Int at = load(&marking.clusters.corners[k][cluster.first_triangle + first]);
            return xyz(Gather(select(present, at << 2, Int(0)))(vertices));
        };
        const Float3 a = corner(0), b = corner(1), c = corner(2);
        const Float longest2 = max(dot(b - a, b - a), max(dot(c - b, c - b), dot(a - c, a - c)));
        const Mask is_large = present && longest2 > 4.f, is_middling = present && !is_large && longest2 > 1.f;
        for_each_lane(is_large, [&](int lane) { others[count++] = cluster.first_triangle + first + lane; });
        if (!any(is_middling)) continue;
        mark_cells(marking, (a + b) * 0.5f, is_middling), mark_cells(marking, (b + c) * 0.5f, is_middling);
        mark_cells(marking, (c + a) * 0.5f, is_middling);
    }
    return count;
}

}  // namespace halation::HALATION_TARGET
