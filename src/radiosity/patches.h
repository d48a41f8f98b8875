#pragma once

// A hierarchy of patches over one side or the other of the cells. A root is a whole smooth surface, and a
// patch is split only when asked: many cells into two groups, and a large cell into its halves. So one patch
// may be thousands of a dense mesh's triangles, and one triangle may be thousands of patches.
#include <span>

#include "geometry/buckets.h"
#include "radiosity/cells.h"

namespace halation {

struct SurfacePatch {
    int32_t parent = Cell::none;  // It comes earlier.
    uint32_t first_member = 0, member_count = 0;
    bool back = false;
    bool is_leaf = true;
    bool by_wall = false;    // One stands on an edge of its cells.
    bool is_unseen = false;  // It is a back that cameras cannot see, or are unlikely to.
    Vec3f center{0};
    Vec3f normal{0};  // The mean, which is the shorter the more it is bent.
    float area = 0;
    float size = 0;          // The side of a square that spreads as far.
    float longest_edge = 0;  // Of its members.

    // The root mean square of the angles between its normals and their mean, roughly.
    [[nodiscard]] float bend() const { return std::sqrt(std::max(1 - dot(normal, normal), 0.f)); }
};

// What splitting needs of a cell. It reads each at every level of the tree, so this is kept small.
struct CellSummary {
    Vec3f center, normal;
    float area, spread,
        longest_squared;  // `spread` is the mean square of its points' distances from `center`.
    std::array<bool, 2> by_wall;
};

class PatchTree {
public:
    // Makes as few patches as it can that each face roughly one way.
    explicit PatchTree(CellMesh& cell_mesh);

    // Their children are added at the end. One that is too small has none.
    void split(std::span<const int32_t> leaves);

    // Cells, which may have been cut since.
    [[nodiscard]] std::span<const int32_t> members_of(const SurfacePatch& patch) const {
        return {members_.data() + patch.first_member, patch.member_count};
    }
    [[nodiscard]] size_t leaf_count() const { return leaf_count_; }
    [[nodiscard]] std::vector<int32_t> leaves() const;
    // For each patch that is a leaf, the others that it shares an edge with.
    [[nodiscard]] Buckets<int32_t> neighbours() const;

    CellMesh& mesh;
    std::vector<SurfacePatch> patches;

private:
    void summarise_new_cells();
    void plant(bool back);
    [[nodiscard]] SurfacePatch measured(SurfacePatch patch) const;
    [[nodiscard]] std::array<SurfacePatch, 2> halves_of(const SurfacePatch& patch, int32_t index);
    void add(const SurfacePatch& patch) { patches.push_back(patch), ++leaf_count_; }
    void add_pieces(const SurfacePatch& patch);
    void give_cells_to_patches(size_t first);
    void flood(int32_t first, bool back, int32_t from, int32_t to);
    [[nodiscard]] SurfacePatch with_large_cells_halved(SurfacePatch patch);

    std::vector<CellSummary> summaries_;
    std::vector<int32_t> members_;
    size_t leaf_count_ = 0;
};

}  // namespace halation
