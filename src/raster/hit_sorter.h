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
        draws_ = rasterizer.draws().data();
        const VisibilityBuffer& visibility = rasterizer.visibility();
        const float* transmittance = nullptr;
        if (!rasterizer.glazes().empty()) {
            blender_.blend(rasterizer.glazes(), visibility.sample_count);
            transmittance = blender_.transmittance.data();
            for (int i = 0; i < blender_.count; i += lane_count) {
                add(lane_index() < blender_.count - i, load(&blender_.id[i]),
                    load(&blender_.x[i]) + float(tile.x), load(&blender_.y[i]) + float(tile.y),
                    load(&blender_.weight[i]));
            }
        }
        if (visibility.sample_count == 1) {
            add_opaque<1>(visibility, transmittance, tile);
        } else if (visibility.sample_count == 4) {
            add_opaque<4>(visibility, transmittance, tile);
        } else {
            add_opaque<max_samples>(visibility, transmittance, tile);
        }
        for (HitBatch& batch : batches_) finish(batch);
    }

private:
    // Each material has a batch of each kind, so that shading takes the same short cuts all through a batch.
    // Whole vectors have their pixels side by side, and one triangle is read once rather than for each lane.
    enum Kind : uint8_t { scattered, whole_vectors, one_triangle, kind_count };

    // The usual counts have their loops unrolled. The largest serves all the others.
    template <int Room>
    HALATION_LOOP void add_opaque(const VisibilityBuffer& visibility, const float* transmittance,
                                  const Tile& tile) {
        for_each_run(tile, lane_count, [&](int slot) {
            const int sample_count = Room < max_samples ? Room : visibility.sample_count;
            Int ids[Room];
            Mask waiting[Room];
            Mask uniform = lane_index() > -1;
            for (int s = 0; s < sample_count; ++s) {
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
            for (int s = 0; s < sample_count; ++s) {
                const Mask first = waiting[s];
                if (!any(first)) continue;
                Float weight = 0.f, count = 0.f, sum_x = 0.f, sum_y = 0.f;
                for (int other = s; other < sample_count; ++other) {
                    const Mask same = ids[other] == ids[s];
                    const SamplePosition position = sample_position(other, sample_count);
                    const Float share =
                        transmittance ? load(transmittance + other * tile_pixels + slot) : Float(1.f);
                    weight = select(same, weight + share, weight);
                    count = select(same, count + 1.f, count);
                    sum_x = select(same, sum_x + float(position.x) / subpixels, sum_x);
                    sum_y = select(same, sum_y + float(position.y) / subpixels, sum_y);
                    waiting[other] = waiting[other] && !same;
                }
                add(first, ids[s], x + sum_x / count, y + sum_y / count,
                    weight * (1.f / float(sample_count)));
            }
        });
    }

    HALATION_INLINE void add(Mask active, Int id, Float x, Float y, Float weight) {
        const Int draw_index = id >> Cluster::triangle_bits, in_cluster = id & (Cluster::max_triangles - 1);
        if (all(active && draw_index == first_lane(draw_index))) {
            const Draw& draw = draws_[first_lane(draw_index)];
            add_whole(draw.material, draw.instance, in_cluster + draw.first_triangle, x, y, weight);
            return;
        }
        const Float4 draw = Gather(select(active, draw_index, Int(0)) *
                                   int(sizeof(Draw) / sizeof(float)))(reinterpret_cast<const float*>(draws_));
        const Int instance = bits_of(draw.x), triangle = bits_of(draw.y) + in_cluster,
                  material = bits_of(draw.z);
        if (all(active && material == first_lane(material))) {
            add_whole(first_lane(material), instance, triangle, x, y, weight);
            return;
        }
        alignas(Int) int32_t materials[lane_count];
        store(material, materials);
        while (any(active)) {
            const int32_t first_material = materials[std::countr_zero(lane_bits(active))];
            const Mask chosen = active && material == first_material;
            active = active && !chosen;
            HitBatch& batch = batch_for(first_material, scattered);
            const int at = batch.count;
            store_chosen(chosen, instance, batch.instance + at),
                store_chosen(chosen, triangle, batch.triangle + at);
            store_chosen(chosen, x, batch.x + at), store_chosen(chosen, y, batch.y + at);
            batch.count += store_chosen(chosen, weight, batch.weight + at);
            if (batch.count >= HitBatch::capacity) shade_full(batch);
        }
    }

    HALATION_INLINE void add_whole(int32_t material, Int instance, Int triangle, Float x, Float y,
                                   Float weight) {
        HitBatch& batch = batch_for(material, same_in_all_lanes(triangle) ? one_triangle : whole_vectors);
        const int at = batch.count;
        store(instance, batch.instance + at), store(triangle, batch.triangle + at);
        store(x, batch.x + at), store(y, batch.y + at), store(weight, batch.weight + at);
        batch.count = at + lane_count;
        if (batch.count == HitBatch::capacity) shade_full(batch);
    }

    HALATION_INLINE HitBatch& batch_for(int32_t material, Kind kind) {
        HitBatch& batch = batches_[unsigned(material) % material_count * kind_count + kind];
        if (batch.material != material) finish(batch);
        batch.material = material;
        return batch;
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

    static constexpr int material_count = 32;  // With more materials in a tile, some take turns.

    Shade shade_;
    const Draw* draws_ = nullptr;
    GlazeBlender blender_;
    HitBatch batches_[material_count * kind_count];
};

}  // namespace halation::HALATION_TARGET
