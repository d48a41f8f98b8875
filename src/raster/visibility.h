#pragma once

#include "raster/bins.h"
#include "raster/scan.h"

namespace halation::HALATION_TARGET {

// An id is a draw's place in its tile's list, times Cluster::max_triangles, plus a triangle's place in it.
inline constexpr int32_t no_id = -1;

// A tile's z-buffer. It keeps only which triangle is nearest; shading waits until that is settled (Burns and
// Hunt 2013, "The Visibility Buffer"). Larger depths are nearer. Each sample of a pixel has a plane of its
// own, so planes that a picture does not use are never touched, and cost neither pages nor cache.
struct VisibilityBuffer {
    // The padding keeps a sample's depth and id from aliasing in the processor's queue of stores.
    alignas(64) int32_t depth[max_samples * tile_pixels + 33 * block_pixels];
    alignas(64) int32_t id[max_samples * tile_pixels];
    int sample_count = 1;

    void clear(const Tile& tile, float far_depth) {
        const Int far = bits_of(Float(far_depth));
        for (int plane = 0; plane < sample_count * tile_pixels; plane += tile_pixels) {
            for_each_run(tile, lane_count, [&](int slot) {
                store(far, depth + plane + slot), store(Int(no_id), id + plane + slot);
            });
        }
    }

    HALATION_INLINE void overwrite(int first_sample, Mask covered, Int new_depth, Int new_id) {
        store_where(covered, new_depth, depth + first_sample);
        store_where(covered, new_id, id + first_sample);
    }

    HALATION_INLINE void keep_nearer(int first_sample, Mask covered, Int new_depth, Int new_id) {
        overwrite(first_sample, covered && new_depth > load(depth + first_sample), new_depth, new_id);
    }

    HALATION_INLINE void keep_nearer(int sample, int32_t new_depth, int32_t new_id) {
        const int32_t old_depth = depth[sample], old_id = id[sample];
        const int32_t nearer = -int32_t(new_depth > old_depth);  // A branch here would be a coin toss.
        depth[sample] = std::max(new_depth, old_depth);
        id[sample] = old_id ^ ((old_id ^ new_id) & nearer);
    }

    // Whether everything that a draw might cover in this tile already holds something nearer.
    [[nodiscard]] HALATION_INLINE bool hides(const Draw& draw, const Tile& tile) const {
        const int left = std::max(draw.rectangle.left - tile.x, 0) & -block_side;
        const int top = std::max(draw.rectangle.top - tile.y, 0) & -block_side;
        const int right = std::min(draw.rectangle.right - tile.x, tile.width - 1) & -block_side;
        const int bottom = std::min(draw.rectangle.bottom - tile.y, tile.height - 1);
        const Int nearest = bits_of(Float(draw.nearest_depth));
        for (int y = top; y <= bottom; y += block_side) {
            Int farthest = nearest;
            for (int sample = 0; sample < sample_count; ++sample) {
                const int32_t* plane = depth + sample * tile_pixels;
                for (int slot = pixel_slot(left, y); slot < pixel_slot(right, y) + block_pixels;
                     slot += lane_count) {
                    farthest = min(farthest, load(plane + slot));
                }
            }
            if (any(farthest < nearest)) return false;
        }
        return true;
    }
};

}  // namespace halation::HALATION_TARGET
