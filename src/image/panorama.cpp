#include "image/panorama.h"

#include <array>
#include <cmath>
#include <numbers>

#include "core/parallel.h"
#include "image/conversions.h"

namespace halation {
namespace {

constexpr double pi = std::numbers::pi;

// Rougher levels are smoother, and need fewer texels. Level 1's texels are as wide as its lobe already.
constexpr std::array<int, panorama_level_count> level_widths{0, 256, 128, 64, 64, 64, 64, 64, 64};

// A level's texels, addressed like an image's.
struct Grid {
    Vec4f* texels;
    int width, height;

    Grid(Panorama& panorama, int index)
        : texels(&panorama.texels[panorama.levels[index].first_texel]),
          width(int(panorama.levels[index].width)),
          height(int(panorama.levels[index].height)) {}

    [[nodiscard]] Vec4f* row(int y) const { return texels + size_t(y) * (width + 1); }

    void add_border() const {
        for (int y = 0; y < height; ++y) row(y)[width] = row(y)[0];
        std::copy_n(row(0), width + 1, row(height));
    }
};

// Calls visit(j, from, to) for each of `source_count` cells that cell i of `count` overlaps, all in [0, 1].
template <class Visit>
void for_each_overlap(int i, int count, int source_count, const Visit& visit) {
    for (int j = i * source_count / count; j * count < (i + 1) * source_count; ++j) {
        visit(j, std::max(double(i) / count, double(j) / source_count),
              std::min(double(i + 1) / count, double(j + 1) / source_count));
    }
}

// Each texel gets the mean over its solid angle, so a small sun keeps its energy.
void resample(const Grid& source, const Grid& target) {
    parallel_for(target.height, [&](size_t row) {
        const int y = int(row);
        std::vector<Vec4f> band(source.width, Vec4f(0));
        const double band_area = std::cos(pi * y / target.height) - std::cos(pi * (y + 1) / target.height);
        for_each_overlap(y, target.height, source.height, [&](int j, double from, double to) {
            const auto share = float((std::cos(pi * from) - std::cos(pi * to)) / band_area);
            for (int x = 0; x < source.width; ++x) band[x] += source.row(j)[x] * share;
        });
        for (int x = 0; x < target.width; ++x) {
            Vec4f& texel = target.row(y)[x] = Vec4f(0);
            for_each_overlap(x, target.width, source.width, [&](int j, double from, double to) {
                texel += band[j] * float((to - from) * target.width);
            });
        }
    });
}

// Convolves with the GGX lobe as seen head-on (Karis 2013, "Real Shading in Unreal Engine 4"). It is summed
// rather than sampled, so a sun leaves no blotches; turning about the pole keeps the weights, so a row shares
// them.
void blur(const Grid& grid, double roughness) {
    const int width = grid.width;
    const auto alpha2 = float(std::pow(roughness, 4));
    std::vector<Vec4f> twice(size_t(2) * width *
                             grid.height);  // Each row twice over, so that no index wraps.
    for (int y = 0; y < grid.height; ++y) {
        for (int x = 0; x < 2 * width; ++x) twice[size_t(2) * width * y + x] = grid.row(y)[x % width];
    }
    std::vector<float> cos_turn(width);
    for (int x = 0; x < width; ++x) cos_turn[x] = float(std::cos(2 * pi * x / width));

    parallel_for(grid.height, [&](size_t y) {
        // The first and last rows are taken at the poles themselves, which is where floors and ceilings look.
        const double polar = y == 0                      ? 0
                             : int(y) + 1 == grid.height ? pi
                                                         : pi * (double(y) + 0.5) / grid.height;
        std::vector<Vec4f> sums(width, Vec4f(0));
        float total = 0;
        for (int j = 0; j < grid.height; ++j) {
            const double other = pi * (j + 0.5) / grid.height;
            const auto along = float(std::cos(polar) * std::cos(other));
            const auto across = float(std::sin(polar) * std::sin(other));
            const auto solid_angle = float(std::sin(other));
            for (int turn = 0; turn < width; ++turn) {
                const float cosine = along + across * cos_turn[turn];
                if (cosine <= 0) continue;
                const float d = (1 + cosine) / 2 * (alpha2 - 1) + 1;
                const float weight = solid_angle * cosine / (d * d);
                const Vec4f* source = &twice[size_t(2) * width * j + turn];
                for (int x = 0; x < width; ++x) sums[x] += source[x] * weight;
                total += weight;
            }
        }
        for (int x = 0; x < width; ++x) grid.row(int(y))[x] = sums[x] / total;
    });
}

}  // namespace

std::vector<Level> panorama_levels(int width, int height) {
    std::vector<Level> levels;
    const bool one_color = width == 1 && height == 1;
    for (const int level_width : level_widths) {
        const bool as_given = level_width == 0 || one_color;
        add_level(levels, as_given ? width : level_width, as_given ? height : level_width / 2);
    }
    return levels;
}

Panorama blur_panorama(const LinearImage& image) {
    Panorama panorama{panorama_levels(image.width, image.height), {}};
    panorama.texels = Buffer<Vec4f>(texels_through(panorama.levels.back()));
    const Grid sharp(panorama, 0);
    parallel_for(image.height, [&](size_t y) {
        for (int x = 0; x < image.width; ++x) sharp.row(int(y))[x] = usable_light(image.at(x, int(y)));
    });
    for (int i = 1; i < panorama_level_count; ++i) resample(Grid(panorama, i - 1), Grid(panorama, i));
    for (int i = 2; i < panorama_level_count; ++i) blur(Grid(panorama, i), i / (panorama_level_count - 1.0));
    for (int i = 0; i < panorama_level_count; ++i) Grid(panorama, i).add_border();
    return panorama;
}

Vec3d panorama_direction(double u, double v) {
    const double azimuth = 2 * pi * (u - 0.5), polar = pi * v;
    return {std::sin(polar) * std::cos(azimuth), std::cos(polar), std::sin(polar) * std::sin(azimuth)};
}

}  // namespace halation
