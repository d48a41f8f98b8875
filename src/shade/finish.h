#pragma once

#include "shade/decor.h"
#include "shade/surface.h"
#include "stage/filters.h"

namespace halation::HALATION_TARGET {

// A material's values at up to MaxCount vectors of surfaces: its factors times its maps.
template <int MaxCount>
class Finishes {
public:
    // Also bends the surfaces' normals.
    HALATION_INLINE void find(const StageData& stage, const StageMaterial& material, Surface* surfaces,
                              int count) {
        filter_ = stage.texture_filter;
        material_ = &material;
        count_ = count;
        varying_colors_ = varying_scalars_ = 0;
        placement_ = -1;
        if (filter_ == TextureFilter::trilinear) {
            for (int i = 0; i < material.color_map_count; ++i) {
                place(material.color_maps[i].map, surfaces);
                read_colors(material.color_maps[i]);
            }
            for (int i = 0; i < material.scalar_map_count; ++i) {
                place(material.scalar_maps[i].map, surfaces);
                read_scalars(material.scalar_maps[i]);
            }
        } else {
            sample_maps(surfaces);
        }
        if (material.coat_normal_map.texels) {
            bend_normals(material.coat_normal_map, material.coat_normal_scale, &Surface::coat_normal,
                         surfaces);
        } else if (material.has_coat) {
            for (int i = 0; i < count; ++i) surfaces[i].coat_normal = surfaces[i].normal;
        }
        if (material.layout.color) {
            for (int i = 0; i < count; ++i)
                colors_[base_color][i] = at(base_color, i) * surfaces[i].vertex_color;
            varying_colors_ |= 1U << base_color;
        }
        if (material.decor) add_decor(surfaces);
        if (material.normal_map.texels)
            bend_normals(material.normal_map, material.normal_scale, &Surface::normal, surfaces);
    }

    [[nodiscard]] HALATION_INLINE Float3 at(ColorSlot slot, int i) const {
        return varying_colors_ >> slot & 1 ? colors_[slot][i] : splat(material_->colors[slot]);
    }
    [[nodiscard]] HALATION_INLINE Float at(ScalarSlot slot, int i) const {
        return varying_scalars_ >> slot & 1 ? scalars_[slot][i] : Float(material_->scalars[slot]);
    }

private:
    // Finds the footprints in a map, and starts fetching them from all the maps that share them.
    HALATION_LOOP void place(const Map& map, const Surface* surfaces) __restrict {
        if (map.placement == placement_) return;
        placement_ = map.placement;
        const uint32_t* sharing[int(color_slot_count) + int(scalar_slot_count) + 1];
        int sharing_count = 0;
        const auto note = [&](const Map& other) {
            if (other.texels && other.placement == map.placement) sharing[sharing_count++] = other.texels;
        };
        for (int i = 0; i < material_->color_map_count; ++i) note(material_->color_maps[i].map);
        for (int i = 0; i < material_->scalar_map_count; ++i) note(material_->scalar_maps[i].map);
        note(material_->normal_map);

        Float details[MaxCount];
        for (int i = 0; i < count_; ++i)
            details[i] = trilinear_level(map, surfaces[i].texture_points[map.uv_slot]);
        for (int i = 0; i < count_; ++i) {
            find_footprint(map, place_on_map(map, surfaces[i].texture_points[map.uv_slot].uv), details[i],
                           map.pixelated, footprints_[i]);
        }
        for (int j = 0; j < sharing_count; ++j) {
            for (int i = 0; i < count_; ++i) prefetch_texels(sharing[j], footprints_[i]);
        }
    }

    HALATION_LOOP void read_colors(const ColorMap& colors) __restrict {
        const Float3 factor = splat(material_->colors[colors.slot]);
        for (int i = 0; i < count_; ++i)
            colors_[colors.slot][i] = factor * filter_color(colors.map, footprints_[i]);
        varying_colors_ |= 1U << colors.slot;
    }

