#include "geometry/mesher/block_surface.h"

#include <algorithm>
#include <cmath>

#include "geometry/mesher/placement.h"

namespace halation::mesher {
namespace {

class BlockBuilder {
public:
    BlockBuilder(const SurfaceSource& source, const Int3& block)
        : source_(source),
          samples_(source, block),
          crossings_(source, samples_),
          quantum_(quantum_of(source.lattice)) {}

    [[gnu::flatten]] BlockSurface build() {
        const size_t expected = crossings_.size();  // A surface has about as many vertices as quadrilaterals.
        if (expected == 0) return {};
        surface_.rows.resize(block_cells * block_cells);
        surface_.cells.reserve(expected);
        surface_.positions.reserve(expected);
        surface_.normals.reserve(expected);
        if (source_.probe) surface_.parts.reserve(expected);
        samples_.for_each_cut_cell([&](const Int3& cell) { add_cell(cell); });
        for (size_t i = surface_.cells.size(); i-- > 0;) {
            const Int3 at = surface_.cells[i].at;
            CellRow& row = surface_.rows[at.y + block_cells * at.z];
            row.first = uint16_t(i);
            row.places += 0x1111'1111'1111'1110ULL << 4 * at.x;  // Those to its right come one later.
        }
        surface_.exits = samples_.cut_sides();
        return std::move(surface_);
    }

private:
    // If the patches on both sides of a face crossed it twice, four quadrilaterals would share the edge
    // between their vertices. Then both cells keep the face's outside corners apart instead, which splits
    // each patch in two. Such a cell has no other face that could be read in two ways.
    [[nodiscard]] const CellPattern& manifold_pattern(const Int3& at, unsigned inside) const {
        const CellPattern& usual = patterns_[inside];
        if (usual.pinched_face < 0) return usual;
        const Int3 neighbour = at + step_through(usual.pinched_face);
        const unsigned beyond = neighbour == (neighbour & (block_cells - 1))
                                    ? samples_.inside_corners(neighbour)
                                    : samples_.fetch_inside_corners(source_, neighbour);
        return patterns_[beyond].pinched_face < 0 ? usual : patterns_[inside ^ 0xff];
    }

    void add_cell(const Int3& at) {
        const unsigned inside = samples_.inside_corners(at);
        CutCell& cell = surface_.cells.emplace_back();
        cell.first_vertex = uint16_t(surface_.positions.size());
        cell.inside_corners = uint8_t(inside);
        cell.at = at;
        surface_.triangle_count += 2 * (cell.owns_quad(0) + cell.owns_quad(1) + cell.owns_quad(2));

        const Box3f box{samples_.point(at), samples_.point(at + 1)};
        const auto& patches = manifold_pattern(at, inside).patches;
        if (patches[1] == 0 && add_if_smooth(at, patches[0], box)) return;
        for (const unsigned edges : patches) {
            if (edges != 0) add_loose(cell, edges, box);
        }
    }

    bool add_if_smooth(const Int3& at, unsigned edges, const Box3f& box) {
        SmoothPatch patch(crossings_.at(at, std::countr_zero(edges)));
        while ((edges &= edges - 1) != 0) patch.add(crossings_.at(at, std::countr_zero(edges)));
        if (!patch.is_smooth()) return false;
        const float margin = 2 * quantum_;
        add_vertex(snapped(clamp(patch.position(), box.min + margin, box.max - margin)), patch.normal(),
                   patch.part());
        return true;
    }

    // Adds a copy of the patch's vertex for each side and part that meets there.
    [[gnu::noinline]] void add_loose(CutCell& cell, unsigned edges, const Box3f& box) {
        std::array<const Crossing*, 12> crossings;
        size_t count = 0;
        for (unsigned rest = edges; rest; rest &= rest - 1)
            crossings[count++] = &crossings_.at(cell.at, std::countr_zero(rest));
        const PatchVertex vertex = place_vertex(source_, std::span(crossings).first(count), box);
        const Vec3f position = snapped(vertex.position) + Vec3f(quantum_, 0, 0);

        const auto first = uint32_t(surface_.positions.size());
        std::array<uint64_t, 12> copy_of;
        for (size_t i = 0; i < count; ++i, edges &= edges - 1) {
            size_t like = 0;
            while (vertex.side_of[like] != vertex.side_of[i] || crossings[like]->part != crossings[i]->part)
                ++like;
            copy_of[i] = like < i ? copy_of[like] : surface_.positions.size() - cell.first_vertex;
            cell.vertex_of_edge |= copy_of[i] << 4 * std::countr_zero(edges);
            if (like == i) add_vertex(position, vertex.normals[vertex.side_of[i]], crossings[i]->part);
        }
        surface_.loose.push_back({first, uint32_t(surface_.positions.size()) - first});
    }

    void add_vertex(const Vec3f& position, const Vec3f& normal, uint32_t part) {
        surface_.positions.emplace_back(position.x, position.y, position.z);
        surface_.normals.emplace_back(normal.x, normal.y, normal.z);
        if (source_.probe) surface_.parts.push_back(part);
    }

    // A sum with a large enough double keeps only whole steps.
    [[nodiscard]] Vec3f snapped(const Vec3f& point) const {
        const Vec3d large = Vec3d(2, 1, 1) * (0x1.8p52 * quantum_);
        return (Vec3d(point) + large) - large;
    }

    const std::array<CellPattern, 256>& patterns_ = cell_patterns();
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
