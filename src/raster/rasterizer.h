#pragma once

#include <vector>

#include "raster/cluster_vertices.h"
#include "raster/glazes.h"
#include "raster/visibility.h"

namespace halation::HALATION_TARGET {

// Finds which triangles each sample of a tile sees. Each thread has its own.
class Rasterizer {
public:
    Rasterizer(const Stage& stage, const Clusters& clusters, const Bins& bins, const View& view);

    // Returns false, and leaves the results as they were, if nothing comes near the tile.
    bool draw_tile(int index, int sample_count);

    // Takes the glazes that have this much alpha for opaque, and drops the others.
    void flatten_glazes(float least_alpha);

    // The instances, or -1, and triangles that a vector of first samples sees.
    [[nodiscard]] HALATION_INLINE std::pair<Int, Int> hits_at(int slot) const {
        const Int id = load(visibility_.id + slot);
        if (all(id == no_id)) return {id, id};
        const Float4 draw =
            look_up(reinterpret_cast<const float*>(draws_.data()),
                    (max(id, Int(0)) >> Cluster::triangle_bits) * int(sizeof(Draw) / sizeof(float)));
        return {select(id == no_id, id, bits_of(draw.x)),
                bits_of(draw.y) + (id & (Cluster::max_triangles - 1))};
    }

    [[nodiscard]] const std::vector<Draw>& draws() const { return draws_; }
    [[nodiscard]] const VisibilityBuffer& visibility() const { return visibility_; }
    [[nodiscard]] const std::vector<Glaze>& glazes() const { return glazes_; }

private:
    // Small triangles wait here, across clusters, until there are enough to fill the lanes.
    struct SmallQueue {
        alignas(Int) int32_t x[3][2 * lane_count], y[3][2 * lane_count], id[2 * lane_count];
        alignas(Int) float depth[3][2 * lane_count];
        int count = 0;
    };

    struct Veil {
        float transmittance = 1;
        int32_t farthest_depth = INT32_MAX;
        int count = 0;
        uint32_t last = 0;  // Into glazes_.
    };

    // A triangle, or a piece of a clipped one, that waits for its turn in the painter's algorithm.
    struct Facet {
        float distance;
        int32_t id;
        ScreenVertex a, b, c;
    };

    void draw_with_depths();
    void draw_back_to_front();
    void collect_facets(std::vector<Facet>& facets);
    void paint(const Facet& facet, int32_t turn);

    void take_up(const Draw& draw);
    [[nodiscard]] bool culls_backs() const { return !material_->double_sided && !view_.sees_backs; }
    void check_layers() const;
    void clip(const std::array<int, 3>& corners);
    void prefetch_after(const Draw& draw) const;
    void transform_vertices();
    void set_up_triangles(int first);
    void draw_clipped(const std::array<int, 3>& corners, int32_t id);
    void draw_large(ScreenVertex a, ScreenVertex b, ScreenVertex c, int32_t id);
    void draw_small();
    void test_fragments();
    void add_glaze(Glaze glaze);
    void flush();

    const StageData data_;
    const Clusters& clusters_;
    const Bins& bins_;
    const View view_;
    const RayGrid rays_;

    Tile tile_{};
    std::vector<Draw> draws_;
    VisibilityBuffer visibility_;
    std::vector<Glaze> glazes_;
    std::vector<Veil> veils_;  // For each sample, the glazes since it last hid anything.

    int64_t samples_scanned_ = 0;  // Roughly.

    // The cluster being drawn.
    const Draw* draw_ = nullptr;
    const StageMaterial* material_ = nullptr;
    bool mirrored_ = false;
    alignas(Int) float clip_[4][Cluster::max_vertices];
    ClusterVertices screen_;

    std::vector<ScreenVertex> polygon_;
    SmallQueue small_;
    Fragments fragments_;
};

}  // namespace halation::HALATION_TARGET
