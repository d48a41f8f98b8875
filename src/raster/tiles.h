#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

// The picture is drawn a tile at a time, so that all of a tile's work stays in the cache. Within a tile,
// pixels are stored as blocks of 4 x 4: one vector of 16 lanes, or a few narrower ones.
namespace halation {

inline constexpr int tile_width_bits = 7;
inline constexpr int tile_width = 1 << tile_width_bits;
inline constexpr int tile_height = 128;
inline constexpr int tile_pixels = tile_width * tile_height;
inline constexpr int block_side = 4;
inline constexpr int block_pixels = block_side * block_side;

// Vertices are snapped to 1/256 of a pixel, so that coverage is decided in exact integers.
inline constexpr int subpixel_bits = 8;
inline constexpr int subpixels = 1 << subpixel_bits;

// Where a pixel is stored. `Int` is a number or lanes.
template <class Int>
constexpr Int pixel_slot(Int x, Int y) {
    return (y & ~3) << tile_width_bits | (x & ~3) << 2 | (y & 3) << 2 | (x & 3);
}
template <class Int>
constexpr Int slot_x(Int slot) {
    return (slot >> 2 & (tile_width - 4)) | (slot & 3);
}
template <class Int>
constexpr Int slot_y(Int slot) {
    return (slot >> tile_width_bits & (tile_height - 4)) | (slot >> 2 & 3);
}

// In subpixels from a pixel's top left corner.
struct SamplePosition {
    int x, y;
};

inline constexpr int max_samples = 8;

// The positions that Vulkan, Direct3D and Metal standardise for 1, 2, 4 and 8 samples, in sixteenths.
// clang-format off
inline constexpr std::array<SamplePosition, 2 * max_samples - 1> standard_positions{{
    {8, 8},
    {12, 12}, {4, 4},
    {6, 2}, {14, 6}, {2, 10}, {10, 14},
    {9, 5}, {7, 11}, {13, 9}, {5, 3}, {3, 13}, {1, 7}, {11, 15}, {15, 1}}};
// clang-format on

constexpr SamplePosition sample_position(int sample, int sample_count) {
    const SamplePosition sixteenths = standard_positions[sample_count - 1 + sample];
    return {sixteenths.x * (subpixels / 16), sixteenths.y * (subpixels / 16)};
}

// In pixels. Tiles at the right and bottom edges are smaller.
struct Tile {
    int x, y, width, height;
};

struct TileGrid {
    int width, height;                // Of the picture.
    int side_bits = tile_width_bits;  // A smaller tile uses the top left of a whole one's slots.

    [[nodiscard]] constexpr int side() const { return 1 << side_bits; }
    [[nodiscard]] constexpr int columns() const { return (width + side() - 1) >> side_bits; }
    [[nodiscard]] constexpr int count() const { return columns() * ((height + side() - 1) >> side_bits); }
    [[nodiscard]] constexpr Tile tile(int index) const {
        const int x = index % columns() * side(), y = index / columns() * side();
        return {x, y, std::min(side(), width - x), std::min(side(), height - y)};
    }
};

// Calls visit(slot of the first pixel) for each run of `step` pixels in the blocks that the tile uses.
template <class Visit>
inline void for_each_run(const Tile& tile, int step, const Visit& visit) {
    for (int y = 0; y < tile.height; y += block_side) {
        const int end = pixel_slot(tile.width - 1, y) / block_pixels * block_pixels + block_pixels;
        for (int slot = pixel_slot(0, y); slot < end; slot += step) visit(slot);
    }
}

}  // namespace halation
