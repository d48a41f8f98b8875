#pragma once

#include <bit>
#include <utility>

#include "raster/rasterizer.h"
#include "stage/hits.h"

namespace halation::HALATION_TARGET {

// Turns a rasterized tile into batches of hits, one hit for each triangle in each pixel, however many samples
// it covers. `Shade` is called with each batch.
template <class Shade>
class HitSorter {
public:
    explicit HitSorter(Shade shade) : shade_(shade) {}

    void sort(const Rasterizer& rasterizer, const Tile& tile) {
        draws_ = reinterpret_cast<const float*>(rasterizer.draws().data());
        const VisibilityBuffer& visibility = rasterizer.visibility();
        const float* transmittance = nullptr;
        if (!rasterizer.layers().empty()) {
            blender_.blend(rasterizer.layers(), visibility.sample_count);
            transmittance = blender_.transmittance.data();
            for (int i = 0; i < blender_.count; i += lane_count) {
                add(lane_index() < blender_.count - i, load(&blender_.id[i]),
                    load(&blender_.x[i]) + float(tile.x), load(&blender_.y[i]) + float(tile.y),
                    load(&blender_.weight[i]));
            }
        }
        if (visibility.sample_count == 1) {
            add_opaque<1>(visibility, transmittance, tile);
        } else {
            add_opaque<max_samples>(visibility, transmittance, tile);
        }
        for (HitBatch& batch : batches_) finish(batch);
    }

private:
    template <int SampleCount>
    void add_opaque(const VisibilityBuffer& visibility, const float* transmittance, const Tile& tile) {
        for_each_run(tile, lane_count, [&](int slot) {
            Int ids[SampleCount];
            Mask waiting[SampleCount];
            Mask uniform = lane_index() > -1;
            for (int s = 0; s < SampleCount; ++s) {
                ids[s] = load(visibility.id + s * tile_pixels + slot);
                waiting[s] = ids[s] != no_id;
                uniform = uniform && ids[s] == ids[0];
            }
            if (all(uniform) && !any(waiting[0])) return;
            const Float x = to_float(slot_x(lane_index()) + (slot_x(slot) + tile.x));
            const Float y = to_float(slot_y(lane_index()) + (slot_y(slot) + tile.y));
            if (all(uniform) && !transmittance) {
                add(waiting[0], ids[0], x + 0.5f, y + 0.5f, 1.f);
                return;
            }

            // A hit is shaded at the middle of its samples: the pixel's centre may lie outside the triangle.
            for (int s = 0; s < SampleCount; ++s) {
                const Mask first = waiting[s];
                if (!any(first)) continue;
                Float weight = 0.f, count = 0.f, sum_x = 0.f, sum_y = 0.f;
                for (int other = s; other < SampleCount; ++other) {
                    const Mask same = ids[other] == ids[s];
                    const SamplePosition position = sample_position(other, SampleCount);
                    const Float share =
                        transmittance ? load(transmittance + other * tile_pixels + slot) : Float(1.f);
                    weight = select(same, weight + share, weight);
                    count = select(same, count + 1.f, count);
                    sum_x = select(same, sum_x + float(position.x) / subpixels, sum_x);
                    sum_y = select(same, sum_y + float(position.y) / subpixels, sum_y);
                    waiting[other] = waiting[other] && !same;
                }
                add(first, ids[s], x + sum_x / count, y + sum_y / count, weight * (1.f / SampleCount));
            }
        });
    }

    HALATION_INLINE void add(Mask active, Int id, Float x, Float y, Float weight) {
        const Int draw_index = select(active, id >> Cluster::triangle_bits, Int(0));
        const Float4 draw = look_up(draws_, draw_index * int(sizeof(Draw) / sizeof(float)));
        const Int instance = bits_of(draw.x), material = bits_of(draw.z);
        const Int triangle = bits_of(draw.y) + (id & (Cluster::max_triangles - 1));

        // Whole blocks have batches of their own. They stay aligned with vectors there, so that a vector
        // often has a single triangle, and its pixels are stored side by side.
        const bool whole = all(active && material == first_lane(material));
        while (any(active)) {
            const int32_t chosen_material =
                whole ? first_lane(material) : max_of_lanes(select(active, material, Int(0)));
            const Mask chosen = active && material == chosen_material;
            active = active && !chosen;
            HitBatch& batch = batches_[(2 * chosen_material + (whole ? 1 : 0)) % batch_count];
            if (batch.material != chosen_material) finish(batch);
            batch.material = chosen_material;

            const int at = batch.count;
            const auto put = [&](auto lanes, auto* to) {
                if (!whole) return store_chosen(chosen, lanes, to + at);
                store(lanes, to + at);
                return lane_count;
            };
            put(instance, batch.instance), put(triangle, batch.triangle), put(x, batch.x), put(y, batch.y);
            batch.count += put(weight, batch.weight);
            if (batch.count >= HitBatch::capacity) shade_full(batch);
        }
    }

    template <class Visit>
    static HALATION_INLINE void for_each_array(HitBatch& batch, Visit visit) {
        visit(batch.instance), visit(batch.triangle), visit(batch.x), visit(batch.y), visit(batch.weight);
    }

    void shade_full(HitBatch& batch) {
        const int extra = std::exchange(batch.count, HitBatch::capacity) - HitBatch::capacity;
        shade_(batch);
        if (extra > 0)
            for_each_array(batch, [](auto* values) { store(load(values + HitBatch::capacity), values); });
        batch.count = extra;
    }

    void finish(HitBatch& batch) {
        if (batch.count == 0) return;
        for_each_array(batch,
                       [&](auto* values) { store(decltype(load(values))(values[0]), values + batch.count); });
        shade_(batch);
        batch.count = 0;
    }

    static constexpr int batch_count = 64;  // With more materials in a tile, some take turns.

    Shade shade_;
    const float* draws_ = nullptr;
    LayerBlender blender_;
    HitBatch batches_[batch_count];
};

}  // namespace halation::HALATION_TARGET
