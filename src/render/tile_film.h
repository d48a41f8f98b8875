#pragma once

#include "core/cache.h"
#include "raster/tiles.h"
#include "render/develop.h"
#include "shade/environment.h"
#include "stage/hits.h"

namespace halation::HALATION_TARGET {

// Sums the light of one tile's hits, and develops it while it is still in the cache.
class TileFilm {
public:
    TileFilm(const Film& film, const StageEnvironment& environment, const RayGrid& rays)
        : film_(film),
          environment_(environment),
          rays_(rays),
          shows_sky_(film.backdrop == Backdrop::environment && environment.texels),
          empty_pixel_(develop_color(film, splat(0.f), film.backdrop == Backdrop::environment ? 1.f : 0.f)) {}

    void add(const HitBatch& hits, const Float3* radiance, const Float* alpha) {
        for (int first = 0; first < hits.count; first += lane_count) {
            const Int slots = pixel_slot(to_int(load(hits.x + first)) & (tile_width - 1),
                                         to_int(load(hits.y + first)) & (tile_height - 1));
            const Float weight = load(hits.weight + first);
            const Float3 light = radiance[first / lane_count] * weight;
            const Float values[4] = {light.x, light.y, light.z, alpha[first / lane_count] * weight};

            if (const int slot = first_lane(slots);
                all(slots == lane_index() + slot) && first + lane_count <= hits.count) {
                for (int c = 0; c < 4; ++c) store(load(sums_[c] + slot) + values[c], sums_[c] + slot);
                continue;
            }
            alignas(Int) int32_t slot_of[lane_count];
            alignas(Float) float value_of[4][lane_count];
            store(slots, slot_of);
            for (int c = 0; c < 4; ++c) store(values[c], value_of[c]);
            for (int lane = 0, count = std::min(lane_count, hits.count - first); lane < count; ++lane) {
                for (int c = 0; c < 4; ++c) sums_[c][slot_of[lane]] += value_of[c][lane];
            }
        }
    }

    // Takes the tile from a picture that is already summed.
    void copy(const LinearImage& light, const Tile& tile) {
        for (int y = 0; y < tile.height; ++y) {
            for (int x = 0; x < tile.width; ++x) {
                for (int c = 0; c < 4; ++c) sums_[c][pixel_slot(x, y)] = light.at(tile.x + x, tile.y + y)[c];
            }
        }
    }

    // Writes the tile to the film, and clears the sums. Returns whether anything showed in it.
    bool develop(const Tile& tile) {
        bool anything = false;
        for (int y = 0; y < tile.height; y += block_side) {
            const int first = pixel_slot(0, y),
                      end = pixel_slot(tile.width - 1, y) / block_pixels * block_pixels + block_pixels;
            for (int slot = first; slot < end; slot += lane_count)
                anything |= develop_vector(tile, slot, slot - first);
            if (film_.color) copy_rows(color_row_, tile, y, *film_.color);
            if (film_.linear) copy_rows(linear_row_, tile, y, *film_.linear);
        }
        finish_writes_past_cache();
        return anything;
    }

private:
    HALATION_INLINE bool develop_vector(const Tile& tile, int slot, int in_row) {
        Float alpha = min(load(sums_[3] + slot), 1.f);
        const bool anything = any(alpha > 0.f);
        if (!anything && !shows_sky_ && !film_.linear) {
            store(empty_pixel_, color_row_ + in_row);
            return false;
        }
        Float3 light{load(sums_[0] + slot), load(sums_[1] + slot), load(sums_[2] + slot)};
        for (auto& plane : sums_) store(Float(0.f), plane + slot);

        if (shows_sky_ && any(alpha < 1.f)) {
            const Int slots = lane_index() + slot;
            const PixelRay pixel = camera_ray(rays_, to_float(slot_x(slots) + tile.x) + 0.5f,
                                              to_float(slot_y(slots) + tile.y) + 0.5f);
            light += sky_radiance(environment_, pixel.ray.direction) * (1.f - alpha);
        }
        if (film_.backdrop == Backdrop::environment) alpha = 1.f;
        if (film_.color) store(develop_color(film_, light, alpha), color_row_ + in_row);
        if (film_.linear) store_interleaved(develop_linear(film_, light, alpha), &linear_row_[in_row].x);
        return anything;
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
    const StageEnvironment environment_;
    const RayGrid rays_;
    const bool shows_sky_;
    const Int empty_pixel_;
    // Red, green, blue and alpha. The padding keeps a pixel's four values out of one cache set.
    alignas(64) float sums_[4][tile_pixels + 5 * block_pixels] = {};
    alignas(64) int32_t color_row_[tile_width * block_side];
    alignas(64) Vec4f linear_row_[tile_width * block_side];
};

}  // namespace halation::HALATION_TARGET
