#include <memory>
#include <optional>

#include "core/parallel.h"
#include "render/optics.h"
#include "render/tile_film.h"
#include "stage/stage.h"
#include "stage/view.h"

namespace halation::HALATION_TARGET {

void develop_picture(const LinearImage& light, const LinearImage& unlit, const Stage& stage, const View& view,
                     const Film& film) {
    std::optional<Negative> seen;
    if (view.optics && !film.negative)
        finish_optics(seen.emplace(Negative{light, unlit}), stage.environment.data(), view, film);
    const TileGrid grid{view.width, view.height};
    parallel_for(grid.count(), [&](size_t index) {
        const Tile tile = grid.tile(int(index));
        const auto tile_film =
            std::make_unique<TileFilm>(film, stage.environment.data(), camera_rays(view), grid);
        tile_film->copy(seen ? seen->light : light, seen ? seen->unlit : unlit, tile);
        tile_film->develop(tile);
    });
}

}  // namespace halation::HALATION_TARGET