    HALATION_LOOP void read_scalars(const ScalarMap& scalars) __restrict {
        for (int i = 0; i < count_; ++i) {
            const Float3 texel = filter_data(scalars.map, footprints_[i]);
            keep(scalars, i, 0, texel.x), keep(scalars, i, 1, texel.y), keep(scalars, i, 2, texel.z);
            if (scalars.slots[3] != ScalarMap::unused)
                keep(scalars, i, 3, filter_byte(scalars.map, footprints_[i], 24));
        }
        for (const ScalarSlot slot : scalars.slots) varying_scalars_ |= 1U << slot;
    }

    HALATION_INLINE void keep(const ScalarMap& scalars, int i, int channel, Float value) {
        if (const ScalarSlot slot = scalars.slots[channel]; slot != ScalarMap::unused)
            scalars_[slot][i] = scalars.offsets[channel] + scalars.scales[channel] * value;
    }

    // The colours and scalars through a filter other than trilinear, whose maps share no footprints.
    HALATION_LOOP void sample_maps(const Surface* surfaces) {
        for (int m = 0; m < material_->color_map_count; ++m) {
            const auto& [map, slot] = material_->color_maps[m];
            for (int i = 0; i < count_; ++i) {
                colors_[slot][i] = splat(material_->colors[slot]) *
                                   sample_color(map, filter_, surfaces[i].texture_points[map.uv_slot]);
            }
            varying_colors_ |= 1U << slot;
        }
        for (int m = 0; m < material_->scalar_map_count; ++m) {
            const ScalarMap& scalars = material_->scalar_maps[m];
            Float channels[4][MaxCount];
            for (int i = 0; i < count_; ++i) {
                const auto [x, y, z, w] =
                    sample_data(scalars.map, filter_, surfaces[i].texture_points[scalars.map.uv_slot]);
                channels[0][i] = x, channels[1][i] = y, channels[2][i] = z, channels[3][i] = w;
            }
            for (int channel = 0; channel < 4; ++channel) {
                for (int i = 0; i < count_; ++i) keep(scalars, i, channel, channels[channel][i]);
            }
            for (const ScalarSlot slot : scalars.slots) varying_scalars_ |= 1U << slot;
        }
    }

    HALATION_LOOP void add_decor(Surface* surfaces) {
        const auto colors = [&](ColorSlot slot) {
            for (int i = 0; i < count_; ++i) colors_[slot][i] = at(slot, i);
            varying_colors_ |= 1U << slot;
            return colors_[slot];
        };
        const auto scalars = [&](ScalarSlot slot) {
            for (int i = 0; i < count_; ++i) scalars_[slot][i] = at(slot, i);
            varying_scalars_ |= 1U << slot;
            return scalars_[slot];
        };
        decorate(*material_, filter_, surfaces, count_,
                 {colors(base_color), colors(emission), colors(baked_light), scalars(roughness),
                  scalars(metallic), scalars(transmission)});
    }

    HALATION_LOOP void bend_normals(const Map& map, float scale, Float3 Surface::* normal,
                                    Surface* __restrict surfaces) {
        Float3 texels[MaxCount];
        if (filter_ == TextureFilter::trilinear) {
            place(map, surfaces);
            for (int i = 0; i < count_; ++i) texels[i] = filter_data(map, footprints_[i]);
        } else {
            for (int i = 0; i < count_; ++i)
                texels[i] = xyz(sample_data(map, filter_, surfaces[i].texture_points[map.uv_slot]));
        }
        for (int i = 0; i < count_; ++i) surfaces[i].*normal = bent_normal(surfaces[i], texels[i], scale);
    }

    const StageMaterial* material_;
    TextureFilter filter_;
    int count_;
    unsigned varying_colors_, varying_scalars_;  // A bit for each slot whose array is filled in.
    int placement_;                              // That of the maps which the footprints are in.
    Footprint footprints_[MaxCount];
    Float3 colors_[color_slot_count][MaxCount];
    Float scalars_[scalar_slot_count][MaxCount];
};

}  // namespace halation::HALATION_TARGET
