#pragma once

#include <memory>

#include "core/cache.h"
#include "raster/tiles.h"
#include "render/develop.h"
#include "shade/environment.h"
#include "stage/hits.h"

namespace halation::HALATION_TARGET {

// Sums the light of one tile's hits, and develops it while it is still in the cache.
class TileFilm {
public:
    TileFilm(const Film& film, const StageEnvironment& environment, const RayGrid& rays, const TileGrid& grid)
        : film_(film),
          within_tile_(grid.side() - 1),
          environment_(environment),
          rays_(rays),
          shows_sky_(film.backdrop == Backdrop::environment && environment.texels),
          empty_pixel_(develop_color(film, splat(0.f), film.backdrop == Backdrop::environment ? 1.f : 0.f)) {}

    void add(const HitBatch& hits, const Float3* radiance, const Float* alpha, bool unlit) {
        auto& sums = (unlit ? unlit_sums() : lit_).planes;
        for (int first = 0; first < hits.count; first += lane_count) {
            const Int slots = pixel_slot(to_int(load(hits.x + first)) & within_tile_,
                                         to_int(load(hits.y + first)) & within_tile_);
            const Float weight = load(hits.weight + first);
            const Float3 light = radiance[first / lane_count] * weight;
            const Float values[4] = {light.x, light.y, light.z, alpha[first / lane_count] * weight};

            if (const int slot = first_lane(slots);
                all(slots == lane_index() + slot) && first + lane_count <= hits.count) {
                for (int c = 0; c < 4; ++c) store(load(sums[c] + slot) + values[c], sums[c] + slot);
                continue;
            }
            alignas(Int) int32_t slot_of[lane_count];
            alignas(Float) float value_of[4][lane_count];
            store(slots, slot_of);
            for (int c = 0; c < 4; ++c) store(values[c], value_of[c]);
            for (int lane = 0, count = std::min(lane_count, hits.count - first); lane < count; ++lane) {
                for (int c = 0; c < 4; ++c) sums[c][slot_of[lane]] += value_of[c][lane];
            }
        }
    }

    // Takes the tile from pictures that are already summed. The alpha of `light` includes that of `unlit`,
    // which may be empty.
    void copy(const LinearImage& light, const LinearImage& unlit, const Tile& tile) {
        for (int y = 0; y < tile.height; ++y) {
            for (int x = 0; x < tile.width; ++x) {
                const int slot = pixel_slot(x, y);
                for (int c = 0; c < 4; ++c) lit_.planes[c][slot] = light.at(tile.x + x, tile.y + y)[c];
                if (unlit.pixels.empty()) continue;
                for (int c = 0; c < 4; ++c)
                    unlit_sums().planes[c][slot] = unlit.at(tile.x + x, tile.y + y)[c];
                lit_.planes[3][slot] -= unlit_->planes[3][slot];
            }
        }
    }

    // Writes the tile to the film, and clears the sums. Returns whether anything showed in it.
    bool develop(const Tile& tile) {
        if (film_.negative) return expose(tile, *film_.negative);
        if (film_.ground_shadow) add_ground_shadow(tile);
        bool anything = false;
        for (int y = 0; y < tile.height; y += block_side) {
            const int first = pixel_slot(0, y),
                      end = pixel_slot(tile.width - 1, y) / block_pixels * block_pixels + block_pixels;
            for (int slot = first; slot < end; slot += lane_count)
                anything |= unlit_ ? develop_vector<true>(tile, slot, slot - first)
                                   : develop_vector<false>(tile, slot, slot - first);
            if (film_.color) copy_rows(color_row_, tile, y, *film_.color);
            if (film_.linear) copy_rows(linear_row_, tile, y, *film_.linear);
        }
        finish_writes_past_cache();
        return anything;
    }

private:
    // Red, green, blue and alpha. The padding keeps a pixel's four values out of one cache set.
    struct Sums {
        alignas(64) float planes[4][tile_pixels + 5 * block_pixels] = {};

        HALATION_INLINE Float4 take(int slot) {
            const Float4 sum{load(planes[0] + slot), load(planes[1] + slot), load(planes[2] + slot),
                             load(planes[3] + slot)};
            for (auto& plane : planes) store(Float(0.f), plane + slot);
            return sum;
        }
    };

    Sums& unlit_sums() {
        if (!unlit_) unlit_ = std::make_unique<Sums>();
        return *unlit_;
    }

