#pragma once

// Which samples a triangle covers, by edge functions in exact integers (Pineda 1988, "A Parallel Algorithm
// for Polygon Rasterization"). A sample on an edge belongs to the triangle for which that is a top or left
// edge, so a closed mesh covers each exactly once. All triangles here run clockwise on the screen.
#include <bit>
#include <cmath>

#include "raster/project.h"

namespace halation::HALATION_TARGET {

// From the first to the last pixel whose sample lies between two subpixel positions, within a tile's size.
template <class Number>
struct Span {
    Number first, last;

    HALATION_INLINE Span(Number a, Number b, Number c, int sample_offset, int size) {
        using std::max, std::min;
        first =
            max(Number((min(a, min(b, c)) + (subpixels - 1 - sample_offset)) >> subpixel_bits), Number(0));
        last = min(Number((max(a, max(b, c)) - sample_offset) >> subpixel_bits), Number(size - 1));
    }
};

// Along either axis, the standard positions are evenly spaced, and start half a space from a pixel's edge.
HALATION_INLINE Mask spans_a_sample(Int low, Int high, int sample_count) {
    const int spacing = subpixels >> std::countr_zero(unsigned(sample_count));
    return ((high - spacing / 2) & -spacing) + spacing / 2 >= low;
}

// Samples that triangles cover, waiting for their depth test. Depths are the bits of floats: those that
// matter are positive, and so compare as the floats do.
struct Fragments {
    static constexpr int capacity = 4096;

    alignas(
        Int) int32_t sample[capacity + lane_count];  // The sample's number times tile_pixels, plus the slot.
    alignas(Int) int32_t depth[capacity + lane_count];
    alignas(Int) int32_t id[capacity + lane_count];
    int count = 0;

    [[nodiscard]] HALATION_INLINE int put(int at, Mask chosen, Int samples, Int depths, Int ids) {
        store_chosen(chosen, samples, sample + at);
        store_chosen(chosen, depths, depth + at);
        return at + store_chosen(chosen, ids, id + at);
    }
};

// Triangles up to this many pixels wide and high go one to a lane.
inline constexpr int small_side = 8;
inline constexpr int max_small_fragments = small_side * small_side * lane_count;

struct SmallTriangles {
    Int x[3], y[3];
    Float depth[3];
    Int id;
};

// Steps through all the lanes' bounding boxes at once.
HALATION_INLINE void scan_small(const SmallTriangles& triangles, Mask active, const Tile& tile, int sample,
                                SamplePosition offset, Fragments& fragments) {
    const auto& [x, y, depth, id] = triangles;
    const Span<Int> columns(x[0], x[1], x[2], offset.x, tile.width),
        rows(y[0], y[1], y[2], offset.y, tile.height);
    active = active && columns.first <= columns.last && rows.first <= rows.last;
    if (!any(active)) return;
    const Int last_column = select(active, columns.last - columns.first, Int(-1));
    const Int last_row = select(active, rows.last - rows.first, Int(-1));

    // Edge i lies opposite vertex i, and its function is that vertex's weight times twice the area.
    Int edge[3], step_x[3], step_y[3], bias[3];
    for (int i = 0; i < 3; ++i) {
        const int from = (i + 1) % 3, to = (i + 2) % 3;
        const Int dx = x[to] - x[from], dy = y[to] - y[from];
        bias[i] = select(dy < 0 || (dy == 0 && dx > 0), Int(0), Int(-1));
        edge[i] = dx * ((rows.first << subpixel_bits) + offset.y - y[from]) -
                  dy * ((columns.first << subpixel_bits) + offset.x - x[from]) + bias[i];
        step_x[i] = -dy * subpixels;
        step_y[i] = dx * subpixels;
    }
    const Float per_weight = 1.f / to_float(edge[0] + edge[1] + edge[2] - (bias[0] + bias[1] + bias[2]));
    const Float slope1 = (depth[1] - depth[0]) * per_weight, slope2 = (depth[2] - depth[0]) * per_weight;
    const Float base = depth[0] - (to_float(bias[1]) * slope1 + to_float(bias[2]) * slope2);

    const int column_count = max_of_lanes(last_column) + 1, row_count = max_of_lanes(last_row) + 1;
    int count = fragments.count;
    for (int row = 0; row < row_count; ++row) {
        const Int row_slot = pixel_slot(Int(0), rows.first + row) + sample * tile_pixels;
        const Int end = select(last_row < row, Int(0), columns.last + 1);
        Int e0 = edge[0], e1 = edge[1], e2 = edge[2], column = columns.first;
        for (int step = 0; step < column_count; ++step) {
            const Mask covered = (e0 | e1 | e2) > -1 && column < end;
            const Float z = base + to_float(e1) * slope1 + to_float(e2) * slope2;
            count = fragments.put(count, covered, row_slot + pixel_slot(column, Int(0)), bits_of(z), id);
            e0 += step_x[0], e1 += step_x[1], e2 += step_x[2], column += 1;
        }
        for (int i = 0; i < 3; ++i) edge[i] += step_y[i];
    }
    fragments.count = count;
}

// In square subpixels, and positive if it runs clockwise.
HALATION_INLINE int64_t double_area(const ScreenVertex& a, const ScreenVertex& b, const ScreenVertex& c) {
    return int64_t(b.x - a.x) * (c.y - a.y) - int64_t(c.x - a.x) * (b.y - a.y);
}

// A triangle of any size within the guard band, a block of pixels at a time.
class LargeTriangle {
public:
    // `area` is twice the area, in square subpixels.
    HALATION_INLINE LargeTriangle(const ScreenVertex& a, const ScreenVertex& b, const ScreenVertex& c,
                                  int64_t area)
        : vertices_{a, b, c} {
        const double rise1 = double(b.depth) - a.depth, rise2 = double(c.depth) - a.depth,
                     per_area = 1 / double(area);
        depth_dx_ = (rise1 * (c.y - a.y) - rise2 * (b.y - a.y)) * per_area;
        depth_dy_ = (rise2 * (b.x - a.x) - rise1 * (c.x - a.x)) * per_area;
    }

