// The rasterizer, without shading: for a light's maps, and for the camera's survey.
#include "core/denormals.h"
#include "core/parallel.h"
#include "raster/rasterizer.h"
#include "render/shadows/kernels.h"
#include "render/tile_layers.h"

namespace halation::HALATION_TARGET {
namespace {

// Calls visit(tile, the rasterizer that has drawn it, or null if it is empty).
template <class Visit>
void draw_tiles(const Casters& casters, const View& view, Visit visit) {
    const Bins bins(casters.stage, casters.clusters, view, casters.left_out);
    const TileGrid& grid = bins.grid();
    std::vector<std::unique_ptr<Rasterizer>> rasterizers(thread_count());
    parallel_for(grid.count(), [&](size_t index) {
        const FlushDenormals flush_denormals;
        std::unique_ptr<Rasterizer>& rasterizer = rasterizers[thread_index()];
        if (!rasterizer)
            rasterizer = std::make_unique<Rasterizer>(casters.stage, casters.clusters, bins, view);
        visit(grid.tile(int(index)), rasterizer->draw_tile(int(index), 1) ? rasterizer.get() : nullptr);
    });
}

// From a vector of a tile's block to the plane's rows.
HALATION_INLINE void put(Float values, const Tile& tile, int slot, PixelPlane& plane) {
    constexpr int run = std::min(lane_count, block_side);
    alignas(Float) float lanes[lane_count];
    store(values, lanes);
    float* corner = plane.row(tile.y + slot_y(slot)) + tile.x + slot_x(slot);
    for (int row = 0; row < lane_count / run; ++row)
        memcpy(corner + row * plane.row_length(), lanes + row * run, run * sizeof(float));
}

// A blended face is drawn in as many of 3 x 3 texels as its alpha asks for, which the filter then averages.
void dither_glazes(const Rasterizer& rasterizer, const Tile& tile, PixelPlane& depths) {
    constexpr int ranks[3][3]{{0, 7, 3}, {6, 5, 2}, {4, 1, 8}};
    for (const Glaze& glaze : rasterizer.glazes()) {
        const int x = tile.x + slot_x(glaze.sample), y = tile.y + slot_y(glaze.sample);
        if (9 * glaze.alpha > float(ranks[y % 3][x % 3]) + 0.5f)
            depths.row(y)[x] = std::max(depths.row(y)[x], std::bit_cast<float>(glaze.depth));
    }
}

struct Normals {
    Float3 face, smooth;
};

HALATION_LOOP void find_normals(const StageData& stage, Int instances, Int triangles, const Ray& ray,
                                Normals& normals) {
    for_each_material(
        stage, instances, triangles, [&](const StageMaterial& material, Mask lanes, Int instance, Int index) {
            PlacedTriangle triangle;
            load_triangle(stage, material, instance, index, triangle);
            const Meeting meeting = meet(triangle, ray);
            const Float side = select(meeting.inverse_slope > 0.f, Float(-1.f), Float(1.f));
            const Float3 face = triangle.face_normal * side,
                         smooth = normalize(triangle.normal.at(meeting.point)) * side;
            normals = {select(lanes, face, normals.face),
                       select(lanes, select(dot(smooth, face) > 0.f, smooth, face), normals.smooth)};
        });
}

}  // namespace

void draw_depths(const Casters& casters, const View& view, PixelPlane& depths) {
    draw_tiles(casters, view, [&](const Tile& tile, const Rasterizer* drawn) {
        for_each_run(tile, lane_count, [&](int slot) {
            Float depth = -INFINITY;
            if (drawn) {
                const VisibilityBuffer& seen = drawn->visibility();
                depth =
                    select(load(seen.id + slot) == no_id, depth, float_from_bits(load(seen.depth + slot)));
            }
            put(depth, tile, slot, depths);
        });
        if (drawn) dither_glazes(*drawn, tile, depths);
    });
}

void take_survey(const Casters& casters, Survey& survey) {
    const StageData stage = casters.stage.data();
    const RayGrid rays = camera_rays(survey.view);
    const Vec4f ground = survey.ground.value_or(Vec4f(0));
    const bool with_normals = survey.normals[0].row_length() > 0;
    draw_tiles(casters, survey.view, [&](const Tile& tile, Rasterizer* drawn) {
        if (drawn) drawn->flatten_glazes(solid_alpha);
        for_each_run(tile, lane_count, [&](int slot) {
            const Int slots = lane_index() + slot;
            const Ray ray = camera_ray(rays, to_float(slot_x(slots) + tile.x) + 0.5f,
                                       to_float(slot_y(slots) + tile.y) + 0.5f)
                                .ray;
            Float distance = survey.ground ? -distance_to_ground(ground, ray) : Float(0.f);
            Normals normals{splat(Vec3f(ground)), splat(Vec3f(ground))};
            if (drawn) {
                const auto [instance, triangle] = drawn->hits_at(slot);
                const Float depth = float_from_bits(load(drawn->visibility().depth + slot));
                distance = select(instance < 0, distance,
                                  rays.parallel ? (1.f - depth) * rays.range : rays.near / depth);
                if (with_normals && any(instance > -1)) find_normals(stage, instance, triangle, ray, normals);
            }
            put(distance, tile, slot, survey.distances);
            if (!with_normals) return;
            for (const auto& [v, planes] :
                 {std::pair(normals.face, survey.face_normals), std::pair(normals.smooth, survey.normals)})
                put(v.x, tile, slot, planes[0]), put(v.y, tile, slot, planes[1]),
                    put(v.z, tile, slot, planes[2]);
        });
    });
}

}  // namespace halation::HALATION_TARGET
