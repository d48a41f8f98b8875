#include "render/accumulation.h"

#include <algorithm>

#include "core/parallel.h"

namespace halation {
namespace {

int tiles_across(int pixels) { return (pixels + Accumulation::tile_side - 1) / Accumulation::tile_side; }

// Calls visit(index of the pixel) for each of a tile's.
template <class Visit>
void for_each_pixel(const Accumulation& accumulation, size_t index, const Visit& visit) {
    const Tile tile = accumulation.tile(index);
    for (int y = tile.y; y < tile.y + tile.height; ++y) {
        for (int x = tile.x; x < tile.x + tile.width; ++x) visit(size_t(y) * accumulation.width + x);
    }
}

float mean_brightness(const PixelSums& sums, float count) {
    return (sums.light.r + sums.light.g + sums.light.b) / (3 * count);
}

// Of the mean.
float variance(const PixelSums& sums, float count) {
    const float mean = mean_brightness(sums, count);
    return count > 1 ? std::max(sums.brightness2 / count - mean * mean, 0.f) / (count - 1) : mean * mean;
}

// Calls visit(index of the pixel, its sums, their count).
template <class Visit>
void for_each_sampled_pixel(const Accumulation& accumulation, const Visit& visit) {
    parallel_ranges(accumulation.tile_samples.size(), 64, [&](size_t begin, size_t end) {
        for (size_t tile = begin; tile < end; ++tile) {
            const auto count = float(accumulation.tile_samples[tile]);
            if (count > 0)
                for_each_pixel(accumulation, tile,
                               [&](size_t i) { visit(i, accumulation.pixels[i], count); });
        }
    });
}

NoisyPicture black_picture(const Accumulation& accumulation) {
    const int width = accumulation.width, height = accumulation.height;
    return {{width, height}, {width, height}, {width, height}};
}

Vec4f mean_light(const PixelSums& sums, float count) {
    return {Vec3f(sums.light) / count, std::clamp(sums.light.a / count, 0.f, 1.f)};
}

}  // namespace

Accumulation::Accumulation(int columns, int rows)
    : width(columns),
      height(rows),
      pixels(size_t(columns) * rows),
      tile_samples(size_t(tiles_across(columns)) * tiles_across(rows)) {}

Tile Accumulation::tile(size_t index) const {
    const int x = int(index % tiles_across(width)) * tile_side,
              y = int(index / tiles_across(width)) * tile_side;
    return {x, y, std::min(tile_side, width - x), std::min(tile_side, height - y)};
}

bool has_converged(const Accumulation& accumulation, size_t tile, float exposure) {
    const auto count = float(accumulation.tile_samples[tile]);
    // Only whole rounds are judged, so that it does not matter where a render paused.
    bool converged = count > 0 && accumulation.tile_samples[tile] % most_round_samples == 0;
    for_each_pixel(accumulation, tile, [&](size_t pixel) {
        const PixelSums& sums = accumulation.pixels[pixel];
        const float alpha = sums.light.a / count, value = mean_brightness(sums, count) * exposure;
        const bool empty = sums.light == Vec4f(0) && sums.ground_lit >= 0.999f * sums.ground_light;
        // One round can miss rare light altogether, and then shows no variance.
        converged =
            converged && (empty || (count >= 2 * most_round_samples && alpha > 0.999f &&
                                    sums.glow == Vec3f(0) && sums.unlit == Vec4f(0) &&
                                    variance(sums, count) * exposure * exposure < 1e-4f * (value + 0.003f)));
    });
    return converged;
}

NoisyPicture mean_picture(const Accumulation& accumulation) {
    NoisyPicture picture = black_picture(accumulation);
    for_each_sampled_pixel(accumulation, [&](size_t i, const PixelSums& sums, float count) {
        picture.light.pixels[i] = mean_light(sums, count);
        picture.guide_albedo.pixels[i] = {min(sums.albedo / count, 1.f), 0};
        picture.guide_normal.pixels[i] = {sums.normal / count, variance(sums, count)};
    });
    return picture;
}

void add_glow(const Accumulation& accumulation, LinearImage& picture) {
    for_each_sampled_pixel(accumulation, [&](size_t i, const PixelSums& sums, float count) {
        picture.pixels[i] += Vec4f(sums.glow / count, 0);
    });
}

LinearImage light_picture(const Accumulation& accumulation) {
    LinearImage picture(accumulation.width, accumulation.height);
    for_each_sampled_pixel(accumulation, [&](size_t i, const PixelSums& sums, float count) {
        picture.pixels[i] = mean_light(sums, count) + Vec4f(sums.glow / count, 0);
    });
    return picture;
}

LinearImage unlit_picture(const Accumulation& accumulation) {
    LinearImage picture(accumulation.width, accumulation.height);
    for_each_sampled_pixel(accumulation, [&](size_t i, const PixelSums& sums, float count) {
        picture.pixels[i] = sums.unlit / count;
    });
    return picture;
}

NoisyPicture ground_shadow(const Accumulation& accumulation) {
    NoisyPicture picture = black_picture(accumulation);
    for_each_sampled_pixel(accumulation, [&](size_t i, const PixelSums& sums, float count) {
        if (!(sums.ground_light > 0)) return;
        const float shadow = std::clamp(1 - sums.ground_lit / sums.ground_light, 0.f, 1.f);
        picture.light.pixels[i] = {Vec3f(shadow), 1};
        picture.guide_albedo.pixels[i] = {1, 1, 1, 0};
        picture.guide_normal.pixels[i] = {0, 1, 0, shadow * (1 - shadow) / count};
    });
    return picture;
}

}  // namespace halation
