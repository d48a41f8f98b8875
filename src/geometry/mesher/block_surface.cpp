#include "geometry/mesher/block_surface.h"

#include <algorithm>
#include <cmath>

#include "geometry/mesher/placement.h"

namespace halation::mesher {
namespace {

// If the patches on both sides of a face crossed it twice, four quadrilaterals would share the edge between
// their vertices. Then both cells keep the face's outside corners apart instead, which splits each patch in
// two. Such a cell has no other face that could be read in two ways.
const CellPattern& manifold_pattern(const BlockSamples& samples, const Int3& cell, unsigned inside) {
    const auto& patterns = cell_patterns();
    const auto is_pinched = [&](unsigned corners) { return Int3(patterns[corners].pinch) != Int3(0); };
    const bool both =
        is_pinched(inside) && is_pinched(samples.inside_corners(cell + Int3(patterns[inside].pinch)));
    return patterns[both ? inside ^ 0xff : inside];
}

unsigned exits_of(const Int3& cell, unsigned inside) {
    unsigned exits = 0;
    for (int axis = 0; axis < 3; ++axis) {
        if (cell[axis] != 0 && cell[axis] != block_cells - 1) continue;
        const int face = 2 * axis + (cell[axis] != 0);
        const unsigned corners = inside & face_corners[face];
        exits |= unsigned(corners != 0 && corners != face_corners[face]) << face;
    }
    return exits;
}

class BlockBuilder {
public:
    BlockBuilder(const SurfaceSource& source, const Int3& block)
        : source_(source),
          samples_(source, block),
          crossings_(source, samples_),
          quantum_(quantum_of(source.lattice)) {}

    BlockSurface build() {
        const size_t expected = crossings_.size();  // A surface has about as many vertices as quadrilaterals.
        surface_.cells.reserve(expected);
        surface_.positions.reserve(expected);
        surface_.normals.reserve(expected);
        if (source_.probe) surface_.parts.reserve(expected);
        samples_.for_each_cut_cell([&](const Int3& cell) { add_cell(cell); });
        return std::move(surface_);
    }

private:
    void add_cell(const Int3& at) {
        const unsigned inside = samples_.inside_corners(at);
        CutCell cell{0, uint16_t(surface_.positions.size()), uint8_t(inside), at};
        const auto& patches = manifold_pattern(samples_, at, inside).patches;
        for (const unsigned edges : patches) {
            if (edges != 0) add_patch(cell, edges, patches[1] == 0);
        }
        if (surface_.cells.empty() || surface_.cells.back().at.y != at.y ||
            surface_.cells.back().at.z != at.z) {
            surface_.row_starts[at.y + block_cells * at.z] = uint16_t(surface_.cells.size());
        }
        surface_.cells.push_back(cell);
        surface_.triangle_count += 2 * (cell.owns_quad(0) + cell.owns_quad(1) + cell.owns_quad(2));
        surface_.exits |= exits_of(at, inside);
    }

    // Adds a copy of the patch's vertex for each side and part that meets there.
    void add_patch(CutCell& cell, unsigned edges, bool alone) {
        const Int3 at = cell.at;
        std::array<const Crossing*, 12> crossings;
        size_t count = 0;
        for (unsigned rest = edges; rest; rest &= rest - 1)
            crossings[count++] = &crossings_.at(at, std::countr_zero(rest));

        const Box3f box{samples_.point(at), samples_.point(at + 1)};
        const PatchVertex vertex = place_vertex(source_, std::span(crossings).first(count), box);
        const bool loose = !alone || vertex.side_count > 1;
        const Vec3f position =
            loose ? snapped(vertex.position) + Vec3f(quantum_, 0, 0)
                  : snapped(clamp(vertex.position, box.min + 2 * quantum_, box.max - 2 * quantum_));

        const auto first = uint32_t(surface_.positions.size());
        std::array<uint64_t, 12> copy_of;
        for (size_t i = 0; i < count; ++i, edges &= edges - 1) {
            size_t like = 0;
            while (vertex.side_of[like] != vertex.side_of[i] || crossings[like]->part != crossings[i]->part)
                ++like;
            copy_of[i] = like < i ? copy_of[like] : surface_.positions.size() - cell.first_vertex;
            cell.vertex_of_edge |= copy_of[i] << 4 * std::countr_zero(edges);
            if (like < i) continue;
            surface_.positions.push_back(position);
            surface_.normals.push_back(vertex.normals[vertex.side_of[i]]);
            if (source_.probe) surface_.parts.push_back(crossings[i]->part);
        }
        if (loose) surface_.loose.push_back({first, uint32_t(surface_.positions.size()) - first});
    }

    // A sum with a large enough double keeps only whole steps.
    [[nodiscard]] Vec3f snapped(const Vec3f& point) const {
        const Vec3d large = Vec3d(2, 1, 1) * (0x1.8p52 * quantum_);
        return (Vec3d(point) + large) - large;
    }

    const SurfaceSource& source_;
    BlockSamples samples_;
    BlockCrossings crossings_;
    float quantum_;
    BlockSurface surface_;
};

}  // namespace

float quantum_of(const Lattice& lattice) {
    float farthest = 0;
    for (const auto& planes : lattice.planes) farthest = std::max({farthest, -planes.front(), planes.back()});
    return std::ldexp(1.f, std::ilogb(farthest) - 22);
}

BlockSurface block_surface(const SurfaceSource& source, const Int3& block) {
    return BlockBuilder(source, block).build();
}

size_t count_triangles(const SurfaceSource& source, const Int3& block) {
    const BlockSamples samples(source, block);
    size_t count = 0;
    for (int axis = 0; axis < 3; ++axis) {
        samples.for_each_cut_edge(axis, Int3(block_cells), [&](const Int3&) { count += 2; });
    }
    return count;
}

}  // namespace halation::mesher
