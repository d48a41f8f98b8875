// Faces in one smoothing group share a normal at each vertex that they share. Faces in none are flat.
#include "formats/obj/smoothing.h"

#include <algorithm>
#include <cmath>

#include "geometry/weld.h"

namespace halation::obj {
namespace {

// For each corner in the file.
std::vector<uint32_t> corner_groups(const Statements& file) {
    std::vector<uint32_t> groups;
    uint32_t group = 0;
    for (const Chunk& chunk : file.chunks) {
        auto change = chunk.smoothing.begin();
        for (size_t face = 0; face <= chunk.face_sizes.size(); ++face) {
            for (; change != chunk.smoothing.end() && change->face == face; ++change) group = change->group;
            if (face < chunk.face_sizes.size()) groups.insert(groups.end(), chunk.face_sizes[face], group);
        }
    }
    return groups;
}

// As long as twice the face's area, so that a large face has more say than the bevel beside it.
Vec3d area_vector(std::span<const Vec3f> positions, std::span<const uint32_t> face) {
    const auto edge_to = [&](size_t corner) { return Vec3d(positions[face[corner]] - positions[face[0]]); };
    Vec3d sum{0};
    for (size_t corner = 2; corner < face.size(); ++corner)
        sum += cross(edge_to(corner - 1), edge_to(corner));
    return std::isfinite(length(sum)) ? sum : Vec3d(0);
}

void make_normals(Statements& file, std::span<const uint32_t> groups) {
    std::vector<uint32_t> ids;
    for (const Chunk& chunk : file.chunks)
        ids.insert(ids.end(), chunk.positions.begin(), chunk.positions.end());
    std::vector<Vec3d> sums(split_vertices(ids, groups, {}).size(), Vec3d(0));
    size_t corner = 0;
    for (Chunk& chunk : file.chunks) {
        chunk.normals.reserve(chunk.positions.size());
        for (const uint32_t size : chunk.face_sizes) {
            const Vec3d area = area_vector(file.vertices.positions,
                                           std::span(chunk.positions).subspan(chunk.normals.size(), size));
            for (const size_t end = corner + size; corner < end; ++corner) {
                sums[ids[corner]] += area;
                chunk.normals.push_back(groups[corner] == 0 ? absent : ids[corner]);
            }
        }
    }
    file.normals = Buffer<Vec3f>(sums.size());
    std::ranges::transform(sums, file.normals.begin(), [](const Vec3d& sum) {
        return Vec3f(length(sum) > 0 ? normalize(sum) : Vec3d(0));
    });
}

}  // namespace

bool apply_smoothing_groups(Statements& file) {
    const auto is_silent = [](const Chunk& chunk) { return chunk.smoothing.empty(); };
    if (file.normals.size() > 0 || std::ranges::all_of(file.chunks, is_silent)) return false;
    const std::vector<uint32_t> groups = corner_groups(file);
    // Many exporters put everything in one group, sharp edges and all, so then the angles are a better guide.
    if (std::ranges::adjacent_find(groups, std::not_equal_to()) == groups.end())
        return !groups.empty() && groups.front() == 0;
    make_normals(file, groups);
    return true;
}

}  // namespace halation::obj