    void add_ground_shadow(const Tile& tile) {
        for (int y = 0; y < tile.height; ++y) {
            for (int x = 0; x < tile.width; ++x) {
                const int slot = pixel_slot(x, y);
                const float open = 1 - lit_.planes[3][slot] - (unlit_ ? unlit_->planes[3][slot] : 0);
                lit_.planes[3][slot] += std::max(open, 0.f) * film_.ground_shadow->at(tile.x + x, tile.y + y);
            }
        }
    }

    template <bool HasUnlit>
    HALATION_INLINE bool develop_vector(const Tile& tile, int slot, int in_row) {
        Float alpha = load(lit_.planes[3] + slot);
        if (HasUnlit) alpha += load(unlit_->planes[3] + slot);
        const bool anything = any(alpha > 0.f);
        if (!anything && !shows_sky_ && !film_.linear) {
            store(empty_pixel_, color_row_ + in_row);
            return false;
        }
        alpha = min(alpha, 1.f);
        Float3 light = xyz(lit_.take(slot));
        const Float4 unlit = HasUnlit ? unlit_->take(slot) : Float4{};

        if (shows_sky_ && any(alpha < 1.f)) {
            const Int slots = lane_index() + slot;
            const Sightline line = sightline(rays_, to_float(slot_x(slots) + tile.x) + 0.5f,
                                             to_float(slot_y(slots) + tile.y) + 0.5f);
            light += sky_radiance(environment_, line.ray.direction) *
                     select(line.far < 0.f, Float(0.f), 1.f - alpha);
        }
        if (film_.backdrop == Backdrop::environment) alpha = 1.f;
        light = balanced(film_.balance, light);
        const Float4* extra = HasUnlit ? &unlit : nullptr;
        if (film_.color) store(develop_color(film_, light, alpha, extra), color_row_ + in_row);
        if (film_.linear)
            store_interleaved(develop_linear(film_, light, alpha, extra), &linear_row_[in_row].x);
        return anything;
    }

    HALATION_LOOP bool expose(const Tile& tile, Negative& negative) {
        bool anything = false;
        for_each_run(tile, lane_count, [&](int slot) {
            Float4 light = lit_.take(slot);
            const Float4 unlit = unlit_ ? unlit_->take(slot) : Float4{0.f, 0.f, 0.f, 0.f};
            light.w = min(light.w + unlit.w, 1.f);
            anything |= any(light.w > 0.f);
            mix_into(negative.light, tile, slot, light);
            if (!negative.unlit.pixels.empty()) mix_into(negative.unlit, tile, slot, unlit);
        });
        return anything;
    }

    // In this form, a value that all the samples share comes back exactly.
    HALATION_INLINE void mix_into(LinearImage& image, const Tile& tile, int slot,
                                  const Float4& values) const {
        alignas(Float) Vec4f pixels[lane_count];
        store_interleaved(values, &pixels[0].x);
        for (int lane = 0; lane < lane_count; ++lane) {
            const int x = slot_x(slot) + lane % block_side, y = slot_y(slot) + lane / block_side;
            if (x >= tile.width || y >= tile.height) continue;
            Vec4f& pixel = image.at(tile.x + x, tile.y + y);
            pixel += (pixels[lane] - pixel) * film_.share;
        }
    }

    // From a row of blocks to four rows of the picture.
    template <class Stored, class Pixel>
    static void copy_rows(const Stored* blocks, const Tile& tile, int top, Image<Pixel>& image) {
        static_assert(sizeof(Stored) == sizeof(Pixel));
        const int width = tile.width;
        for (int y = 0; y < std::min(block_side, tile.height - top); ++y) {
            Pixel* row = &image.at(tile.x, tile.y + top + y);
            const Stored* from = blocks + block_side * y;
            if (image.width % block_pixels == 0) {  // Then the rows are whole cache lines.
                for (int x = 0; x < width; x += block_side)
                    write_past_cache<block_side * sizeof(Pixel)>(from + block_side * x, row + x);
                continue;
            }
            for (int x = 0; x < width; ++x)
                memcpy(static_cast<void*>(row + x), from + pixel_slot(x, 0), sizeof(Pixel));
        }
    }

    const Film film_;
    const int within_tile_;  // The bits of a pixel's coordinates.
    const StageEnvironment environment_;
    const RayGrid rays_;
    const bool shows_sky_;
    const Int empty_pixel_;
    Sums lit_;
    std::unique_ptr<Sums> unlit_;
    alignas(64) int32_t color_row_[tile_width * block_side];
    alignas(64) Vec4f linear_row_[tile_width * block_side];
};

}  // namespace halation::HALATION_TARGET
