// The layers by rays, for lenses and fields, which the rasterizer cannot follow.
#include "core/parallel.h"
#include "render/field_triangle.h"
#include "render/strand_triangle.h"
#include "render/tile_layers.h"
#include "stage/coverage.h"
#include "trace/tracer.h"

namespace halation::HALATION_TARGET {
namespace {

// One block of pixels, whose rays make one packet.
class BlockCaster {
public:
    BlockCaster(const Stage& stage, const Tracer& tracer, const View& view)
        : stage_(stage.data()), tracer_(tracer), rays_(camera_rays(view)) {}

    void cast(int left, int top) {
        for (int first = 0; first < block_pixels; first += lane_count) {
            const Int slot = lane_index() + first;
            const Float x = to_float(slot_x(slot) + left) + 0.5f, y = to_float(slot_y(slot) + top) + 0.5f;
            const Sightline line = layer_sightline(rays_, x, y);
            store_interleaved(with_w(line.ray.origin, 0.f), &origins_[first].x);
            store_interleaved(with_w(line.ray.direction, line.far), &directions_[first].x);
        }
        do {
            tracer_.closest({origins_, directions_, block_pixels}, true, hits_);
        } while (tracer_.has_see_through() && skip_holes());
    }

    [[nodiscard]] std::pair<Int, Int> hits_at(int first) const {
        const Float4 hit = Gather((lane_index() + first) << 2)(&hits_->instance);
        return {bits_of(hit.x), bits_of(hit.y)};
    }

    void load_at(int first, const StageMaterial& material, Mask lanes, Int instance, Int index,
                 PlacedTriangle& triangle) const {
        if (material.on_strands)
            return void(load_strand_triangle(stage_, material, instance, index, rays_at(first), triangle));
        if (!material.on_field) return load_triangle(stage_, material, instance, index, triangle);
        const Float distance = Gather((lane_index() + first) << 2)(&hits_->instance).z;
        load_field_triangle(stage_, material, lanes, instance, index, rays_at(first), distance, true,
                            triangle);
    }

private:
    [[nodiscard]] Ray rays_at(int first) const {
        const Gather rays((lane_index() + first) << 2);
        return {xyz(rays(&origins_->x)), xyz(rays(&directions_->x))};
    }

    // Moves the start of each ray past a surface that is too clear to count. Returns whether there were any.
    bool skip_holes() {
        unsigned holes = 0;
        for (int first = 0; first < block_pixels; first += lane_count) {
            const Ray none{splat(0.f), splat(0.f)};
            const PixelRay thin{rays_at(first), none, none};
            const auto [instances, triangles] = hits_at(first);
            for_each_material(
                stage_, instances, triangles,
                [&](const StageMaterial& material, Mask lanes, Int instance, Int index) {
                    if (material.alpha_mode == AlphaMode::opaque) return;
                    PlacedTriangle triangle;
                    load_at(first, material, lanes, instance, index, triangle);
                    holes |= lane_bits(lanes && coverage(stage_, material, triangle, thin) < solid_alpha)
                             << first;
                });
        }
        for (unsigned bits = holes; bits != 0; bits &= bits - 1) {
            const int i = std::countr_zero(bits);
            origins_[i].w = hits_[i].distance + Tracer::margin(origins_[i], hits_[i].distance);
        }
        return holes != 0;
    }

    const StageData stage_;
    const Tracer& tracer_;
    const RayGrid rays_;
    alignas(64) Vec4f origins_[block_pixels]{}, directions_[block_pixels]{};
    Hit hits_[block_pixels];
};

}  // namespace

void trace_layers(const Stage& stage, const Tracer& tracer, const View& view, const LayerFilm& film) {
    const TileGrid grid{view.width, view.height};
    const TileLayers layers(stage, view, film);
    parallel_for(grid.count(), [&](size_t index) {
        const Tile tile = grid.tile(int(index));
        BlockCaster caster(stage, tracer, view);
        layers.write(
            tile,
            [&](int slot) {
                if (slot % block_pixels == 0) caster.cast(tile.x + slot_x(slot), tile.y + slot_y(slot));
                return caster.hits_at(slot % block_pixels);
            },
            [&](int slot, auto&&... hit) { caster.load_at(slot % block_pixels, hit...); });
    });
}

}  // namespace halation::HALATION_TARGET
