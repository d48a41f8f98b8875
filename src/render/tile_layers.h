#pragma once

#include <bit>

#include "core/parallel.h"
#include "raster/tiles.h"
#include "render/film.h"
#include "render/optics.h"
#include "shade/finish.h"
#include "stage/coverage.h"
#include "stage/stage.h"
#include "stage/view.h"

namespace halation::HALATION_TARGET {

// Calls visit(material, lanes, instance, triangle) for each material among the lanes that have an instance.
// The other lanes repeat a hit of that material.
template <class Visit>
HALATION_INLINE void for_each_material(const StageData& stage, Int instance, Int triangle, Visit visit) {
    const Mask hit = instance > -1;
    const Int last_words = max(instance, Int(0)) * int(sizeof(StageInstance) / sizeof(float)) + 24;
    const Int material = bits_of(look_up(reinterpret_cast<const float*>(stage.instances), last_words).w);
    for_each_value(material, hit, [&](int32_t index, Mask lanes) {
        if (all(lanes)) return visit(stage.materials[index], lanes, instance, triangle);
        const Int stand_in = max_of_lanes(select(lanes, instance, Int(0)));
        const Int its_triangle =
            max_of_lanes(select(lanes && instance == stand_in, triangle, Int(INT32_MIN)));
        return visit(stage.materials[index], lanes, select(lanes, instance, stand_in),
                     select(lanes, triangle, its_triangle));
    });
}

// From the triangles at a tile's pixel centres, whatever found them, to the layers.
class TileLayers {
public:
    TileLayers(const Stage& stage, const View& view, const LayerFilm& film)
        : stage_(stage.data()),
          origin_(stage.origin),
          rays_(camera_rays(view)),
          film_(film),
          grid_{view.width, view.height} {}

    // hits_at(slot) gives a vector of instances, negative for nothing, and one of triangles.
    template <class HitsAt>
    void write(const Tile& tile, HitsAt hits_at) const {
        write(tile, hits_at,
              [&](int /*slot*/, const StageMaterial& material, Mask /*lanes*/, Int instance, Int index,
                  PlacedTriangle& triangle) { load_triangle(stage_, material, instance, index, triangle); });
    }

    // The same, with another way to load some lanes' triangles.
    template <class HitsAt, class Load>
    void write(const Tile& tile, HitsAt hits_at, Load load_at) const {
        Extent covered;
        for_each_run(tile, lane_count, [&](int slot) {
            const Int x = slot_x(lane_index() + slot) + tile.x, y = slot_y(lane_index() + slot) + tile.y;
            const auto [found, triangle] = hits_at(slot);
            const Int instance = select(x < grid_.width && y < grid_.height, found, Int(-1));
            if (!any(instance > -1)) return;
            const Pixels pixels{slot_x(slot) + tile.x, slot_y(slot) + tile.y, lane_bits(instance > -1)};
            if (film_.covered) {
                pixels.for_each([&](int /*lane*/, int column, int row) { covered.add(column, row); });
            } else {
                write_vector(pixels, to_float(x) + 0.5f, to_float(y) + 0.5f, instance, triangle,
                             [&](auto&&... hit) { load_at(slot, hit...); });
            }
        });
        if (film_.covered) film_.covered[thread_index()].add(covered);
    }

private:
    // Some of a vector's.
    struct Pixels {
        int left, top;
        unsigned lanes;

        template <class Visit>
        HALATION_INLINE void for_each(Visit visit) const {
            for (unsigned bits = lanes; bits != 0; bits &= bits - 1) {
                const int lane = std::countr_zero(bits);
                visit(lane, left + lane % block_side, top + lane / block_side);
            }
        }
    };

    template <class Word, size_t Channels>
    HALATION_INLINE void put(const Pixels& pixels, Word* layer,
                             const std::array<Float, Channels>& values) const {
        if (!layer) return;
        alignas(Float) float words[Channels][lane_count];
        for (size_t c = 0; c < Channels; ++c) store(values[c], words[c]);
        auto* const bytes = reinterpret_cast<std::byte*>(layer);
        const auto at = [&](int x, int y) {
            return bytes + (size_t(y) * grid_.width + x) * Channels * sizeof(float);
        };
        if (Channels == 1 && lane_count >= block_side && pixels.lanes == (1U << lane_count) - 1) {
            for (int row = 0; row < lane_count / block_side; ++row)
                memcpy(at(pixels.left, pixels.top + row), words[0] + row * block_side,
                       block_side * sizeof(float));
            return;
        }
        pixels.for_each([&](int lane, int x, int y) {
            for (size_t c = 0; c < Channels; ++c)
                memcpy(at(x, y) + c * sizeof(float), &words[c][lane], sizeof(float));
        });
    }

    HALATION_INLINE void put(const Pixels& pixels, float* layer, Float3 v) const {
        put(pixels, layer, std::array{v.x, v.y, v.z});
    }

    template <class Load>
    HALATION_LOOP void write_vector(Pixels pixels, Float x, Float y, Int instances, Int triangles,
                                    Load load_hit) const {
        if (film_.id)
            put(pixels, film_.id, std::array{look_up(film_.instance_ids, max(instances, Int(0))).x});
        if (rays_.lens.distorts && !rays_.optics) (void)undistort(rays_.lens, x, y);
        const PixelRay pixel = rays_.optics ? central_ray(rays_, x, y) : camera_ray(rays_, x, y);
        for_each_material(
            stage_, instances, triangles,
            [&](const StageMaterial& material, Mask lanes, Int instance, Int index) {
                pixels.lanes = lane_bits(lanes);
                PlacedTriangle triangle;
                load_hit(material, lanes, instance, index, triangle);
                const Meeting meeting = meet(triangle, pixel.ray);
                const Float3 position = triangle.position.at(meeting.point), direction = pixel.ray.direction;
                // Along the plane, which is exact however large the triangle. Seen edge-on,
                // that may lie far outside it.
                const Float stretch2 = dot(direction, direction),
                            within = dot(position - pixel.ray.origin, direction) / stretch2;
                const Float along =
                    select(abs(meeting.distance - within) < 1e-3f * within, meeting.distance, within);
                const Float depth = along + (rays_.parallel ? rays_.near : 0);
                put(pixels, film_.depth, std::array{depth});
                put(pixels, film_.distance, std::array{depth * sqrt(stretch2)});
                put(pixels, film_.position, pixel.ray.origin + direction * along + splat(origin_));
                const Float2 point = any(index < 0) ? triangle.uv[0].at(meeting.point) : meeting.point;
                put(pixels, film_.hits,
                    std::array{float_from_bits(instance + 1), float_from_bits(index), point.x, point.y});
                put(pixels, film_.stage_position, position);
                if (film_.normal || film_.albedo) write_finish(pixels, material, triangle, pixel);
            });
    }

    HALATION_LOOP void write_finish(const Pixels& pixels, const StageMaterial& material,
                                    const PlacedTriangle& triangle, const PixelRay& pixel) const {
        Surface surface;
        interpolate_surface(material, triangle, pixel, material.double_sided, surface);
        normalize_surface(surface);
        Finishes<1> finishes;
        finishes.find(stage_, material, &surface, 1);
        put(pixels, film_.normal, surface.normal);
        put(pixels, film_.albedo, finishes.at(base_color, 0));
    }

    const StageData stage_;
    const Vec3f origin_;
    const RayGrid rays_;
    const LayerFilm film_;
    const TileGrid grid_;
};

}  // namespace halation::HALATION_TARGET
