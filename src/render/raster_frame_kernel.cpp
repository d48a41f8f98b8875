#include "render/raster_frame.h"

#include <atomic>
#include <memory>

#include "core/denormals.h"
#include "core/parallel.h"
#include "raster/hit_sorter.h"
#include "render/fibre_preview.h"
#include "render/kernels.h"
#include "render/tile_film.h"
#include "render/tile_layers.h"
#include "shade/direct.h"
#include "shade/solved.h"

namespace halation::HALATION_TARGET {
namespace {

// Takes tiles from clusters to finished pixels. Each thread has its own.
class TileRenderer {
public:
    TileRenderer(const RasterFrame& frame, const Bins& bins)
        : frame_(frame),
          stage_(frame.stage.data()),
          rays_(camera_rays(frame.view)),
          rasterizer_(frame.stage, frame.clusters, bins, frame.view),
          sorter_(Shade{this}) {
        stage_.scenery = frame.scenery;
        if (frame.film.takes_light()) film_.emplace(frame.film, stage_.environment, rays_, bins.grid());
        if (frame.film.layers) layers_.emplace(frame.stage, frame.view, *frame.film.layers);
    }

    bool render(const TileGrid& grid, int index) {
        const Tile tile = grid.tile(index);
        const int sample_count = film_ ? frame_.sample_count : 1;
        const bool drawn = rasterizer_.draw_tile(index, sample_count);
        if (drawn && film_) sorter_.sort(rasterizer_, tile);
        if (drawn && layers_) {
            if (sample_count > 1)
                rasterizer_.draw_tile(index, 1);  // None of several samples is at the centre.
            rasterizer_.flatten_glazes(solid_alpha);
            layers_->write(tile, [&](int slot) { return rasterizer_.hits_at(slot); });
        }
        return film_ && film_->develop(tile);
    }

private:
    struct Shade {
        TileRenderer* renderer;
        void operator()(const HitBatch& hits) const { renderer->shade(hits); }
    };

    HALATION_LOOP void shade(const HitBatch& hits) {
        Float3 radiance[HitBatch::max_vectors];
        Float alpha[HitBatch::max_vectors];
        // Points and lines have materials of their own, and no part in a solution.
        if (frame_.patch_light && size_t(hits.instance[0]) < frame_.stage.fixed_instances) {
            shade_solved(stage_, *frame_.patch_light, hits, rays_, radiance, alpha);
        } else if (stage_.materials[hits.material].fibre && !is_classic(stage_.shading)) {
            shade_ribbons(stage_, frame_.shadows, hits, rays_, radiance, alpha);
        } else {
            DirectShader(stage_, frame_.shadows, hits).shade(rays_, radiance, alpha);
        }
        if (film_) film_->add(hits, radiance, alpha, stage_.materials[hits.material].unlit);
    }

    const RasterFrame& frame_;
    StageData stage_;
    const RayGrid rays_;
    Rasterizer rasterizer_;
    HitSorter<Shade> sorter_;
    std::optional<TileFilm> film_;
    std::optional<TileLayers> layers_;
};

}  // namespace

bool draw_raster_frame(const RasterFrame& frame) {
    const Bins bins(frame.stage, frame.clusters, frame.view, frame.left_out);
    const TileGrid& grid = bins.grid();
    std::vector<std::unique_ptr<TileRenderer>> renderers(thread_count());
    std::atomic<bool> anything = false;
    parallel_for(grid.count(), [&](size_t tile) {
        const FlushDenormals flush_denormals;
        std::unique_ptr<TileRenderer>& renderer = renderers[thread_index()];
        if (!renderer) renderer = std::make_unique<TileRenderer>(frame, bins);
        if (renderer->render(grid, int(tile))) anything = true;
    });
    return anything;
}

}  // namespace halation::HALATION_TARGET
