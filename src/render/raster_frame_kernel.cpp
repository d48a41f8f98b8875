#include "render/raster_frame.h"

#include <atomic>
#include <memory>

#include "core/denormals.h"
#include "core/parallel.h"
#include "raster/hit_sorter.h"
#include "render/kernels.h"
#include "render/tile_film.h"
#include "shade/direct.h"

namespace halation::HALATION_TARGET {
namespace {

// Takes tiles from clusters to finished pixels. Each thread has its own.
class TileRenderer {
public:
    TileRenderer(const RasterFrame& frame, const Bins& bins)
        : stage_(frame.stage.data()),
          rays_(camera_rays(frame.view)),
          rasterizer_(frame.stage, frame.clusters, bins, frame.view, frame.sample_count),
          sorter_(Shade{this}),
          film_(frame.film, stage_.environment, rays_) {
        stage_.scenery = frame.scenery;
    }

    bool render(const TileGrid& grid, int index) {
        const Tile tile = grid.tile(index);
        if (rasterizer_.draw_tile(index)) sorter_.sort(rasterizer_, tile);
        return film_.develop(tile);
    }

private:
    struct Shade {
        TileRenderer* renderer;
        void operator()(const HitBatch& hits) const { renderer->shade(hits); }
    };

    HALATION_LOOP void shade(const HitBatch& hits) {
        Float3 radiance[HitBatch::max_vectors];
        Float alpha[HitBatch::max_vectors];
        DirectShader(stage_, hits).shade(rays_, radiance, alpha);
        film_.add(hits, radiance, alpha);
    }

    StageData stage_;
    const RayGrid rays_;
    Rasterizer rasterizer_;
    HitSorter<Shade> sorter_;
    TileFilm film_;
};

}  // namespace

bool draw_raster_frame(const RasterFrame& frame) {
    const Bins bins(frame.stage, frame.clusters, frame.view, frame.left_out);
    const TileGrid grid{frame.view.width, frame.view.height};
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