    // About the pixels of a tile that it covers, and something for a sliver that covers none.
    [[nodiscard]] HALATION_INLINE int64_t cost(const Tile& tile, int64_t area) const {
        const auto& [a, b, c] = vertices_;
        const Span<int> columns(a.x, b.x, c.x, 0, tile.width), rows(a.y, b.y, c.y, 0, tile.height);
        const int64_t width = std::max(columns.last - columns.first, 0),
                      height = std::max(rows.last - rows.first, 0);
        return std::min(area >> (2 * subpixel_bits + 1), width * height) + (width + height) / 8;
    }

    // Calls visit(slot, covered, depth) for each vector of pixels that it may touch.
    template <class Visit>
    HALATION_INLINE void scan(const Tile& tile, SamplePosition offset, Visit visit) const {
        const auto& [a, b, c] = vertices_;
        const Span<int> columns(a.x, b.x, c.x, offset.x, tile.width),
            rows(a.y, b.y, c.y, offset.y, tile.height);
        if (columns.first > columns.last || rows.first > rows.last) return;
        const int left = columns.first & -block_side, top = rows.first & -block_side;
        const int sample_x = left * subpixels + offset.x, sample_y = top * subpixels + offset.y;
        const Edge edges[3] = {
            {a, b, sample_x, sample_y}, {b, c, sample_x, sample_y}, {c, a, sample_x, sample_y}};
        const auto depth = float(a.depth + depth_dx_ * (sample_x - a.x) + depth_dy_ * (sample_y - a.y));
        const auto depth_dx = float(depth_dx_ * subpixels), depth_dy = float(depth_dy_ * subpixels);
        const int width = columns.last - left;

        for (int part = 0; part < block_pixels; part += lane_count) {
            const Int lane_x = (lane_index() + part) & 3, lane_y = (lane_index() + part) >> 2;
            Int in_block[3];
            for (int i = 0; i < 3; ++i) in_block[i] = lane_x * edges[i].step_x + lane_y * edges[i].step_y;

            for (int y = 0; y <= rows.last - top; y += block_side) {
                int x = 0, last = width;
                if (width > 8 * block_side) {  // Wide enough for skipping empty blocks to pay.
                    for (const Edge& edge : edges) edge.narrow(y, x, last);
                    x &= -block_side;
                }
                Int e0 = in_block[0] + edges[0].at(x, y), e1 = in_block[1] + edges[1].at(x, y),
                    e2 = in_block[2] + edges[2].at(x, y);
                const Float row_depth = depth + to_float(lane_y + y) * depth_dy;
                Float column = to_float(lane_x + x);
                for (int slot = pixel_slot(left + x, top + y) + part; x <= last;
                     x += block_side, slot += block_pixels) {
                    visit(slot, (e0 | e1 | e2) > -1, bits_of(row_depth + column * depth_dx));
                    e0 += edges[0].step_x * block_side, e1 += edges[1].step_x * block_side,
                        e2 += edges[2].step_x * block_side;
                    column += float(block_side);
                }
            }
        }
    }

private:
    // An edge function in pixels from a first sample. Samples lie whole pixels apart, so it can be divided by
    // the subpixels in a pixel without changing its sign at any of them; then it fits in 32 bits.
    struct Edge {
        int32_t step_x, step_y, start;

        HALATION_INLINE Edge(const ScreenVertex& from, const ScreenVertex& to, int sample_x, int sample_y)
            : step_x(from.y - to.y), step_y(to.x - from.x) {
            const bool top_or_left = step_x > 0 || (step_x == 0 && step_y > 0);
            const int64_t exact = int64_t(step_x) * (sample_x - from.x) +
                                  int64_t(step_y) * (sample_y - from.y) - (top_or_left ? 0 : 1);
            start = int32_t(std::clamp<int64_t>(exact >> subpixel_bits, -(1 << 30),
                                                1 << 30));  // Too far to change sign in a tile.
        }

        [[nodiscard]] HALATION_INLINE int32_t at(int x, int y) const {
            return start + step_x * x + step_y * y;
        }

        // Leaves out the columns that are outside in all four rows of pixels from y on.
        HALATION_INLINE void narrow(int y, int& first, int& last) const {
            if (step_x == 0) return;
            const auto crossing = int(float(-at(0, step_y > 0 ? y + block_side - 1 : y)) / float(step_x));
            if (step_x > 0) first = std::clamp(crossing, first, tile_width);
            if (step_x < 0) last = std::min(last, crossing + 1);
        }
    };

    ScreenVertex vertices_[3];
    double depth_dx_, depth_dy_;  // Per subpixel.
};

}  // namespace halation::HALATION_TARGET
