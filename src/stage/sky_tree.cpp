#include "stage/sky_tree.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

#include "core/parallel.h"
#include "stage/brightness.h"

namespace halation {
namespace {

// Interleaves the bits of x and y.
size_t morton(size_t x, size_t y) {
    size_t code = 0;
    for (int bit = 0; bit < 16; ++bit) code |= (x >> bit & 1) << 2 * bit | (y >> bit & 1) << (2 * bit + 1);
    return code;
}

double sky_row_sine(size_t row, int side) { return std::sin(std::numbers::pi * (double(row) + 0.5) / side); }

// Bounces find the dim parts of a sky well enough, so shadow rays go there less (Karlik et al. 2019, "MIS
// Compensation"). They keep a share, since the ground has no bounces, and in a room few get out.
void favour_bright_cells(std::span<float> cells, int side) {
    const double mean = std::accumulate(cells.begin(), cells.end(), 0.0) / double(cells.size());
    parallel_for(side, [&](size_t row) {
        const auto half_of_even = float(mean * std::numbers::pi / 4 * sky_row_sine(row, side));
        for (int column = 0; column < side; ++column) {
            float& weight = cells[morton(column, row)];
            weight = std::max(weight - half_of_even, 0.3f * weight);
        }
    });
}

// A cell's weight takes in every texel that filtering can bring into it, so that no light there is ever
// missed.
std::vector<float> weigh_sky(const StageEnvironment& environment, int depth) {
    const Level& level = *environment.levels;
    const int side = 1 << depth, width = int(level.width), height = int(level.height);
    const auto texels_under = [side](int cell, int size) {
        return std::pair(int(std::floor(double(cell) * size / side - 0.5)),
                         int(std::ceil(double(cell + 1) * size / side - 0.5)));
    };
    std::vector<float> sky(sky_level_start(depth) + 4);
    float* finest = &sky[sky_level_start(depth - 1)];
    parallel_for(side, [&](size_t row) {
        const auto [top, bottom] = texels_under(int(row), height);
        const double sine = sky_row_sine(row, side);
        for (int column = 0; column < side; ++column) {
            const auto [left, right] = texels_under(column, width);
            double sum = 0;
            for (int y = top; y <= bottom; ++y) {
                const Vec4f* texels =
                    environment.texels + size_t(std::clamp(y, 0, height - 1)) * level.row_length;
                for (int x = left; x <= right; ++x) sum += brightness_of(texels[x < 0 ? width - 1 : x]);
            }
            finest[morton(column, row)] = float(sine * sum / ((bottom - top + 1) * (right - left + 1)));
        }
    });
    favour_bright_cells({finest, size_t(side) * side}, side);
    const double total = std::accumulate(finest, finest + side * side, 0.0);
    if (total == 0) return {};
    for (float& weight : std::span(finest, size_t(side) * side)) weight = float(weight / total);
    for (int cell = sky_level_start(depth - 1) - 1; cell >= 0; --cell)
        sky[cell] = std::accumulate(&sky[4 * cell + 4], &sky[4 * cell + 8], 0.f);
    return sky;
}

// The fewest levels that raise the mean square of a sample by under 3%. A soft sky needs few, and the rest
// would only miss the cache.
int useful_depth(const std::vector<float>& sky, int depth) {
    const std::span finest(&sky[sky_level_start(depth - 1)], size_t{1} << 2 * depth);
    const auto mean_square = [&](int dropped) {
        const float* coarse = &sky[sky_level_start(depth - 1 - dropped)];
        double sum = 0;
        for (size_t cell = 0; cell < finest.size(); ++cell) {
            if (finest[cell] > 0) sum += finest[cell] * (finest[cell] / coarse[cell >> 2 * dropped]);
        }
        return sum * (1 << 2 * dropped);
    };
    int dropped = 0;
    while (depth - dropped > 3 && mean_square(dropped + 1) < 1.03) ++dropped;
    return depth - dropped;
}

}  // namespace

SkyTree build_sky_tree(const StageEnvironment& environment) {
    if (!environment.texels) return {};
    const int depth = std::clamp(int(std::bit_width(unsigned(environment.levels->height) - 1)), 3, 10);
    SkyTree tree{weigh_sky(environment, depth), depth};
    if (!tree.cells.empty()) tree.depth = useful_depth(tree.cells, depth);
    return tree;
}

}  // namespace halation
