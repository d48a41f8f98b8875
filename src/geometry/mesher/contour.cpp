#include "geometry/mesher/contour.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <unordered_map>
#include <utility>

#include "core/parallel.h"
#include "geometry/large_vector.h"
#include "geometry/mesher/block_surface.h"
#include "geometry/polygons.h"
#include "geometry/weld.h"

namespace halation::mesher {
namespace {

struct Block {
    Int3 at;
    BlockSurface surface;
    size_t first_vertex = 0, first_triangle = 0;
};

// In the order of their discovery.
class Blocks {
public:
    void add(const Int3& at) {
        if (places_.try_emplace(key_of(at), list.size()).second) list.push_back({at});
    }
    [[nodiscard]] const Block* find(const Int3& at) const {
        const auto found = places_.find(key_of(at));
        return found == places_.end() ? nullptr : &list[found->second];
    }

    std::deque<Block> list;

private:
    static uint64_t key_of(const Int3& at) {
        return uint64_t(at.x + 2) | uint64_t(at.y + 2) << 21 | uint64_t(at.z + 2) << 42;
    }

    std::unordered_map<uint64_t, size_t> places_;
};

Blocks follow_surface(const SurfaceSource& source, std::span<const Int3> seeds) {
    Blocks blocks;
    for (const Int3& seed : seeds) blocks.add(seed);
    const uint64_t most = most_triangles();
    std::atomic<uint64_t> triangles = 0;
    for (size_t done = 0; done < blocks.list.size();) {
        const size_t end = blocks.list.size();
        parallel_for(end - done, [&](size_t i) {
            Block& block = blocks.list[done + i];
            block.surface = block_surface(source, block.at);
            triangles += block.surface.triangle_count;
            if (triangles > most) {
                throw Error(fmt::format("the surface has more triangles than the limit of {}", most));
            }
        });
        for (; done < end; ++done) {
            const Block& block = blocks.list[done];
            for (int face = 0; face < 6; ++face) {
                if (block.surface.exits >> face & 1) blocks.add(block.at + step_through(face));
            }
        }
    }
    return blocks;
}

// Gathers the blocks' vertices, and makes room for their triangles.
Contour gather_vertices(Blocks& blocks, bool with_parts) {
    size_t vertices = 0, triangles = 0;
    for (Block& block : blocks.list) {
        block.first_vertex = std::exchange(vertices, vertices + block.surface.positions.size());
        block.first_triangle = std::exchange(triangles, triangles + block.surface.triangle_count);
    }
    Contour result;
    const auto gather = [&]<class T>(std::vector<T>& all, std::vector<T> BlockSurface::* array) {
        all = reserved_vector<T>(vertices + vertices / 4);  // With room for copies along texture seams.
        for (Block& block : blocks.list) {
            const std::vector<T> own = std::move(block.surface.*array);
            all.insert(all.end(), own.begin(), own.end());
        }
    };
    parallel_for(with_parts ? 4 : 3, [&](size_t job) {
        if (job == 0) result.mesh.triangles = large_vector<Triangle>(triangles);
        if (job == 1) gather(result.mesh.positions, &BlockSurface::positions);
        if (job == 2) gather(result.mesh.normals, &BlockSurface::normals);
        if (job == 3) gather(result.parts, &BlockSurface::parts);
    });
    return result;
}

// Moves loose vertices that coincide, as those of all the cells around a sharp corner do, a few quanta apart.
void separate_loose_vertices(const Blocks& blocks, float quantum, std::span<Vec3f> positions) {
    std::vector<VertexRun> runs;
    for (const Block& block : blocks.list) {
        for (const VertexRun& run : block.surface.loose)
            runs.push_back({uint32_t(block.first_vertex + run.first), run.count});
    }
    std::vector<uint32_t> ids(runs.size());
    const auto key_of = [&](size_t i) { return weld_key(positions[runs[i].first]); };
    while (!runs.empty() && weld(ids, runs.size(), key_of).size() < runs.size()) {
        std::vector<float> shifts(runs.size());
        for (size_t i = 0; i < runs.size(); ++i) {
            for (Vec3f& copy : positions.subspan(runs[i].first, runs[i].count)) copy.x += shifts[ids[i]];
            shifts[ids[i]] += 2 * quantum;
        }
    }
}

// Cuts along the diagonal whose smaller triangle is larger, as seen from outside. So a dented quadrilateral
// does not fold over, and three corners along a crease do not make a sliver.
void cut_quad(const Mesh& mesh, const std::array<uint32_t, 4>& quad, Triangle* halves) {
    const auto [a, b, c, d] = quad;
    const Vec3f outwards = mesh.normals[a] + mesh.normals[c];
    const Vec3f ab = mesh.positions[b] - mesh.positions[a], ac = mesh.positions[c] - mesh.positions[a],
                ad = mesh.positions[d] - mesh.positions[a];
    const Vec3f left_of_ab = cross(outwards, ab);
    const float abc = dot(left_of_ab, ac), abd = dot(left_of_ab, ad), acd = dot(cross(outwards, ac), ad);
    const int first = std::min(abc, acd) < std::min(abd, abc + acd - abd);
    halves[0] = {quad[first], quad[first + 1], quad[first + 2]};
    halves[1] = {quad[first], quad[first + 2], quad[(first + 3) % 4]};
}

// The choices that follow the signs are made by indexing, since no processor could predict them.
[[gnu::flatten]] void add_triangles(const Blocks& blocks, const Block& block, Mesh& mesh) {
    const std::vector<CutCell>& cells = block.surface.cells;
    if (cells.empty()) return;
    std::array<uint16_t, 3 * block_cells * block_cells * block_cells> owned;  // 4 cell + axis.
    size_t count = 0;
    for (size_t i = 0; i < cells.size(); ++i) {
        for (int axis = 0; axis < 3; ++axis) {
            owned[count] = uint16_t(4 * i + axis);
            count += cells[i].owns_quad(axis);
        }
    }

    std::array<const Block*, 8> behind{};
    for (int corner = 0; corner < 8; ++corner) behind[corner] = blocks.find(block.at - corner_offset(corner));
    const auto vertex_in = [&](const Int3& cell, int edge) {
        const Block& owner = *behind[(cell.x < 0) | (cell.y < 0) << 1 | (cell.z < 0) << 2];
        return uint32_t(owner.first_vertex + owner.surface.cell(cell & (block_cells - 1)).vertex(edge));
    };
    const std::array steps{unit_step(0), unit_step(1), unit_step(2), unit_step(0), unit_step(1)};
    for (size_t i = 0; i < count; ++i) {
        const CutCell& cell = cells[owned[i] / 4];
        const int axis = owned[i] % 4, turn = 2 * (cell.inside_corners & 1);
        const Int3 at = cell.at, u = steps[axis + 1], v = steps[axis + 2];
        std::array<uint32_t, 4> quad;
        quad[0] = uint32_t(block.first_vertex + cell.vertex(4 * axis));
        quad[3 - turn] = vertex_in(at - u, 4 * axis + 1);
        quad[2] = vertex_in(at - u - v, 4 * axis + 3);
        quad[1 + turn] = vertex_in(at - v, 4 * axis + 2);
        cut_quad(mesh, quad, &mesh.triangles[block.first_triangle + 2 * i]);
    }
}

}  // namespace

Contour contour(const SurfaceSource& source, std::span<const Int3> seeds) {
    Blocks blocks = follow_surface(source, seeds);
    Contour result = gather_vertices(blocks, bool(source.probe));
    separate_loose_vertices(blocks, quantum_of(source.lattice), result.mesh.positions);
    parallel_for(blocks.list.size(), [&](size_t i) { add_triangles(blocks, blocks.list[i], result.mesh); });
    return result;
}

}  // namespace halation::mesher
